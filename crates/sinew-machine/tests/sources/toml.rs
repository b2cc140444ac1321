use sinew::curve::Ease;
use sinew::machine::{BlendSpace, Definition, Layer, Mode, Placing, Plays, State, Transition};
use sinew_machine::load_text;

use crate::write::{assert_refused, definition, diagram, layer, messages, toml};

const HERO: &str = r#"
triggers = { HIT = 0.5 }
floats = { x = 1, y = -0.5 }

[[layers]]
name = "Arms"
start = "Aim"
mode = "model-space"
mask = { Spine = { feather = 2 }, Head = 0 }
blend = 0.1

[layers.states]
Off = "none"
Hit = { repeat = "once", speed = 2 }
Aim = { by = ["x", "y"], clips = { Up = [0, 1], Down = { at = [0, -1], sync = [0.25] } } }
Lean = { by = "x", clips = [{ clip = "Up", at = 0 }, { clip = "Up", at = 1 }] }

[[layers.transitions]]
from = ["Off", "Aim"]
to = "Hit"
ease = [0.5, 0, 0.5, 1]
lock = true

[[layers.transitions]]
from = "*"
to = "Off"
default = true

[clips]
Up = "Down"
Down = "Up"

[joints]
Head = "Neck"
"#;

#[test]
fn toml_gives_all_that_a_definition_holds() {
    let mut expected = Definition::new("hero");
    expected.trigger("HIT", 0.5);
    let (x, y) = (expected.float("x", 1.0), expected.float("y", -0.5));
    let arms = Layer::new("Arms").mode(Mode::ModelSpace).mask("Spine", 1.0, 2).mask("Neck", 0.0, 0);
    let arms = expected.layer(arms);
    let off = expected.state(arms, State::nothing("Off"));
    let hit = expected.state(arms, State::clip("Hit", "Hit").once().speed(2.0));
    let mut space = BlendSpace::plane(x, y).at_xy(0.0, 1.0, "Down").at_xy(0.0, -1.0, "Up");
    space.points[1].sync = vec![0.25];
    let aim = expected.state(arms, State::space("Aim", space));
    expected.state(arms, State::space("Lean", BlendSpace::line(x).at(0.0, "Down").at(1.0, "Down")));
    expected[arms].start = aim.index();
    let ease = Ease::cubic_bezier(0.5, 0.0, 0.5, 1.0).unwrap();
    for from in [off, aim] {
        expected.transition(Transition::new(from, hit).blend(0.1).ease(ease).locking());
    }
    expected.transition(Transition::from_any(off).blend(0.1).priority(Transition::FALLBACK));
    assert_eq!(definition(toml(HERO)), expected);
}

#[test]
fn a_fault_is_refused_with_its_cause_and_place() {
    for (from, to, at, cause) in [
        ("triggers", "trigers", "trigers", "did you mean \"triggers\""),
        ("speed", "sped", "sped", "did you mean \"speed\""),
        ("sync", "synk", "synk", "did you mean \"sync\""),
        ("to = \"Hit\"", "to = \"hit\"", "\"hit", "did you mean \"Hit\""),
        ("Head = \"Neck", "Haed = \"Neck", "Haed", "did you mean \"Head\""),
        ("blend = 0.1", "blend = nan", "nan", "from 0 to"),
        ("blend = 0.1", "blend = \"0.1\"", "\"0.1", "expected a number"),
        ("blend = 0.1", "blend = ", "", "not valid TOML"),
        ("blend = 0.1", "blend =\u{a0}0.1", "", "U+00A0"),
        ("Up = [0, 1]", "Up = 1", "1", "one number for each float"),
        ("at = 1", "at = 0", "Lean", "same position"),
        ("to = \"Off\"", "", "[[layers.transitions]]", "\"to\" is missing"),
        ("y = -0.5", "y = 0, HIT = 0", "HIT", "already is a trigger"),
    ] {
        assert_refused(toml, &HERO.replace(from, to), at, cause);
    }
}

#[test]
fn deep_nesting_is_refused() {
    for text in [format!("a = {}", "[".repeat(100_000)), format!("{}a = 1", "a.".repeat(100_000))] {
        assert!(toml(&text).unwrap_err().has_errors());
    }
}

#[test]
fn an_error_prints_its_file_line_column_and_text() {
    let printed = toml("name = 'é'\nnmae = 1\n").unwrap_err().to_string();
    assert!(
        printed.contains("hero.toml:2:1") && printed.contains("2 | nmae = 1\n  | ^^^^"),
        "{printed}"
    );
}

#[test]
fn a_layer_includes_a_diagram_and_goes_over_it() {
    let legs = diagram("flags=HIT weight=0.5", &[("A", ""), ("B", "")], &[(0, 1, "HIT", "", "")]);
    let hero = "triggers = ['HIT']\n[[layers]]\nfile = '..\\art\\legs.fsm'\nweight = 1\n\
                states.B = 'none'\ntransitions = [{ from = 'B', to = 'A' }]";
    let hero = definition(load_text(&[("art/legs.fsm", &*legs), ("game/hero.toml", hero)]));
    let legs = &hero.layers[0];
    assert_eq!((hero.flags.len(), legs.transitions[0].condition.terms()[0].triggers.value), (0, 1));
    assert_eq!(
        (legs.weight, &legs.states[1].plays, legs.transitions.len()),
        (1.0, &Plays::Nothing, 2)
    );
    assert_refused(toml, "[[layers]]\nfile = 'gone.fsm'", "'gone", "gone.fsm is not among");
}

#[test]
fn renaming_a_name_that_is_not_used_changes_nothing() {
    let mut source = toml(&layer("A = 'Walk', B = 'Run'", &[])).unwrap();
    let errors = source.rename(&[("Run", "Jog"), ("Wlak", "Stroll")]).unwrap_err();
    assert!(messages(&errors)[0].contains("did you mean \"Walk\""));
    source.rename(&[("Walk", "Stroll")]).unwrap();
    let states = &source.machine().definition().layers[0].states;
    assert_eq!(
        states.iter().flat_map(|state| state.plays.clips()).collect::<Vec<_>>(),
        ["Stroll", "Run"]
    );
}

#[test]
fn the_manuals_example_checks_clean() {
    let manual = include_str!("../../../../docs/controller-sources.md");
    let example = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(messages(&toml(example).unwrap().check(None)), [""; 0]);
}

#[test]
fn a_state_can_match_motion_or_leave_its_clips_positions_to_their_strides() {
    let layer = |states: &str| {
        format!("floats = ['x']\n[[layers]]\nname = 'Body'\n[layers.states]\n{states}")
    };
    let read = |states| {
        load_text(&[("a.toml", layer(states))])
            .map(|source| source.machine().definition().layers[0].states[0].clone())
    };
    assert_eq!(read("Go = { match = 'Moves' }").unwrap(), State::matching("Go", "Moves"));
    let Plays::Space(space) = read("Go = { by = 'x', clips = ['Walk', 'Run'] }").unwrap().plays
    else {
        panic!()
    };
    assert!(space.placing == Placing::Pending && space.matches_speed && space.points.len() == 2);
    assert!(
        read("Go = { match = 'Moves', speed = 2 }")
            .unwrap_err()
            .to_string()
            .contains("has no \"speed\"")
    );
}
