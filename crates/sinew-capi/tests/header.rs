//! The committed header is the generated one, and both headers are strict C99 and C++11.

use std::path::Path;
use std::process::Command;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_committed_header_is_current() {
    let (root, mut generated) = (Path::new(CRATE), Vec::new());
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate();
    bindings.unwrap().write(&mut generated);
    let path = root.join("include/sinew.h");
    if std::env::var_os("SINEW_BLESS").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace('\r', "");
    assert!(
        committed.as_bytes() == generated,
        "run `SINEW_BLESS=1 cargo test -p sinew-capi --test header`"
    );
}

#[test]
#[cfg_attr(not(unix), ignore = "it calls the compiler as on Unix")]
fn the_headers_compile_without_a_warning() {
    for line in [
        "cc -std=c99 -xc sinew.h",
        "c++ -std=c++11 -xc++ sinew.hpp",
        "c++ -std=c++20 -fno-exceptions -xc++ sinew.hpp",
    ] {
        let (compiler, arguments) = line.split_once(' ').unwrap();
        let mut command = Command::new(compiler);
        command.args(
            "-fsyntax-only -Wall -Wextra -Wshadow -Wconversion -Werror -pedantic-errors".split(' '),
        );
        assert!(
            command
                .args(arguments.split(' '))
                .current_dir(Path::new(CRATE).join("include"))
                .status()
                .unwrap()
                .success(),
            "{line}"
        );
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it reads GCC's warnings")]
fn no_struct_that_can_grow_ends_in_padding() {
    let mut command = Command::new("gcc");
    command.env("LC_ALL", "C").args([
        "-fsyntax-only",
        "-Wpadded",
        &format!("{CRATE}/include/sinew.h"),
    ]);
    let warnings = String::from_utf8(command.output().unwrap().stderr).unwrap();
    let ends = warnings
        .split("padding struct size")
        .skip(1)
        .filter_map(|rest| rest.split_once("} ")?.1.split_once(';'));
    let fixed = ["SinewJoint", "SinewTextureUse", "SinewMarker"];
    assert!(ends.map(|(name, _)| name).all(|name| fixed.contains(&name)), "{warnings}");
}
