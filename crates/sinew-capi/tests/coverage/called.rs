//! What the C interface calls. Its source does not say whose `name()` a call is, but the compiler's MIR does.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{CRATE, Names};

/// Compiles this crate to MIR, against the libraries that cargo has built it with.
pub fn mir() -> String {
    let test = std::env::current_exe().unwrap();
    let folder = test.parent().unwrap();
    let built = std::fs::read(folder.join("libsinew_capi.rlib")).unwrap();
    let built = String::from_utf8_lossy(&built);
    let out = tempfile::tempdir().unwrap();
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.current_dir(CRATE).args([
        "src/lib.rs",
        "--edition=2024",
        "--crate-type=lib",
        "--emit=mir",
    ]);
    rustc.arg("--out-dir").arg(out.path()).arg("-L").arg(folder);
    for name in ["sinew", "sinew_bbmod", "bytemuck"] {
        rustc.arg("--extern").arg(format!("{name}={}", library(name, folder, &built).display()));
    }
    assert!(rustc.status().unwrap().success());
    std::fs::read_to_string(out.path().join("lib.mir")).unwrap()
}

/// Of a crate's builds in the folder, the one whose hash is in the metadata of `built`.
fn library(name: &str, folder: &Path, built: &str) -> PathBuf {
    let is_used = |path: &PathBuf| {
        let file = path.file_name().unwrap().to_string_lossy();
        let hash =
            file.strip_prefix(&format!("lib{name}-")).and_then(|rest| rest.strip_suffix(".rlib"));
        hash.is_some_and(|hash| built.contains(hash))
    };
    let mut paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.find(is_used).unwrap_or_else(|| panic!("{} has no build of {name}", folder.display()))
}

/// Each method that is named, as `Type::method`, and each free function that is called.
pub fn functions(mir: &str) -> Names {
    let mut names = Names::new();
    for line in mir.lines().filter(|line| !line.starts_with("fn ")).map(without_generics) {
        for word in line.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_' && c != ':') {
            let path = word.trim_end_matches(|c: char| !c.is_alphanumeric());
            let mut segments = path.rsplit("::");
            let function = segments.next().unwrap();
            match segments.next() {
                Some(owner) if owner.starts_with(char::is_uppercase) => {
                    _ = names.insert(format!("{owner}::{function}"))
                }
                Some(_) if !path.starts_with("sinew::") => {}
                _ => names.extend(word.ends_with('(').then(|| function.to_owned())),
            }
        }
    }
    names
}

/// `a::<impl B>::c::<D>` becomes `a::B::c`.
fn without_generics(line: &str) -> String {
    let line = line.replace("->", " ").replace("<impl ", "");
    let mut kept = String::new();
    let mut depth = 0;
    for c in line.chars() {
        match c {
            '<' if depth > 0 => depth += 1,
            '<' if kept.ends_with("::") => {
                kept.truncate(kept.len() - 2);
                depth = 1;
            }
            '>' if depth > 0 => depth -= 1,
            '>' => {}
            _ if depth == 0 => kept.push(c),
            _ => {}
        }
    }
    kept
}
