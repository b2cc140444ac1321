//! Nested machines, marker ranges, mirroring and inertial transitions in sources.

use sinew::Controller;
use sinew::machine::{LayerId, Plays};
use sinew_machine::{load_text, to_dot, to_svg};

use crate::write::{assert_refused, definition, diagram, layer, messages, toml};

pub const FIGHTER: &str = include_str!("../nested.toml");

pub fn fighter() -> Controller {
    Controller::new(&sinew_mannequin::unarmed(), toml(FIGHTER).unwrap().machine()).unwrap()
}

/// Sets flags and pulls triggers, lets time pass, and gives each state entered with its blend time.
fn after(controller: &mut Controller, inputs: &[&str], seconds: f32) -> Vec<String> {
    let machine = controller.machine().clone();
    for name in inputs {
        match machine.flag(name.trim_start_matches('!')) {
            Ok(flag) => controller.set_flag(flag, !name.starts_with('!')),
            Err(_) => controller.trigger(machine.trigger(name).unwrap()),
        }
    }
    controller.update(seconds).unwrap();
    let taken = controller.stepper().transitions().iter();
    taken.map(|taken| format!("{} {}", machine.definition()[taken.to].name, taken.blend)).collect()
}

#[test]
fn a_machine_is_entered_at_its_start_and_left_when_its_final_state_ends() {
    let mut fighter = fighter();
    assert_eq!(fighter.state_name(LayerId::BASE), "Ground/Stand");
    assert_eq!(after(&mut fighter, &["JUMP"], 0.01), ["Air/Rise 0.2"]);
    assert!(fighter.is_within(LayerId::BASE, "Air") && !fighter.is_within(LayerId::BASE, "Ground"));
    assert_eq!(after(&mut fighter, &[], 5.0), ["Air/Fall 0", "Ground/Stand 0.1"]);
}

#[test]
fn an_entry_chooses_the_state_with_none_in_between() {
    assert_eq!(after(&mut fighter(), &["FALLING"], 0.01), ["Air/Fall 0.2"]);
}

#[test]
fn a_parents_transition_leaves_from_any_depth_and_may_name_a_state_inside() {
    let mut fighter = fighter();
    assert_eq!(after(&mut fighter, &["ATTACK"], 0.1), ["Ground/Combo/Right 0.2"]);
    assert_eq!(after(&mut fighter.clone(), &["JUMP"], 0.01), ["Air/Rise 0.2"]);
    assert_eq!(after(&mut fighter, &["HURT"], 0.01), ["Hurt 0.2"]);
    assert_eq!(after(&mut fighter, &["!HURT"], 0.0), ["Ground/Move 0.2", "Ground/Stand 0.2"]);
}

#[test]
fn a_combo_chains_inside_its_window_and_else_takes_its_exit() {
    let mut early = fighter();
    after(&mut early, &["ATTACK"], 0.4);
    let mut late = early.clone();
    assert_eq!(after(&mut early, &["ATTACK"], 5.0), ["Ground/Combo/Left 0.2", "Ground/Stand 0.2"]);
    after(&mut late, &[], 0.21);
    assert_eq!(after(&mut late, &["ATTACK"], 5.0), ["Ground/Stand 0.3"]);
}

#[test]
fn flattening_gives_no_warnings_of_its_own() {
    let source = toml(FIGHTER).unwrap();
    assert_eq!(messages(&source.check(Some(&sinew_mannequin::unarmed()))), [""; 0]);
    let stored = sinew_machine::Source::stored(source.machine(), "hero.sinew");
    assert_eq!(messages(&stored.check(None)), [""; 0]);
}

#[test]
fn a_parents_transition_that_never_fires_is_reported_once() {
    let transitions =
        [("M", "C", "a", "priority = 1"), ("M", "C", "a & b", ""), ("C", "M", "!a", "")];
    let source = layer(
        "M = { states = { A = 'A', B = 'B' }, transitions = [{ from = 'A', to = 'B', when = 'c' }] }, C = 'C'",
        &transitions,
    );
    let found = messages(&toml(&source).unwrap().check(None));
    assert!(found.len() == 1 && found[0].contains("never fires"), "{found:?}");
}

#[test]
fn diagrams_show_each_machine_as_a_box_and_a_parents_arrow_once() {
    let source = toml(FIGHTER).unwrap();
    assert_eq!(to_dot(source.machine()).matches("subgraph cluster_").count(), 4);
    let svg = to_svg(source.machine());
    let document = roxmltree::Document::parse(&svg).unwrap();
    let depth_of = |text: &str| {
        let mut nodes =
            document.descendants().filter(|node| node.is_element() && node.text() == Some(text));
        let depth = nodes.next().unwrap().ancestors().count();
        assert!(nodes.next().is_none(), "{text} is drawn twice");
        depth
    };
    assert!(depth_of("Hurt") < depth_of("Stand") && depth_of("Stand") < depth_of("Right"));
    depth_of("HURT");
}

#[test]
fn a_diagrams_state_holds_another_diagram_with_settings_of_every_kind() {
    let outer = diagram(
        "triggers=GO inertial",
        &[("Idle", ""), ("Combo", "file=moves/combo.fsm")],
        &[(0, 1, "GO", "0.1", ""), (1, 0, "END", "", "inertial=false")],
    );
    let inner = diagram(
        "",
        &[("Jab", "once mirror=true ranges=Cancel:0.3..0.6"), ("Cross", "once"), ("EXIT", "")],
        &[(0, 1, "GO&Cancel", "", ""), (1, 2, "END", "", "")],
    );
    let source = load_text(&[("moves/combo.fsm", inner), ("side.fsm", outer)]);
    let definition = definition(source);
    let [layer] = &definition.layers[..] else { panic!("the nested diagram is a layer") };
    let jab = &layer.states[1];
    assert!(jab.name == "Combo/Jab" && jab.mirrored && definition.flags.is_empty());
    assert_eq!([jab.windows[0].start, jab.windows[0].end], [0.3, 0.6]);
    let ways = layer
        .transitions
        .iter()
        .map(|way| (way.from.unwrap().index(), way.to.index(), way.inertial));
    assert_eq!(ways.collect::<Vec<_>>(), [(0, 1, true), (1, 2, true), (2, 0, false)]);
}

#[test]
fn a_diagram_that_includes_itself_is_refused() {
    let text = diagram("", &[("Again", "file=legs.fsm")], &[]);
    assert_refused(crate::write::fsm, &text, "legs.fsm", "does a diagram include itself?");
}

#[test]
fn what_a_machine_cannot_mean_is_refused_where_it_is_written() {
    let with = |inner: &str, when: &str, more: &str| {
        layer(
            &format!("M = {{ states = {{ A = 'A' }}, {inner} }}, C = 'C'"),
            &[("M", "C", when, more)],
        )
    };
    let exit = "transitions = [{ from = 'A', to = 'EXIT' }]";
    assert_refused(toml, &with("", "END", ""), "\"END", "has no END");
    assert_refused(toml, &with(exit, "a", ""), "'EXIT", "EXIT leads nowhere");
    assert_refused(toml, &with(exit, "END", "after = 1"), "\"END", "no clip or clock");
    assert_refused(toml, &with("speed = 2", "a", ""), "speed", "holds a machine has no speed");
    let entry = "transitions = [{ from = 'ENTRY', to = 'A', blend = 1 }]";
    assert_refused(toml, &with(entry, "a", ""), "blend", "only chooses a state");
    assert_refused(toml, &with("", "a", "inertial = true, ease = 'in'"), "'in'", "has no ease");
    assert_refused(toml, &layer("A = { ranges = { Hit = [2, 1] } }", &[]), "Hit", "a later end");
}

#[test]
fn a_loop_by_ground_speed_matches_it_unless_told_not_to() {
    let matches = |float: &str, more: &str| {
        let state = format!("{{ by = {float:?}, clips = {{ Walk = 1, Run = 4 }}, {more} }}");
        let text = format!("floats = [{float:?}]\n[[layers]]\nname = 'L'\nstates.Move = {state}");
        matches!(&definition(toml(&text)).layers[0].states[0].plays, Plays::Space(space) if space.matches_speed)
    };
    assert!(
        ["speed", "Speed", "groundSpeed", "MOVE_SPEED", "velocity"]
            .iter()
            .all(|name| matches(name, ""))
    );
    assert!(!["lean", "turn_speed", "attackSpeed"].iter().any(|name| matches(name, "")));
    assert!(!matches("speed", "match-speed = false") && !matches("speed", "repeat = 'once'"));
}

#[test]
fn leaving_at_a_machines_end_has_the_parents_priority() {
    let text = "flags = ['F']\n[[layers]]\nname = 'Body'\nstart = 'Air'\ntransitions = [\n\
        { from = 'Air', to = 'Hurt', when = 'F', priority = 1 },\n\
        { from = 'Air', to = 'Idle', when = 'END', priority = 5 }]\n\
        [layers.states]\nIdle = 'Idle'\nHurt = 'Crouch'\n[layers.states.Air]\nstates.Rise = 'JumpUp'\n\
        transitions = [{ from = 'Rise', to = 'EXIT', when = 'F' }]";
    let mut controller =
        Controller::new(&sinew_mannequin::unarmed(), toml(text).unwrap().machine()).unwrap();
    after(&mut controller, &["F"], 0.01);
    assert_eq!(controller.state_name(LayerId::BASE), "Idle");
}
