use sinew::{Asset, Clip, Skeleton, Transform};

use crate::write::{layer, messages, toml};

const TWO: &str = "A = 'A', B = 'B'";

/// Asserts that there is one message for each part, in order.
#[track_caller]
fn assert_finds(text: &str, asset: Option<&Asset>, parts: &[&str]) {
    let found = messages(&toml(text).unwrap().check(asset));
    let fit = found.iter().zip(parts).all(|(message, part)| message.contains(part));
    assert!(fit && found.len() == parts.len(), "{found:#?}");
}

/// Ways from `A` to `B`, with a slow way back.
fn ways(ways: &[(&str, &str)]) -> String {
    let ways = ways.iter().map(|&(when, more)| ("A", "B", when, more));
    layer(TWO, &ways.chain([("B", "A", "END", "")]).collect::<Vec<_>>())
}

#[test]
fn states_with_no_way_in_or_out_are_found() {
    let text =
        layer("A = 'A', B = 'B', C = 'C'", &[("A", "B", "a", ""), ("B", "C", "x > 2 & x < 1", "")]);
    assert_finds(&text, None, &["\"B\" is a dead end", "\"C\" is unreachable", "can never hold"]);
    assert_finds(&layer("A = 'A', B = { final = true }", &[("A", "B", "a", "")]), None, &[]);
}

#[test]
fn a_transition_is_shadowed_by_one_or_by_several_together() {
    assert_finds(&ways(&[("a", ""), ("a & b", "")]), None, &["by \"A\" -> \"B\" (line 8), tried"]);
    let together = ways(&[("a & x < 1", ""), ("a & x >= 1", ""), ("a", "")]);
    assert_finds(&together, None, &["(line 8) and \"A\" -> \"B\" (line 9)"]);
    assert_finds(&ways(&[("a & x < 1", ""), ("a & x > 1", ""), ("a", "")]), None, &[]);
    assert_finds(&ways(&[("a", ""), ("a & b", "priority = 1")]), None, &[]);
}

#[test]
fn a_transition_that_waits_longer_shadows_nothing() {
    assert_finds(&ways(&[("a", "after = 1"), ("a", "exit = 0.5"), ("a", "")]), None, &[]);
    assert_finds(&ways(&[("a", "after = 1"), ("a", "after = 2")]), None, &["shadowed"]);
    assert_finds(&ways(&[("a", "exit = 0.5"), ("a & END", "")]), None, &["shadowed"]);
}

#[test]
fn an_overlap_is_shown_with_inputs_unless_a_priority_settles_it() {
    assert_finds(&ways(&[("a", ""), ("!b", "blend = 1")]), None, &["when a & !b;"]);
    assert_finds(&ways(&[("a", ""), ("b", "blend = 1"), ("a & b", "priority = 1")]), None, &[]);
}

#[test]
fn only_a_circle_that_nothing_delays_or_uses_up_is_an_instant_cycle() {
    let circle = |states, back, more| layer(states, &[("A", "B", "a", ""), ("B", "A", back, more)]);
    assert_finds(
        &circle(TWO, "x > 2", ""),
        None,
        &["\"A\" -> \"B\" -> \"A\" takes no time when a & x > 2;"],
    );
    assert_finds(&circle(TWO, "b", "lock = true, blend = 0"), None, &["instant cycle"]);
    assert_finds(&circle("A = 'A', B = 'none'", "END", "exit = 1"), None, &["instant cycle"]);
    for (back, more) in [
        ("!a", ""),
        ("t", ""),
        ("END", ""),
        ("", "exit = 0.1"),
        ("", "after = 0.1"),
        ("", "lock = true"),
    ] {
        assert_finds(&circle(TWO, back, more), None, &[]);
    }
}

fn asset() -> Asset {
    let mut skeleton = Skeleton::builder();
    skeleton.add("Spine", None, Transform::IDENTITY);
    let skeleton = skeleton.build().unwrap();
    let clips = [
        Clip::builder("Rig|Walk", &skeleton).duration(1.0).marker("left", 0.5),
        Clip::builder("Run", &skeleton).duration(1.0),
        Clip::builder("Blink", &skeleton).duration(0.1),
        Clip::builder("Pose", &skeleton),
    ];
    Asset::builder(&skeleton).set_clips(clips.map(|clip| clip.build().unwrap())).build().unwrap()
}

#[test]
fn clips_joints_and_markers_are_looked_up_in_the_asset() {
    let text =
        layer("A = { by = 'x', sync = 'left', clips = { Walk = 1, Run = 2, Rnu = 3 } }", &[])
            + "mask = 'Spien'\nmode = 'additive'\nreference = 'pose'";
    let parts = ["\"Run\" cannot keep in step", "\"Rnu\"", "mean \"Spine\"", "mean \"Pose\""];
    assert_finds(&text, Some(&asset()), &parts);
    assert_finds(&text, None, &[]);
    assert!(toml(&text).unwrap().check(Some(&asset())).has_errors());
}

#[test]
fn a_clip_with_no_length_ends_at_once() {
    let text = layer("A = 'Pose'", &[("A", "A", "END", "")]);
    assert_finds(&text, Some(&asset()), &["instant cycle"]);
    assert_finds(&text, None, &[]);
}

#[test]
fn a_pass_under_a_millisecond_ends_at_once() {
    let again = |speed| {
        layer(&format!("A = {{ clip = 'Blink', speed = {speed} }}"), &[("A", "A", "END", "")])
    };
    assert_finds(&again(-200), Some(&asset()), &["instant cycle"]);
    assert_finds(&again(50), Some(&asset()), &[]);
    assert_finds(&again(0), Some(&asset()), &[]);
}

#[test]
fn a_cycle_through_a_thousand_states_and_64_flags_is_found() {
    let flags: Vec<_> = (0..64).map(|flag| format!("f{flag}")).collect();
    let mut text = format!("flags = {flags:?}\n[[layers]]\nname = 'Ring'\n");
    for state in 0..1000 {
        let (next, flag) = ((state + 1) % 1000, &flags[state % 64]);
        text += &format!("[layers.states.S{state}]\n[[layers.transitions]]\n");
        text += &format!("from = 'S{state}'\nto = 'S{next}'\nwhen = '{flag}'\n");
    }
    assert_finds(&text, None, &["992 more"]);
}

#[test]
fn what_a_controller_would_refuse_is_an_error() {
    let text = layer("A = { by = 'x', clips.Run = { at = 1, sync = [0.5, 0.5] } }", &[]);
    assert_finds(&text, Some(&asset()), &["in the order of one cycle"]);
}
