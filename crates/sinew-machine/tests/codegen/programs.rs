//! Every machine, compiled into one C++ program and one Rust program.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Output};
use std::sync::LazyLock;
use std::{env, fs, thread};

use sinew_machine::{Language, generate};

use crate::machines::{BARE, MACHINES};
use crate::script::Command;

const STRICT: &str =
    "-std=c++11 -Wall -Wextra -Werror -pedantic -Wshadow -Wconversion -Wold-style-cast";
const SANITIZERS: [&str; 2] =
    ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"];

/// Holds each machine as `m0.hpp` and `m0.rs`, and so on. It stays, to be read after a failure.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("codegen");
    fs::create_dir_all(&folder).unwrap();
    for (name, machine) in names().zip(&*MACHINES) {
        for (language, extension) in [(Language::Cpp, "hpp"), (Language::Rust, "rs")] {
            let source = generate(machine, language, Some(&name));
            fs::write(folder.join(&name).with_extension(extension), source).unwrap();
        }
    }
    folder
});

static PROGRAMS: LazyLock<[PathBuf; 3]> = LazyLock::new(|| {
    write_cpp_driver();
    thread::scope(|scope| {
        [build_cpp, build_fused_cpp, build_rust].map(|f| scope.spawn(f)).map(|t| t.join().unwrap())
    })
});

fn names() -> impl Iterator<Item = String> {
    (0..MACHINES.len()).map(|index| format!("m{index}"))
}

fn write(name: &str, text: &str) {
    fs::write(FOLDER.join(name), text).unwrap();
}

/// The program that the environment variable names, or else the usual one.
pub fn tool(variable: &str, usual: &str) -> process::Command {
    let mut command = process::Command::new(env::var_os(variable).unwrap_or(usual.into()));
    command.current_dir(&*FOLDER);
    command
}

pub fn succeed(command: &mut process::Command) -> String {
    let Output { status, stdout, stderr } =
        command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap().replace('\r', "")
}

fn sanitizers() -> &'static [&'static str] {
    write("probe.cpp", "int main() {}\n");
    let works = |command: &mut process::Command| command.output().is_ok_and(|o| o.status.success());
    if works(tool("CXX", "g++").args(SANITIZERS).args(["probe.cpp", "-o", "probe"]))
        && works(&mut process::Command::new(FOLDER.join("probe")))
    {
        return &SANITIZERS;
    }
    // MinGW has none.
    let may_skip = cfg!(windows) || env::var_os("CI").is_none();
    assert!(may_skip, "CI needs a C++ compiler with AddressSanitizer and UBSan");
    // Unlike `eprintln!`, this is not captured.
    let notice = b"SKIPPED: AddressSanitizer and UBSan, which do not work with this C++ compiler\n";
    std::io::stderr().write_all(notice).unwrap();
    &[]
}

fn write_cpp_driver() {
    // The first is included twice, to try its guard.
    let includes: String =
        names().chain(names().take(1)).map(|name| format!("#include \"{name}.hpp\"\n")).collect();
    let list: String = names().map(|name| format!(" X({name})")).collect();
    write("machines.hpp", &format!("{includes}#define MACHINES(X){list}\n"));
    write("driver.cpp", include_str!("driver.cpp"));
    // A second translation unit shows that nothing is defined twice. It has the usual macros.
    write(
        "second.cpp",
        "#include <cerrno>\n#include <cstdio>\n#include \"m0.hpp\"\n#include \"m1.hpp\"\n",
    );
}

fn build_cpp() -> PathBuf {
    let files = ["driver.cpp", "second.cpp", "-o", "driver-cpp"];
    succeed(tool("CXX", "g++").args(STRICT.split(' ')).args(sanitizers()).args(files));
    FOLDER.join("driver-cpp")
}

/// As a game is shipped: free to fuse products with sums, if this processor can.
fn build_fused_cpp() -> PathBuf {
    let options = ["-std=c++11", "-O2", "-march=native", "-ffp-contract=fast"];
    succeed(tool("CXX", "g++").args(options).args(["driver.cpp", "-o", "driver-fused"]));
    FOLDER.join("driver-fused")
}

fn build_rust() -> PathBuf {
    let list: String = names().map(|name| name + " ").collect();
    write("driver.rs", &format!("{}machines!({list});\n", include_str!("driver.rs.in")));
    let program = format!("driver-rust{}", env::consts::EXE_SUFFIX);
    succeed(tool("RUSTC", "rustc").args([
        "--edition=2024",
        "-Dwarnings",
        "driver.rs",
        "-o",
        &program,
    ]));
    FOLDER.join(program)
}

/// What the C++ and the Rust answer, which must be the same to the bit.
pub fn run(script: &[Command]) -> String {
    let mut input = tempfile::tempfile().unwrap();
    let text: String = script.iter().map(|command| format!("{command}\n")).collect();
    input.write_all(text.as_bytes()).unwrap();
    let [cpp, fused, rust] = PROGRAMS.each_ref().map(|program| {
        input.rewind().unwrap();
        succeed(process::Command::new(program).stdin(input.try_clone().unwrap()))
    });
    for (name, cpp) in [("C++", cpp), ("optimized C++", fused)] {
        let mut pairs = cpp.lines().zip(rust.lines()).enumerate();
        if let Some((line, (cpp, rust))) = pairs.find(|(_, (cpp, rust))| cpp != rust) {
            panic!("in line {line}, the {name} says `{cpp}` and the Rust `{rust}`");
        }
        assert_eq!(cpp.len(), rust.len(), "one answer stops early");
    }
    rust
}

/// Some warnings come only from the optimizer, most of all about tables that are empty.
#[test]
fn the_barest_cpp_has_no_warning_when_optimized_without_exceptions() {
    let source = format!(
        "#include \"m{BARE}.hpp\"
        using namespace m{BARE};
        Stepper start() {{ return Stepper([](Clip) {{ return 1.0; }}); }}
        bool update(Stepper& stepper, double seconds) {{ return stepper.update(seconds); }}
        Mix mix(const Stepper& stepper, Layer layer) {{ return stepper.mix(layer); }}\n"
    );
    write("optimized.cpp", &source);
    let options = ["-O2", "-fno-exceptions", "-fno-rtti", "-c", "optimized.cpp"];
    succeed(tool("CXX", "g++").args(STRICT.split(' ')).args(options));
}

#[test]
fn rust_passes_clippy_without_std_whether_public_or_unused() {
    let modules = names().map(|name| {
        format!("/// Public.\npub mod {name};\nmod unused_{name} {{ include!(\"{name}.rs\"); }}\n")
    });
    write("library.rs", &format!("//! All.\n#![no_std]\n{}", modules.collect::<String>()));
    let options = "--edition=2021 --crate-type=lib --emit=metadata -Dwarnings -Dmissing_docs";
    succeed(tool("CLIPPY_DRIVER", "clippy-driver").args(options.split(' ')).arg("library.rs"));
}
