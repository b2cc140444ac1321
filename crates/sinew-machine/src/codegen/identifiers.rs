//! Identifiers from names, which can be any text.

use std::collections::{HashMap, HashSet};

use deunicode::deunicode;
use heck::{ToSnakeCase, ToUpperCamelCase};

use super::Language;

/// `Self` is a keyword, and each enum has a constant `ALL`.
const TAKEN_IN_RUST: [&str; 2] = ["Self", "ALL"];

/// Keywords up to C++23, and what compilers and the standard headers define most often.
const TAKEN_IN_CPP: &str = "\
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr \
    constinit continue decltype default delete do double dynamic_cast else enum explicit export \
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq \
    nullptr operator or or_eq private protected public register reinterpret_cast requires return \
    short signed sizeof static static_assert static_cast struct switch template this thread_local \
    throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t \
    while xor xor_eq \
    EOF INFINITY NAN NULL assert errno linux main posix std stderr stdin stdout unix";

/// Plain words that Qt's, Windows' or X11's headers define as macros without arguments. A namespace
/// of such a name gets a suffix, and the name itself is an alias wherever it is no macro.
pub(super) const COMMON_MACROS: &str = "\
    emit forever foreach signals slots \
    cdecl environ far hyper interface near pascal small \
    ABSOLUTE CALLBACK CONST DELETE ERROR FALSE FAR IGNORE IN NEAR OPTIONAL OUT RELATIVE TRUE VOID \
    Above Always Below Bool Complex Convex Expose False None Nonconvex Opposite Status Success True \
    Unsorted";

/// A distinct enumerator for each name: `CrouchWalk` in Rust, and in C++ `kCrouchWalk`, which no
/// header's macro is likely to be. Of those that would be alike, the later ones get a number.
pub(super) fn enumerators<'a>(
    language: Language,
    names: impl IntoIterator<Item = &'a str>,
) -> Vec<String> {
    let wishes: Vec<_> = names.into_iter().map(|name| enumerator(language, name)).collect();
    let mut taken: HashSet<_> = wishes.iter().cloned().collect();
    let mut numbers: HashMap<_, _> = TAKEN_IN_RUST.map(|word| (word, 1)).into();
    let grant = |wish| {
        let number = numbers.entry(wish).or_insert(0_usize);
        loop {
            *number += 1;
            let numbered = format!("{wish}{number}");
            if *number == 1 {
                return String::from(wish);
            } else if taken.insert(numbered.clone()) {
                return numbered;
            }
        }
    };
    wishes.iter().map(String::as_str).map(grant).collect()
}

fn enumerator(language: Language, name: &str) -> String {
    let words = deunicode(name).to_upper_camel_case();
    let words = if words.is_empty() { "Unnamed".into() } else { words };
    match language {
        Language::Cpp => format!("k{words}"),
        Language::Rust if starts_with_digit(&words) => format!("N{words}"),
        Language::Rust => words,
    }
}

/// The C++ namespaces, from the outermost. The default's suffix keeps a machine named Time or
/// Select clear of the C library's functions.
pub(super) fn namespaces(chosen: Option<&str>, machine: &str) -> Vec<String> {
    match chosen {
        Some(path) => path.trim_start_matches("::").split("::").map(namespace).collect(),
        None => {
            let words = deunicode(machine).to_snake_case();
            vec![namespace(&format!("{}_controller", words.trim_end_matches("controller")))]
        }
    }
}

fn namespace(name: &str) -> String {
    let ascii = deunicode(name);
    let words = ascii.split(|letter: char| !letter.is_ascii_alphanumeric());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    if name.is_empty() {
        "controller".into()
    } else if starts_with_digit(&name) {
        format!("n{name}")
    } else if TAKEN_IN_CPP.split(' ').any(|word| word == name) {
        format!("{name}_controller")
    } else {
        name
    }
}

fn starts_with_digit(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_never_takes_the_identifier_of_another_name() {
        let names = ["a b", "a_b", "a b2", "Self", "", "*/", "2 hands", "Бег"];
        let expected = ["AB", "AB3", "AB2", "Self2", "Unnamed", "Unnamed2", "N2Hands", "Beg"];
        assert_eq!(enumerators(Language::Rust, names), expected);
    }

    #[test]
    fn a_namespace_is_kept_if_it_is_valid_and_repaired_if_not() {
        assert_eq!(namespaces(Some("Game::my_hero"), ""), ["Game", "my_hero"]);
        assert_eq!(
            namespaces(Some("::class::3 d::"), ""),
            ["class_controller", "n3_d", "controller"]
        );
        assert_eq!(namespaces(None, "Big Hero"), ["big_hero_controller"]);
        assert_eq!(namespaces(None, "HeroController"), ["hero_controller"]);
    }
}
