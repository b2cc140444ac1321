//! The Rust of the README and the manual, run word for word. That of `gpu.md` is in `sinew-wgpu`'s tests.

mod game;
#[rustfmt::skip]
#[allow(unused, reason = "a page leaves its results to the reader")]
mod pages;

use std::path::Path;

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_block_of_rust_is_in_a_test() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let read = |path: &Path| std::fs::read_to_string(path).unwrap();
    let tests =
        ["crates/sinew-cli/tests/manual/pages.rs", "crates/sinew-wgpu/tests/manual/pages.rs"];
    let tests = words(&tests.map(|path| read(&root.join(path))).concat());
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    // That page's Rust needs a build script.
    for page in
        docs.chain([root.join("README.md")]).filter(|page| !page.ends_with("generated-code.md"))
    {
        if page.extension().is_some_and(|own| own == "md") {
            for block in
                read(&page).split("```rust").skip(1).map(|rest| rest.split_once("```").unwrap().0)
            {
                assert!(
                    tests.contains(&words(block)),
                    "no test has this, of {}:{block}",
                    page.display()
                );
                count += 1;
            }
        }
    }
    assert!(count > 10);
}
