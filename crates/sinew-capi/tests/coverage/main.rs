//! The C interface has all that the crate `sinew` has, and the C++ wrapper all that the C interface has.

mod called;
mod public;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

type Names = BTreeSet<String>;

/// The text of each file with this extension, in or below a folder.
fn sources(folder: &Path, extension: &str) -> Vec<String> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let texts_of = |path: PathBuf| match path.extension() {
        None if path.is_dir() => sources(&path, extension),
        Some(found) if found == extension => vec![std::fs::read_to_string(path).unwrap()],
        _ => Vec::new(),
    };
    paths.flat_map(texts_of).collect()
}

/// The functions that C or C++ code names, outside its comments.
fn c_functions(code: &str) -> Names {
    let lines = code.lines().map(|line| line.split("//").next().unwrap());
    let words = lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| word.starts_with("sinew_")).map(str::to_owned).collect()
}

fn unwrapped(header: &str, wrapper: &str) -> Vec<String> {
    c_functions(header).difference(&c_functions(wrapper)).cloned().collect()
}

/// The entries of a table such as `exempt.txt`, as `Type::function`, `Type::*` or `function`.
fn exemptions(table: &str) -> Vec<String> {
    let mut entries = Vec::new();
    for paragraph in table.replace('\r', "").split("\n\n") {
        assert!(paragraph.starts_with("# "), "a reason must come before {paragraph:?}");
        for line in paragraph.lines().filter(|line| !line.starts_with('#')) {
            let (owner, functions) = line.split_once(": ").unwrap_or(("", line));
            let path = |name| format!("{owner}::{name}").trim_start_matches(':').to_owned();
            entries.extend(functions.split_whitespace().map(path));
        }
    }
    entries
}

/// A line for each function that is neither used nor exempt, and for each entry that exempts nothing.
fn gaps(public: &Names, used: &Names, table: &str) -> Vec<String> {
    let covers = |entry: &str, function: &str| {
        entry.strip_suffix('*').map_or(entry == function, |owner| function.starts_with(owner))
    };
    let entries = exemptions(table);
    let unused: Vec<_> = public.difference(used).collect();
    let missing = unused.iter().filter(|name| !entries.iter().any(|entry| covers(entry, name)));
    let stale = entries.iter().filter(|entry| !unused.iter().any(|name| covers(entry, name)));
    let missing = missing.map(|name| format!("C lacks {name}"));
    missing.chain(stale.map(|entry| format!("{entry} is used or gone"))).collect()
}

#[test]
fn the_wrapper_calls_every_function_of_the_header() {
    let include = Path::new(CRATE).join("include");
    let header = sources(&include, "h").concat();
    assert!(c_functions(&header).len() > 300);
    let missing = unwrapped(&header, &sources(&include, "hpp").concat());
    assert!(missing.is_empty(), "give these a method in include/sinew/: {missing:#?}");
}

#[test]
fn a_function_that_the_wrapper_only_speaks_of_is_missing() {
    let header = "SinewStatus sinew_a(void);\nSinewStatus sinew_a_b(void);";
    assert_eq!(unwrapped(header, "ask(sinew_a_b); // sinew_a()"), ["sinew_a"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "it finds the libraries as on Unix")]
fn every_public_function_of_the_runtime_is_in_c_or_exempt() {
    let public = public::functions(&sources(&Path::new(CRATE).join("../sinew/src"), "rs"));
    let mut used = called::functions(&called::mir());
    used.extend(public::implemented(&sources(&Path::new(CRATE).join("src"), "rs")));
    let gaps = gaps(&public, &used, include_str!("exempt.txt"));
    assert!(
        gaps.is_empty(),
        "add to the C interface, or edit tests/coverage/exempt.txt: {gaps:#?}"
    );
}

#[test]
fn a_method_that_only_another_type_is_asked_for_is_missing_and_a_used_exemption_is_stale() {
    let runtime = "pub struct Player; pub struct Animator; pub(crate) struct Clock;
        impl Player { pub fn seek() {} pub fn stop() {} pub fn time() {} fn hidden() {} }
        impl Animator { pub fn seek() {} } impl Clock { pub fn seek() {} } pub fn reach() {}";
    let public = public::functions(&[runtime.into()]);
    let used = called::functions(
        "_1 = sinew::player::<impl Player>::seek::<Vec<f64>>(move _2) -> [return: bb1];
         _3 = Player::<'_>::stop() -> [return: bb2]; _4 = reach(copy _3) -> [return: bb3];",
    );
    let found = gaps(&public, &used, "# A reason.\nPlayer: stop time\nGone: *");
    assert_eq!(
        found,
        ["C lacks Animator::seek", "Player::stop is used or gone", "Gone::* is used or gone"]
    );
}
