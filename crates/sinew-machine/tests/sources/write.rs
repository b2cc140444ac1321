//! Writes sources for the tests.

use sinew::machine::Definition;
use sinew_machine::{Diagnostics, Source, load_text};

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

/// A free-text diagram that starts in its first state. A state is a name and settings; an arrow is
/// two codes, an input, an output and settings.
pub fn diagram(
    settings: &str,
    states: &[(&str, &str)],
    arrows: &[(u32, u32, &str, &str, &str)],
) -> String {
    let mut xml = format!(
        "<?xml version = '1.0'?>\n<!DOCTYPE qfsmproject SYSTEM 'qfsm.dtd'>\n<qfsmproject>\n\
         <machine name=\"Legs\" type=\"2\" initialstate=\"0\" description=\"{}\">\n",
        escaped(settings)
    );
    for (code, (name, settings)) in states.iter().enumerate() {
        xml += &format!(
            "<state code=\"{code}\" entry_actions=\"{}\">{name}</state>\n",
            escaped(settings)
        );
    }
    for &(from, to, input, output, settings) in arrows {
        xml += &format!(
            "<transition type=\"2\" description=\"{}\"><from>{from}</from><to>{to}</to>\
             <inputs>{}</inputs><outputs>{output}</outputs></transition>\n",
            escaped(settings),
            escaped(input)
        );
    }
    xml + "</machine>\n</qfsmproject>\n"
}

pub fn fsm(text: &str) -> Result<Source, Diagnostics> {
    load_text(&[("legs.fsm", text)])
}

pub fn toml(text: &str) -> Result<Source, Diagnostics> {
    load_text(&[("hero.toml", text)])
}

/// One layer, with flags `a` to `d`, a trigger `t` and a float `x`. A transition is two states, a
/// condition and more keys.
pub fn layer(states: &str, transitions: &[(&str, &str, &str, &str)]) -> String {
    let rows = transitions.iter().map(|(from, to, when, more)| {
        format!("{{ from = {from:?}, to = {to:?}, when = {when:?}, {more} }},\n")
    });
    format!(
        "flags = ['a', 'b', 'c', 'd']\ntriggers = ['t']\nfloats = ['x']\n[[layers]]\nname = 'Legs'\n\
         states = {{ {states} }}\ntransitions = [\n{}]\n",
        rows.collect::<String>()
    )
}

pub fn definition(source: Result<Source, Diagnostics>) -> Definition {
    source.unwrap().machine().definition().clone()
}

pub fn messages(found: &Diagnostics) -> Vec<String> {
    found.iter().map(|one| one.message.clone()).collect()
}

/// Asserts that `text` is refused with `cause`, at a place where `at` is written.
#[track_caller]
pub fn assert_refused(
    load: fn(&str) -> Result<Source, Diagnostics>,
    text: &str,
    at: &str,
    cause: &str,
) {
    let errors = load(text).unwrap_err();
    let error = errors.iter().next().unwrap();
    let line = text.lines().nth(error.line - 1).unwrap_or_default();
    let marked: String = line.chars().skip(error.column - 1).collect();
    assert!(
        errors.has_errors() && error.message.contains(cause) && marked.starts_with(at),
        "{errors}"
    );
}
