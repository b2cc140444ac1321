//! The stored texts use nearly every key, so they are also what to damage.

use sinew::{Buffers, Controller, Skinning};
use sinew_machine::{Language, generate, load_text, to_svg};

use crate::stored;

const ODD: [&str; 14] = [
    "",
    "0",
    "-1",
    "1e38",
    "1e-40",
    "nan",
    "99999999999",
    "{",
    "[]",
    "\"\"",
    "*",
    "END",
    "é\n",
    "true",
];

/// Copies in which a few words or numbers are replaced. Always the same ones.
fn mutations(name: &str, count: usize) -> impl Iterator<Item = String> {
    let (text, mut random) =
        (std::fs::read_to_string(stored(1, name)).unwrap(), fastrand::Rng::with_seed(1));
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
    (0..count).map(move |_| {
        let mut parts = Vec::from_iter(text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b)));
        let words = Vec::from_iter((0..parts.len()).filter(|&at| is_word(&parts[at][0])));
        for _ in 0..random.usize(1..3) {
            let [at, other] = [(); 2].map(|()| *random.choice(&words).unwrap());
            parts[at] =
                if random.bool() { parts[other] } else { random.choice(ODD).unwrap().as_bytes() };
        }
        String::from_utf8(parts.concat()).unwrap()
    })
}

/// Some of the mutations must load and some not, or they test too little.
fn assert_mixed(loaded: &[bool]) {
    assert!(loaded.contains(&true) && loaded.contains(&false));
}

#[test]
fn a_damaged_controller_is_refused_or_runs() {
    let read = |name| std::fs::read_to_string(stored(1, name)).unwrap();
    let asset = crate::whole(1);
    let runs = |logic: String, arms: String| {
        let Ok(source) = load_text(&[("logic.toml", logic), ("arms.fsm", arms)]) else {
            return false;
        };
        assert!(!to_svg(source.machine()).is_empty());
        assert!(!generate(source.machine(), Language::Cpp, None).is_empty());
        if !source.check(Some(&asset)).has_errors() {
            let mut controller = Controller::new(&asset, source.machine()).unwrap();
            controller.update(2.0).unwrap();
            let mut buffers = Buffers::new(&asset, Skinning::Linear);
            assert!(controller.evaluate(&mut buffers).palette().matrix(4).is_finite());
        }
        true
    };
    assert_mixed(&Vec::from_iter(
        mutations("logic.toml", 200).map(|own| runs(own, read("arms.fsm"))),
    ));
    assert_mixed(&Vec::from_iter(
        mutations("arms.fsm", 100).map(|own| runs(read("logic.toml"), own)),
    ));
}

#[test]
fn a_damaged_recipe_is_refused_or_converts() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["figure.glb", "logic.toml", "arms.fsm"] {
        std::fs::copy(stored(1, name), folder.path().join(name)).unwrap();
    }
    let path = folder.path().join("recipe.toml");
    assert_mixed(&Vec::from_iter(mutations("recipe.toml", 100).map(|text| {
        std::fs::write(&path, text).unwrap();
        let converted = sinew_convert::convert(&path, &Default::default());
        converted
            .map(|own| sinew::Asset::from_bytes(&own.asset().to_bytes().unwrap()).unwrap())
            .is_ok()
    })));
}
