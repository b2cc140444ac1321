//! Runs the programs in `c/`, which use the shared library as a game would.

use std::path::Path;
use std::process::Command;

use sinew::curve::{Channel, Key};
use sinew::machine::Machine;
use sinew::mesh::{Binding, Geometry, Mesh, visibility_curve};
use sinew::pose::Mask;
use sinew::skin::Skin;
use sinew::{Asset, Clip, Skeleton, Time, Transform};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

/// Writes the mannequin with its controller and a mask as `hero.sinew`, and as `Hero.bbmod` with its clips,
/// `hatted.sinew`, an avatar with a library, and a performer.
fn write_models(folder: &Path) {
    for (name, text) in sinew_mannequin::CONTROLLER {
        std::fs::write(folder.join(name), text).unwrap();
    }
    let loaded = sinew_machine::load(&[folder.join("mannequin.toml")]).unwrap();
    let mut definition = loaded.machine().definition().clone();
    let rise = definition.layers[0].states.iter_mut().find(|state| state.name == "RISE");
    rise.unwrap().nesting = vec!["Air".into()];
    let hero = sinew_mannequin::asset();
    let spine = hero.skeleton().joint("Spine").unwrap();
    let upper = Mask::none(hero.skeleton()).with_subtree(spine, 1.0).unwrap();
    let with_logic = hero.to_builder().machine(Machine::new(definition).unwrap());
    with_logic.mask("Upper", upper).build().unwrap().save(folder.join("hero.sinew")).unwrap();
    for file in
        sinew_bbmod::export(&hero, folder.join("Hero.bbmod"), &Default::default()).unwrap().files
    {
        std::fs::write(file.path, file.bytes).unwrap();
    }
    for name in ["avatar.sinew", "library.sinew", "performer.sinew"] {
        std::fs::copy(format!("{CRATE}/../sinew-cli/tests/stored/2/{name}"), folder.join(name))
            .unwrap();
    }
    hatted().save(folder.join("hatted.sinew")).unwrap();
}

/// A body at the origin and a hidden hat 2 m up. `Don` lasts 2 s, loops from 0.25 s and shows the hat from 1 s.
fn hatted() -> Asset {
    let mut skeleton = Skeleton::builder();
    skeleton.add("Root", None, Transform::IDENTITY);
    let skeleton = skeleton.build().unwrap();
    let point = |name, y| {
        let mut geometry = Geometry::default();
        geometry.positions = vec![[0.0, y, 0.0]];
        Mesh::new(name, geometry, Binding::Rigid(0)).unwrap()
    };
    let shown = Channel::new([Key::new(0.0, 0.0).step(), Key::new(1.0, 1.0)]).unwrap();
    let don = Clip::builder("Don", &skeleton).duration(2.0).curve(visibility_curve("Hat"), shown);
    let don = don.build().unwrap().with_loop_start(Time::from_seconds(0.25).unwrap()).unwrap();
    let meshes = [point("Body", 0.0), point("Hat", 2.0).with_visible_at_rest(false)];
    let asset = Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton));
    asset.set_meshes(meshes).clip(don).build().unwrap()
}

/// On CI, it runs under AddressSanitizer and LeakSanitizer.
fn run(compiler: &str, standard: &str, source: &Path) {
    let (folder, own) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    let (libraries, program) = (own.parent().unwrap().display(), folder.path().join("program"));
    write_models(folder.path());
    let mut build = Command::new(compiler);
    build
        .args([
            standard,
            "-g",
            "-Wall",
            "-Werror",
            "-pthread",
            &format!("-I{CRATE}/include"),
            &format!("-I{CRATE}/tests/c"),
        ])
        .arg(source);
    build.args([
        &format!("-L{libraries}"),
        &format!("-Wl,-rpath,{libraries}"),
        "-lsinew_capi",
        "-lm",
    ]);
    build.args(std::env::var_os("CI").map(|_| "-fsanitize=address"));
    assert!(build.arg("-o").arg(&program).status().unwrap().success());
    // Cargo's search path may have an older library.
    assert!(
        Command::new(program)
            .env_remove("LD_LIBRARY_PATH")
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
}

macro_rules! programs {
    ($($name:ident: $compiler:literal $standard:literal $source:literal;)+) => {$(
        #[test]
        #[cfg_attr(not(unix), ignore = "it calls the compiler as on Unix")]
        fn $name() {
            run($compiler, $standard, &Path::new(CRATE).join("tests/c").join($source));
        }
    )+};
}

programs! {
    a_rig_made_in_c_moves_as_geometry_says: "cc" "-std=c99" "made.c";
    loaded_characters_play_alone_and_in_crowds: "cc" "-std=c99" "loaded.c";
    misuse_is_a_status: "cc" "-std=c99" "misuse.c";
    the_wrapper_owns_its_handles_and_throws: "c++" "-std=c++11" "wrapper.cpp";
    frames_and_crowds_tell_what_to_draw_and_refuse_other_meshes: "c++" "-std=c++11" "drawing.cpp";
    an_avatar_swings_smiles_and_plays_a_library: "c++" "-std=c++11" "avatar.cpp";
    a_performer_is_steered_warped_and_dropped: "c++" "-std=c++11" "motion.cpp";
    poses_are_planned_solved_and_changed_by_callbacks: "c++" "-std=c++11" "poses.cpp";
    controllers_layers_and_clips_tell_what_they_have_and_do: "c++" "-std=c++11" "watching.cpp";
}

#[test]
#[cfg_attr(not(unix), ignore = "it calls the compiler as on Unix")]
fn every_function_takes_nulls_and_zeros() {
    let header = std::fs::read_to_string(format!("{CRATE}/include/sinew.h")).unwrap();
    let calls = |result: &str, form: fn(String) -> String| -> Vec<_> {
        let declarations = header
            .split(result)
            .skip(1)
            .map(|rest| rest.split_once(");").unwrap().0.split_once('(').unwrap());
        declarations
            .map(|(name, parameters)| {
                form(format!(
                    "sinew_{name}({})",
                    vec!["0"; parameters.split(',').count()].join(", ")
                ))
            })
            .collect()
    };
    let refused = calls("\nSinewStatus sinew_", |call| format!("FAILS({call}, NULL);\n"));
    let destroyed = calls("\nvoid sinew_", |call| format!("{call};\n"));
    assert!(refused.len() > 280 && destroyed.len() == 17);
    let source = tempfile::Builder::new().suffix(".c").tempfile().unwrap();
    std::fs::write(
        &source,
        format!(
            "#include \"expect.h\"\nint main(void) {{\n{}{}}}\n",
            refused.concat(),
            destroyed.concat()
        ),
    )
    .unwrap();
    run("cc", "-std=c99", source.path());
}

#[test]
#[cfg_attr(not(unix), ignore = "it calls the compiler as on Unix")]
fn the_manuals_snippets_run() {
    let page = std::fs::read_to_string(format!("{CRATE}/../../docs/c.md")).unwrap();
    let page = page.split_once("## A character").unwrap().1;
    for (language, header, compiler, standard) in
        [("c", "sinew.h", "cc", "-std=c99"), ("cpp", "sinew.hpp", "c++", "-std=c++11")]
    {
        let code = page.split(&format!("```{language}\n")).nth(1).unwrap();
        let code = code.split_once("```").unwrap().0;
        // Leaving by `exit` keeps the handles in reach, so that they are no leaks.
        let text = format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <{header}>\n\
             int main(void) {{\ndouble dt = 0.1;\n{code}exit(palette.count > 20 ? 0 : 1);\n}}\n"
        );
        let source = tempfile::Builder::new().suffix(&format!(".{language}")).tempfile().unwrap();
        std::fs::write(&source, text).unwrap();
        run(compiler, standard, source.path());
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it calls the compiler as on Unix")]
fn the_manuals_later_snippets_run() {
    let page = std::fs::read_to_string(format!("{CRATE}/../../docs/c.md")).unwrap();
    let blocks = page.split_once("## Listing a controller").unwrap().1.split("```cpp\n").skip(1);
    let code: Vec<_> = blocks.map(|rest| rest.split_once("```").unwrap().0).collect();
    let text = format!(
        r#"#include <sinew.hpp>
        #include "expect.h"
        int main() {{
            const sinew::Asset hero = sinew::Asset::load("hero.sinew");
            const sinew::Clip walk = hero.find_clip("Walk"), run = hero.find_clip("Run");
            sinew::Player player(hero);
            sinew::Frame frame(hero, SINEW_SKINNING_LINEAR);
            {}
            // The plan and the single steps agree, but for the recoil above the chest.
            const uint32_t foot = hero.find_joint("Foot.L"), head = hero.find_joint("Head");
            NEAR(frame.joint(foot).rows[2][3], model.joint(foot).rows[2][3]);
            EXPECT(frame.joint(head).rows[2][3] < model.joint(head).rows[2][3] - 0.02);
        }}"#,
        code.concat()
    );
    let source = tempfile::Builder::new().suffix(".cpp").tempfile().unwrap();
    std::fs::write(&source, text).unwrap();
    run("c++", "-std=c++11", source.path());
}
