use sinew::curve::Ease;
use sinew::machine::{BlendSpace, Condition, Definition, Layer, Mode, State, Transition};
use sinew_machine::load_text;

use crate::write::{assert_refused, definition, diagram, fsm, messages};

#[test]
fn settings_among_prose_give_all_that_a_definition_holds() {
    let text = diagram(
        "The hero's legs; flags=WALK, RUN triggers=HIT:0.5 floats=speed:1.5, blend = 0.3 weight=0.5 \
         mask=mixamorig:Spine,\"Left Arm\":0.25 feather=2 mode=additive reference=Idle",
        &[
            ("Idle", ""),
            ("Sway", "clip=\"Take 001\", ping-pong speed=-2"),
            ("Off", "clip=none"),
            ("Move", "by=speed clips=Walk:1,Run:4 sync=left,right"),
            ("*", ""),
        ],
        &[
            (0, 1, "WALK&speed>2", "0.1", "priority=2 exit=0.5 after=1 lock ease=in"),
            (4, 2, "", "", ""),
        ],
    );
    let mut expected = Definition::new("Legs");
    let (walk, _, _) = (expected.flag("WALK"), expected.flag("RUN"), expected.trigger("HIT", 0.5));
    let speed = expected.float("speed", 1.5);
    let legs = Layer::new("Legs").weight(0.5).mode(Mode::Additive(Some(("Idle".into(), 0.0))));
    let legs = expected.layer(legs.mask("mixamorig:Spine", 1.0, 2).mask("Left Arm", 0.25, 2));
    let idle = expected.state(legs, State::clip("Idle", "Idle"));
    let sway = expected.state(legs, State::clip("Sway", "Take 001").ping_pong().speed(-2.0));
    let off = expected.state(legs, State::nothing("Off"));
    let space = BlendSpace::line(speed)
        .at(1.0, "Walk")
        .at(4.0, "Run")
        .matching_speed()
        .synced_by(["left", "right"]);
    expected.state(legs, State::space("Move", space));
    let first = Transition::new(idle, sway).when(walk & speed.above(2.0)).blend(0.1).ease(Ease::IN);
    let mut first = first.priority(2).exit(0.5).after(1.0).locking();
    first.text = Some("WALK&speed>2".into());
    expected.transition(first);
    expected.transition(Transition::from_any(off).blend(0.3));
    assert_eq!(definition(fsm(&text)), expected);
}

#[test]
fn a_setting_that_may_be_a_word_of_a_sentence_is_warned_of() {
    let warnings =
        |settings| messages(&fsm(&diagram("", &[("A", settings)], &[])).unwrap().check(None));
    assert!(warnings("Starts once the hero lands")[0].contains("is read as repeat=once"));
    for settings in ["once", "Plays once", "once speed=2", "once; the hero lands"] {
        assert_eq!(warnings(settings), [""; 0]);
    }
}

fn binary(names: &str, count: u32, attributes: &str, pattern: &str) -> String {
    diagram("", &[("A", ""), ("B", "")], &[(0, 1, pattern, "01", "")])
        .replace("type=\"2\"", "type=\"0\"")
        .replace("<machine ", &format!("<machine numin=\"{count}\" "))
        .replace("</machine>", &format!("<inputnames>{names}</inputnames></machine>"))
        .replace("<inputs>", &format!("<inputs {attributes}>"))
}

#[test]
fn a_binary_pattern_starts_at_the_first_name_and_is_filled_with_zeros() {
    for (attributes, pattern, meaning) in [
        ("", "1x0|x11", "WALK & !JUMP | CROUCH & JUMP"),
        ("", "1", "!WALK & !CROUCH & JUMP"),
        ("invert='1'", "1xx|x1x", "!WALK & !CROUCH"),
        ("any='1'", "000", ""),
    ] {
        let legs = definition(fsm(&binary("WALK,, CROUCH,JUMP,SURPLUS", 3, attributes, pattern)));
        let arrow = &legs.layers[0].transitions[0];
        assert_eq!((&*arrow.condition.describe(&legs), arrow.blend), (meaning, Transition::BLEND));
    }
}

#[test]
fn buses_expand_and_missing_names_are_made_up() {
    let legs = definition(fsm(&binary("END, bus[1..0]", 5, "", "1xxxx")));
    assert_eq!(legs.flags, ["bus[1]", "bus[0]", "i_1", "i_0"]);
    assert_eq!(legs.layers[0].transitions[0].condition, Condition::end());
}

#[test]
fn a_default_arrow_is_tried_last_whatever_is_stored_with_it() {
    let legs = definition(fsm(&binary("WALK", 1, "default='1'", "0")));
    let arrow = &legs.layers[0].transitions[0];
    assert_eq!((&arrow.condition, arrow.priority), (&Condition::always(), Transition::FALLBACK));
}

#[test]
fn a_fault_is_refused_with_its_cause_and_place() {
    let good = diagram(
        "flags=WALK",
        &[("A", "clip=Idle"), ("B", "")],
        &[(0, 1, "WALK&!WALK", "0.25", "")],
    );
    for (from, to, at, cause) in [
        ("!WALK", "!WLAK", "WLAK", "did you mean \"WALK\""),
        ("0.25", "0,25", "0,25", "such as 0.25"),
        ("0.25", "-1", "-1", "from 0 to"),
        (">B<", ">A<", "A<", "two states are named"),
        (">B<", ">*<", "1</to>", "left but not entered"),
        ("code=\"1\"", "code=\"0\"", "0", "already has the code"),
        ("<to>1", "<to>7", "7", "no state has the code 7"),
        (" initialstate=\"0\"", "", "machine", "no start state"),
        ("type=\"2\"", "type=\"1\"", "1", "ASCII"),
        ("clip=Idle", "clip='Idle", "Idle", "closing"),
        ("</inputs>", "</input>", "</input>", "not well-formed"),
        ("'qfsm.dtd'", "'qfsm.dtd' [<!ENTITY a 'b'>]", "<!ENTITY", "entities"),
    ] {
        assert_refused(fsm, &good.replace(from, to), at, cause);
    }
    assert_refused(fsm, &binary("A,B", 2, "", "1X"), "1X", "0, 1 and x");
    assert_refused(fsm, &binary("A,B", 2, "", "111"), "111", "3 bits");
}

#[test]
fn a_diagram_cut_off_anywhere_is_refused() {
    let good = diagram("flags=É", &[("Å", "")], &[(0, 0, "É", "0.25", "")]);
    for (end, _) in good.trim_end().char_indices() {
        assert!(fsm(&good[..end]).unwrap_err().to_string().contains("legs.fsm:"));
    }
}

#[test]
fn what_is_ignored_is_warned_of() {
    let text =
        diagram("", &[("A", "clp=Idle")], &[(0, 0, "END", "slow", ""), (0, 9, "GO", "", "")]);
    let found = messages(&fsm(&text.replace("<to>9</to>", "")).unwrap().check(None));
    let expected = ["did you mean \"clip\"", "not a blend time", "loose arrow from \"A\""];
    assert!(
        found.len() == 3 && found.iter().zip(expected).all(|(own, part)| own.contains(part)),
        "{found:?}"
    );
}

#[test]
fn layers_share_their_inputs_and_must_agree_on_them() {
    let legs = diagram("flags=WALK,HIT", &[("A", "")], &[]);
    let arms = |settings| {
        diagram(settings, &[("A", "")], &[(0, 0, "HIT&AIM", "", "")]).replace("Legs", "Arms")
    };
    let hero = definition(load_text(&[("legs.fsm", &legs), ("arms.fsm", &arms(""))]));
    assert_eq!(hero.flags, ["WALK", "HIT", "AIM"]);
    assert_eq!([&hero.layers[0].name, &hero.layers[1].name], ["Legs", "Arms"]);
    let errors =
        load_text(&[("legs.fsm", &legs), ("arms.fsm", &arms("triggers=HIT"))]).unwrap_err();
    assert_eq!(messages(&errors), ["HIT already is a flag, at legs.fsm:4"]);
}
