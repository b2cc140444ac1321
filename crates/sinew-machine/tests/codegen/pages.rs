//! The code of `docs/generated-code.md`, word for word.

use std::process::Command;

use sinew_machine::{Language, generate, load};

use crate::programs::{succeed, tool};

const LOGIC: &str = "
name = 'Hero'
flags = ['WALK']
[[layers]]
name = 'Side'
states = { Stand = 'Idle', Move = 'Walk' }
transitions = [{ from = 'Stand', to = 'Move', when = 'WALK' }]
[[layers]]
name = 'Attack'
states = { Swing = { repeat = 'once' }, Ready = 'none' }
transitions = [{ from = 'Swing', to = 'Ready', when = 'END' }]
";

fn block(start: &str) -> String {
    let page = include_str!("../../../../docs/generated-code.md");
    let blocks = page.split("```").skip(1).step_by(2).map(|own| own.split_once('\n').unwrap().1);
    blocks.into_iter().find(|own| own.starts_with(start)).unwrap().to_owned()
}

/// Only compiled, since it takes its folders from Cargo.
#[rustfmt::skip]
#[allow(unused)]
mod build_script {
    use sinew_machine::{Language, generate, load};

    fn main() -> Result<(), Box<dyn std::error::Error>> {
        let source = load(&["logic.toml"])?;
        for file in source.files() {
            println!("cargo::rerun-if-changed={}", file.display());
        }
        let path = std::path::Path::new(&std::env::var("OUT_DIR")?).join("hero.rs");
        Ok(std::fs::write(path, generate(source.machine(), Language::Rust, None))?)
    }
}

#[test]
fn the_manuals_programs_walk() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("logic.toml", LOGIC);
    let source = load(&[folder.path().join("logic.toml")]).unwrap();
    write("hero.hpp", &generate(source.machine(), Language::Cpp, Some("hero")));
    write("hero.rs", &generate(source.machine(), Language::Rust, None));
    let built = |compiler: &mut Command| {
        succeed(compiler.current_dir(&folder).env("OUT_DIR", folder.path()).args(["-o", "game"]));
        succeed(&mut Command::new(folder.path().join("game")))
    };

    let cpp = block("#include");
    let (head, body) = cpp.split_once("\n\n").unwrap();
    let engine = "struct {
        double seconds_of(const char*) { return 1; }
        void play(Clip clip, double time, double weight) { printf(\"%s %g %g\", info(clip).name, time, weight); }
    } engine;
    bool stick_is_pushed = true;
    double seconds = 1.5;
    auto close_damage_window = [] { printf(\"closed \"); };";
    write("game.cpp", &format!("#include <stdio.h>\n{head}\nint main() {{\n{engine}\n{body}}}\n"));
    assert_eq!(built(tool("CXX", "g++").args(["-std=c++11", "game.cpp"])), "closed Walk 0.5 1");

    let engine = "struct Engine;
    impl Engine {
        fn seconds_of(&self, _: &str) -> f64 { 1.0 }
        fn play(&self, clip: hero::Clip, time: impl Display, weight: f32) { print!(\"{} {time} {weight}\", clip.name()) }
    }
    let (engine, stick_is_pushed, seconds) = (Engine, true, 1.5);";
    let (head, body) = ("use std::{error::Error, fmt::Display};", block("mod hero"));
    write(
        "game.rs",
        &format!("{head} fn main() -> Result<(), Box<dyn Error>> {{ {engine}\n{body} Ok(()) }}"),
    );
    assert_eq!(built(tool("RUSTC", "rustc").args(["--edition=2024", "game.rs"])), "Walk 0.5 1");
}
