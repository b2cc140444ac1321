use sinew_machine::load;

use crate::write::{definition, diagram, fsm, layer, messages, toml};

fn savings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    vec![
        marked.clone().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\n {text}").into(),
        text.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ]
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (drawn, written) =
        (diagram("", &[("Été", "")], &[(0, 0, "ÖL", "", "")]), layer("A = 'Été'", &[]));
    for (name, text, expected) in [
        ("legs.FSM", &drawn, definition(fsm(&drawn))),
        ("hero.toml", &written, definition(toml(&written))),
    ] {
        for bytes in savings(text) {
            let path = folder.path().join(name);
            std::fs::write(&path, bytes).unwrap();
            assert_eq!(definition(load(&[path])), expected);
        }
    }
}

#[test]
fn included_files_are_beside_their_toml_and_are_listed() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["hero.toml", "legs.fsm"].map(|name| folder.path().join(name));
    std::fs::write(&paths[0], "[[layers]]\nfile = 'legs.fsm'").unwrap();
    assert!(messages(&load(&paths[..1]).unwrap_err())[0].contains("cannot read"));
    std::fs::write(&paths[1], diagram("", &[("A", "")], &[])).unwrap();
    assert_eq!(load(&paths[..1]).unwrap().files(), paths);
    assert!(messages(&load(&paths).unwrap_err())[0].contains("give it alone"));
    assert!(load(&paths[..0]).unwrap_err().has_errors());
}

#[test]
fn a_backslash_is_a_slash_and_one_that_became_an_escape_is_pointed_out() {
    let folder = tempfile::tempdir().unwrap();
    let [hero, included] = ["hero.toml", "layers/run.fsm"].map(|name| folder.path().join(name));
    std::fs::create_dir(folder.path().join("layers")).unwrap();
    std::fs::write(&included, diagram("", &[("A", "")], &[])).unwrap();
    let including = |path: &str| {
        std::fs::write(&hero, format!("[[layers]]\nfile = {path}")).unwrap();
        load(&[&hero])
    };
    assert_eq!(including(r"'layers\run.fsm'").unwrap().files()[1], included);
    assert!(messages(&including(r#""layers\run.fsm""#).unwrap_err())[0].contains("single quotes"));
}
