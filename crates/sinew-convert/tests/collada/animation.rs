//! Channels, keys and clips.

use sinew::Asset;

use crate::fixture::*;

const STACK: &str = r#"<translate sid="t">0 0 0</translate><rotate sid="r">0 0 1 0</rotate>
<scale sid="s">1 1 1</scale>"#;

/// The node `Arm.L` with this stack, and `Tip` at 1 along its X.
fn arm(stack: &str, libraries: &str) -> String {
    file(libraries, &node("Arm.L", &(stack.to_owned() + &point("Tip", "1 0 0"))))
}

fn driven(target: &str, times: &str, values: &str, more: &[(&str, &str)]) -> Asset {
    asset(&arm(STACK, &channel("a", &format!("Arm.L/{target}"), times, values, more)))
}

fn cubic(way: &str, [left, right]: [&str; 2]) -> Asset {
    let more = [("INTERPOLATION", way), ("IN_TANGENT", left), ("OUT_TANGENT", right)];
    driven("t.Y", "0 2", "0 1", &more)
}

fn on_circle(degrees: f32) -> [f32; 3] {
    [degrees.to_radians().cos(), degrees.to_radians().sin(), 0.]
}

#[test]
fn channels_on_vectors_and_single_axes_combine() {
    let channels = channel("a", "Arm.L/t.X", "0 2", "0 4", &[])
        + &channel("b", "Arm.L/t(2)", "0 1", "0 1", &[])
        + &channel("c", "Arm.L/s", "0 2", "1 1 1 3 3 3", &[]);
    let asset = asset(&arm(STACK, &channels));
    assert_joint(&asset, 0.5, "Tip", [2.5, 0., 0.5]);
    assert_joint(&asset, 1.5, "Tip", [5.5, 0., 1.]);
}

#[test]
fn an_angle_goes_the_whole_way_between_its_keys() {
    let asset = driven("r.ANGLE", "0 1", "0 720", &[]);
    for time in [0.11, 0.25, 0.5, 0.87] {
        assert_joint(&asset, time.into(), "Tip", on_circle(720.0 * time));
    }
}

#[test]
fn an_angle_that_wraps_between_baked_frames_does_not_spin() {
    let asset = driven("r.ANGLE", "0 0.033333 0.066667", "178 179 -179", &[]);
    assert_joint(&asset, 0.05, "Tip", on_circle(180.0));
}

#[test]
fn a_matrix_turns_between_its_keys_without_shrinking() {
    let keys = moved(0., 0., 0.) + "0 -1 0 0 1 0 0 0 0 0 1 2 0 0 0 1";
    let channel = channel("a", "Arm.L/transform", "0 1", &keys, &[("INTERPOLATION", "BEZIER")]);
    let matrix = format!(r#"<matrix sid="transform">{}</matrix>"#, moved(9., 9., 9.));
    for stack in [&matrix, STACK] {
        assert_joint(&asset(&arm(stack, &channel)), 0.5, "Tip", [0.7072, 0.7072, 1.]);
    }
}

#[test]
fn a_matrix_cell_is_named_by_column_and_row() {
    let matrix = format!(r#"<matrix sid="m">{}</matrix>"#, moved(0., 0., 3.));
    let asset = asset(&arm(&matrix, &channel("a", "Arm.L/m(3)(1)", "0 1", "0 2", &[])));
    assert_joint(&asset, 0.5, "Tip", [1., 1., 3.]);
}

#[test]
fn steps_hold_until_their_exact_time() {
    let asset =
        driven("t.Y", "0 0.512 1 2", "0 1 2 4", &[("INTERPOLATION", "STEP STEP LINEAR STEP")]);
    for (time, y) in [(0.511, 0.), (0.513, 1.), (0.999, 1.), (1.0, 2.), (1.5, 3.)] {
        assert_joint(&asset, time, "Arm.L", [0., y, 0.]);
    }
}

#[test]
fn bezier_tangents_are_control_points() {
    // At parameter 1/2 a curve is at (P0 + 3 C0 + 3 C1 + P1) / 8.
    assert_joint(&cubic("BEZIER", ["0 0 2 1", "1.6 0 2 1"]), 1.6, "Arm.L", [0., 0.5, 0.]);
    assert_joint(&cubic("BEZIER", ["0 1", "1 1"]), 1.0, "Arm.L", [0., 0.875, 0.]);
}

#[test]
fn hermite_tangents_are_derivatives_over_the_segment() {
    // At parameter 1/2 a curve is at (P0 + P1) / 2 + (T0 - T1) / 8.
    assert_joint(&cubic("HERMITE", ["0 -1", "3 0"]), 1.0, "Arm.L", [0., 1., 0.]);
    assert_joint(&cubic("HERMITE", ["0 0 1 -1", "3 3 0 0"]), 1.25, "Arm.L", [0., 1., 0.]);
}

#[test]
fn a_scale_through_zero_keeps_its_rotation() {
    let stack = STACK.replace("0 0 1 0", "0 0 1 90");
    let asset = asset(&arm(&stack, &channel("a", "Arm.L/s", "0 1 2", "1 1 1 0 0 0 -1 1 1", &[])));
    assert_joint(&asset, 0.5, "Tip", [0., 0.5, 0.]);
    assert_joint(&asset, 1.5, "Tip", [0., -0.5, 0.]);
}

#[test]
fn without_clips_time_starts_at_the_files_zero() {
    let asset = driven("t.Y", "1 2", "1 3", &[]);
    assert_eq!(asset.clips()[0].duration(), 2.0);
    assert_joint(&asset, 0.5, "Arm.L", [0., 1., 0.]);
    assert_joint(&asset, 1.5, "Arm.L", [0., 2., 0.]);
}

#[test]
fn a_clip_shows_its_own_animations_from_its_start_to_its_end() {
    let libraries = channel("a", "Arm.L/t.Y", "0 4", "0 4", &[])
        + &channel("b", "Arm.L/t.X", "0 3", "0 3", &[])
        + &channel("c", "Arm.L/t.Z", "0 3", "0 3", &[])
        + r##"<library_animation_clips>
<animation_clip name="Rise" start="1" end="3"><instance_animation url="#a"/></animation_clip>
<animation_clip id="Slide"><instance_animation url="#b"/></animation_clip>
</library_animation_clips>"##;
    let asset = warned(&arm(STACK, &libraries), &["Arm.L/t.Z", "in no clip"]);
    let clips: Vec<_> = asset.clips().iter().map(|clip| (clip.name(), clip.duration())).collect();
    assert_eq!(clips, [("Rise", 2.0), ("Slide", 3.0)]);
    assert_joint(&asset, 0.0, "Arm.L", [0., 1., 0.]);
    assert_joint(&asset, 2.0, "Arm.L", [0., 3., 0.]);
}

#[test]
fn motion_that_is_left_out_is_reported() {
    let channels = channel("a", "Lamp/color.R", "0 1", "0 1", &[])
        + &channel("b", "Arm.L/t.X", "-1 1", "0 1", &[("INTERPOLATION", "CARDINAL")])
        + &channel("c", "Arm.L/t.X", "0 1", "0 1", &[]);
    warned(
        &arm(STACK, &channels),
        &["Lamp/color.R", "before time 0", "CARDINAL", "an earlier one"],
    );
}

#[test]
fn accessors_part_the_times_values_and_ways_of_shared_arrays() {
    let view = |id: &str, array: &str, offset: u8, name: &str, own: &str| {
        format!(
            r##"<source id="{id}">{own}<technique_common>
<accessor source="#{array}" count="3" stride="2" offset="{offset}"><param name="{name}"/></accessor>
</technique_common></source>"##
        )
    };
    let numbers = r#"<float_array id="n" count="6">0 5 1 6 2 8</float_array>"#;
    let names = r#"<Name_array id="w" count="6">STEP LINEAR LINEAR STEP STEP STEP</Name_array>"#;
    let sources = view("in", "n", 0, "TIME", numbers)
        + &view("out", "n", 1, "Y", "")
        + &view("way", "w", 1, "INTERPOLATION", names);
    let inputs =
        input("INPUT", "in", 0) + &input("OUTPUT", "out", 0) + &input("INTERPOLATION", "way", 0);
    let library = format!(
        r##"<library_animations><animation>{sources}<sampler id="s">{inputs}</sampler>
<channel source="#s" target="Arm.L/t.Y"/></animation></library_animations>"##
    );
    let asset = asset(&arm(STACK, &library));
    assert_joint(&asset, 0.5, "Arm.L", [0., 5.5, 0.]);
    assert_joint(&asset, 1.5, "Arm.L", [0., 6., 0.]);
}

#[test]
fn a_target_starts_at_a_node_or_the_scene_and_finds_sids_level_by_level() {
    let hand = |name: &str| format!(r#"<node name="{name}" sid="Hand">{STACK}</node>"#);
    let nodes = node("Rig", &(node("Arm", &hand("Deep")) + &hand("High")));
    for (path, moves, stays) in [
        ("Rig/Hand", "High", "Deep"),
        ("Scene/Hand", "High", "Deep"),
        ("Scene/Arm/Hand", "Deep", "High"),
    ] {
        let asset = asset(&file(&channel("a", &format!("{path}/t.Y"), "0 1", "0 1", &[]), &nodes));
        assert_joint(&asset, 1.0, moves, [0., 1., 0.]);
        assert_joint(&asset, 1.0, stays, [0., 0., 0.]);
    }
}

#[test]
fn a_translation_in_the_last_column_shows_that_rows_come_first() {
    let matrix = format!(r#"<matrix sid="m">{}</matrix>"#, moved(0., 0., 0.));
    // A quarter turn about Z, and 2 along Y.
    let cells = [(0, 0, 0), (0, 1, -1), (1, 0, 1), (1, 1, 0), (1, 3, 2), (3, 1, 0)];
    for swapped in [false, true] {
        let channels = cells.map(|(row, column, value)| {
            let [a, b] = if swapped { [column, row] } else { [row, column] };
            channel(
                &format!("a{a}{b}"),
                &format!("Arm.L/m({a})({b})"),
                "1",
                &value.to_string(),
                &[],
            )
        });
        assert_joint(&asset(&arm(&matrix, &channels.concat())), 1.0, "Tip", [0., 3., 0.]);
    }
}

/// A clip from -3 s to 5 s, of a channel on `t.Y` that has this behaviour on both sides.
fn beyond(behaviour: &str, times: &str, values: &str, more: &[(&str, &str)]) -> String {
    let sampler = format!(r#"<sampler pre_behavior="{behaviour}" post_behavior="{behaviour}""#);
    let clip = r##"<library_animation_clips><animation_clip start="-3" end="5">
<instance_animation url="#a"/></animation_clip></library_animation_clips>"##;
    arm(
        STACK,
        &(channel("a", "Arm.L/t.Y", times, values, more).replace("<sampler", &sampler) + clip),
    )
}

/// `heights` holds pairs of a time in the file and the value then.
#[track_caller]
fn assert_heights(text: &str, heights: &[(f64, f32)]) {
    let asset = asset(text);
    for &(time, height) in heights {
        assert_joint(&asset, time + 3.0, "Arm.L", [0., height, 0.]);
    }
}

#[test]
fn a_curve_goes_on_beyond_its_keys_as_its_sampler_says() {
    for (behaviour, [before, after, later]) in [
        ("CONSTANT", [0., 1.5, 1.5]),
        ("GRADIENT", [-0.5, 1.75, 2.75]),
        ("CYCLE", [1.25, 0.5, 0.5]),
        ("CYCLE_RELATIVE", [-0.25, 2., 3.5]),
        ("OSCILLATE", [0.5, 1.25, 0.5]),
    ] {
        let heights = [(-0.5, before), (0.5, 0.5), (2.5, after), (4.5, later)];
        assert_heights(&beyond(behaviour, "0 1 2", "0 1 1.5", &[]), &heights);
    }
}

#[test]
fn steps_and_tangents_repeat_and_run_backwards() {
    let steps = beyond("OSCILLATE", "0 1 2", "0 1 2", &[("INTERPOLATION", "STEP")]);
    assert_heights(&steps, &[(-1.5, 1.), (-0.5, 0.), (2.5, 1.), (3.5, 0.)]);
    // These control points make the curve (t / 2)³.
    let cubic = [("INTERPOLATION", "BEZIER"), ("IN_TANGENT", "0 0"), ("OUT_TANGENT", "0 1")];
    let text = |behaviour| beyond(behaviour, "0 2", "0 1", &cubic);
    assert_heights(&text("OSCILLATE"), &[(-1.0, 0.125), (2.4, 0.512)]);
    assert_heights(&text("CYCLE_RELATIVE"), &[(-1.0, -0.875), (3.0, 1.125)]);
    assert_heights(&text("GRADIENT"), &[(-1.0, -0.5), (1.0, 0.125), (3.0, 1.5)]);

    let maya = "<technique><pre_infinity>CYCLE</pre_infinity><post_infinity>LINEAR</post_infinity>
</technique></source>";
    let text = text("").replace(r#" pre_behavior="" post_behavior="""#, "");
    assert_heights(&text.replacen("</source>", maya, 1), &[(-1.0, 0.125), (3.0, 2.5)]);
}

#[test]
fn a_cycle_of_no_length_holds_and_one_of_nearly_none_is_refused() {
    assert_heights(&beyond("CYCLE", "1", "2", &[]), &[(4.0, 2.)]);
    for times in ["0 1e-9", "0 1e-320"] {
        let error = read(beyond("CYCLE", times, "0 1", &[]).as_bytes(), &[]).unwrap_err();
        assert!(error.to_string().contains("too much"), "{error}");
    }
}

#[test]
fn a_turning_matrix_is_not_stretched_beyond_its_keys() {
    let keys = moved(0., 0., 0.) + "0 -1 0 0 1 0 0 0 0 0 1 0 0 0 0 1";
    let longer = channel("b", "Tip/transform", "0 3", &moved(1., 0., 0.).repeat(2), &[]);
    for behaviour in ["GRADIENT", "CYCLE_RELATIVE"] {
        let sampler = format!(r#"<sampler post_behavior="{behaviour}""#);
        let turn = channel("a", "Arm.L/transform", "0 1", &keys, &[]).replace("<sampler", &sampler);
        let asset = warned(&arm(STACK, &(turn + &longer)), &["holds its ends"]);
        assert_joint(&asset, 3.0, "Tip", [0., 1., 0.]);
    }
}
