//! The README and the manual, run word for word.
//!
//! The Rust of `gpu.md` and all WGSL are in `sinew-wgpu`'s tests, `c.md` is in `sinew-capi`'s,
//! `generated-code.md` in `sinew-machine`'s, `bevy.md` in `bevy_sinew`'s, and GLSL in `glsl`.

mod game;
#[rustfmt::skip]
#[allow(unused, reason = "a page leaves its results to the reader")]
mod pages;
#[rustfmt::skip]
#[allow(unused, reason = "a page leaves its results to the reader")]
mod released;
#[cfg(unix)]
mod shell;

use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let files =
        ["docs", "docs/formats"].into_iter().flat_map(|own| root().join(own).read_dir().unwrap());
    let files = files.map(|entry| entry.unwrap().path()).chain([root().join("README.md")]);
    files.filter(|file| file.extension().is_some_and(|own| own == "md"))
}

/// Each block of code, with its language.
fn blocks(page: &Path) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(page).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).map(|own| own.split_once('\n').unwrap());
    blocks.map(|(language, code)| (language.trim().into(), code.into())).collect()
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_block_of_rust_is_in_a_test() {
    let tests = [
        "sinew-cli/tests/manual",
        "sinew-wgpu/tests/manual",
        "sinew-machine/tests/codegen",
        "../hosts/bevy/tests/plugin",
    ];
    let read = |folder| std::fs::read_to_string(root().join(format!("crates/{folder}/pages.rs")));
    let (tests, mut count) = (words(&tests.map(|folder| read(folder).unwrap()).concat()), 0);
    for page in pages() {
        for (_, code) in blocks(&page).iter().filter(|(language, _)| language == "rust") {
            // These are compiled from the page itself, the second by `.ci/run`.
            let is_own_program = code.starts_with("mod hero {") || code.contains("sinew-demo/");
            let is_tested = tests.contains(&words(code)) || is_own_program;
            assert!(is_tested, "no test has this, of {}:\n{code}", page.display());
            count += 1;
        }
    }
    assert!(count > 10);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        kept.replace(|own: char| !own.is_alphanumeric() && own != '-' && own != '_', "")
    };
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose = String::from_iter(text.split("```").step_by(2));
        for link in prose.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            let leads = target.exists()
                && (heading.is_empty() || std::fs::read_to_string(&target).is_ok_and(has_heading));
            assert!(leads || link.starts_with("https://"), "{link} in {}", page.display());
        }
    }
}
