use sinew::curve::Channel;
use sinew::glam::Vec3;
use sinew::machine::{BlendSpace, Definition, FloatId, Layer, LayerId, Machine, Plays, State};
use sinew::player::EventKind;
use sinew::{Asset, Clip, Controller, Transform};

use crate::fixtures::*;

/// A clip that travels `metres` in `seconds`, as root motion, with markers at shares of its length.
fn gait(name: &str, seconds: f64, metres: f32, markers: &[(&str, f64)]) -> Clip {
    let (skeleton, [root]) = chain();
    let path = Channel::linear([(0.0, Vec3::ZERO), (seconds, Vec3::X * metres)]).unwrap();
    let clip = Clip::builder(name, &skeleton).translation(root, path).root_motion(root);
    markers
        .iter()
        .fold(clip, |clip, &(marker, share)| clip.marker(marker, share * seconds))
        .build()
        .unwrap()
}

fn blending(
    clips: Vec<Clip>,
    space: impl FnOnce(FloatId, FloatId) -> BlendSpace,
) -> sinew::Result<(Controller, [FloatId; 2])> {
    let mut definition = Definition::new("Test");
    let (floats, layer) =
        (["x", "y"].map(|name| definition.float(name, 0.0)), definition.layer(Layer::new("Main")));
    definition.state(layer, State::space("Move", space(floats[0], floats[1])));
    let asset = Asset::builder(clips[0].skeleton()).set_clips(clips).build()?;
    Ok((Controller::new(&asset, &Machine::new(definition)?)?, floats))
}

fn walk_and_run(
    walk: &[(&str, f64)],
    run: &[(&str, f64)],
    sync: &[&str],
) -> sinew::Result<(Controller, FloatId)> {
    let clips = vec![gait("Walk", 1.0, 1.0, walk), gait("Run", 0.5, 2.0, run)];
    let space =
        |x, _| BlendSpace::line(x).at(0.0, "Walk").at(1.0, "Run").synced_by(sync.iter().copied());
    blending(clips, space).map(|(controller, [x, _])| (controller, x))
}

fn mix(controller: &Controller) -> Vec<(&str, f32, f32)> {
    controller
        .player()
        .layer(LayerId::BASE)
        .mix()
        .map(|(clip, time, weight)| (clip.name(), time, weight))
        .collect()
}

#[test]
fn sweeping_the_weight_over_one_cycle_is_one_footstep() {
    for (sync, steps) in [(&["step"][..], 7), (&["step"], 100), (&[], 33)] {
        let (mut controller, x) = walk_and_run(&[("step", 0.5)], &[("step", 0.5)], sync).unwrap();
        let mut heard = Vec::new();
        for step in 0..steps {
            let weight = (step as f32 + 0.5) / steps as f32;
            controller
                .set_float(x, weight)
                .and_then(|()| controller.update((1.0 - weight / 2.0) / steps as f32))
                .unwrap();
            let markers = controller
                .player()
                .events()
                .iter()
                .filter(|event| event.kind() == EventKind::Marker("step"));
            heard.extend(markers.map(|event| event.weight()));
        }
        assert_eq!(heard, [1.0]);
    }
}

#[test]
fn clips_that_start_on_different_feet_land_together() {
    let (walk, run) = ([("left", 0.0), ("right", 0.5)], [("right", 0.1), ("left", 0.7)]);
    let (mut controller, x) = walk_and_run(&walk, &run, &["left", "right"]).unwrap();
    controller.set_float(x, 0.5).unwrap();
    // A cycle takes 0.75 s, and the first clip keeps its time.
    for (step, walk, run) in
        [(0.1875, 0.25, 0.45), (0.1875, 0.5, 0.05), (0.1875, 0.75, 0.2), (0.375, 0.25, 0.45)]
    {
        controller.update(step).unwrap();
        let mix = mix(&controller);
        assert_close(mix[0].1, walk, 1e-6);
        assert_close(mix[1].1, run, 1e-6);
    }
}

#[test]
fn feet_alternate_however_the_weight_jumps_about() {
    let (walk, run) = ([("left", 0.0), ("right", 0.5)], [("right", 0.1), ("left", 0.7)]);
    let (mut controller, x) = walk_and_run(&walk, &run, &["left", "right"]).unwrap();
    let (mut random, mut heard) = (crate::random::Random(1), Vec::new());
    for _ in 0..500 {
        controller
            .set_float(x, random.below(3) as f32 / 2.0)
            .and_then(|()| controller.update(0.125))
            .unwrap();
        heard.extend(controller.events().iter().filter_map(|event| match event.kind() {
            EventKind::Marker(name) => Some(name == "left"),
            _ => None,
        }));
    }
    assert!(heard.len() > 100 && heard.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_blend_travels_the_blended_stride_in_the_blended_time() {
    let (mut controller, x) = walk_and_run(&[("step", 0.2)], &[("step", 0.9)], &["step"]).unwrap();
    let mut character = Transform::IDENTITY;
    controller.set_float(x, 0.5).and_then(|()| controller.update(3.0)).unwrap();
    controller.root_motion().apply(&mut character);
    assert_near(character.translation, Vec3::X * 4.0 * 1.5, 1e-3);
}

#[test]
fn weights_are_linear_on_a_line_and_whole_at_each_point_of_a_plane() {
    let clips = || ["A", "B", "C"].map(|name| gait(name, 1.0, 1.0, &[])).to_vec();
    let weights_at = |(mut controller, [x, y]): (Controller, [FloatId; 2]), at: [f32; 2]| {
        controller
            .set_float(x, at[0])
            .and_then(|()| controller.set_float(y, at[1]))
            .and_then(|()| controller.update(0.1))
            .unwrap();
        mix(&controller)
            .iter()
            .map(|(name, _, weight)| format!("{name} {weight}"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let line = || {
        blending(clips(), |x, _| BlendSpace::line(x).at(4.0, "A").at(0.0, "B").at(2.0, "C"))
            .unwrap()
    };
    assert_eq!(
        [-5.0, 0.5, 3.0, 9.0].map(|x| weights_at(line(), [x, 0.0])),
        ["B 1", "B 0.75, C 0.25", "A 0.5, C 0.5", "A 1"]
    );
    let plane = || {
        blending(clips(), |x, y| {
            BlendSpace::plane(x, y).at_xy(0.0, 0.0, "A").at_xy(1.0, 0.0, "B").at_xy(0.0, 1.0, "C")
        })
        .unwrap()
    };
    assert_eq!(
        [[0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(|at| weights_at(plane(), at)),
        ["C 1", "B 1", "B 0.5, C 0.5"]
    );
}

#[test]
fn missing_or_unequal_sync_markers_are_refused() {
    assert_refused(
        walk_and_run(&[("step", 0.5)], &[], &["step"]),
        "clip \"Run\" has no marker \"step\"",
    );
    assert_refused(
        walk_and_run(&[("step", 0.5)], &[("step", 0.1), ("step", 0.6)], &["step"]),
        "has 2 sync markers, but \"Walk\" has 1",
    );
}

#[test]
fn a_single_pose_slows_the_stride_and_not_the_cycle() {
    let pose = Clip::builder("Stand", &chain::<1>().0).build().unwrap();
    let space = |x, _| BlendSpace::line(x).at(1.0, "Walk").at(0.0, "Stand");
    let (mut controller, [x, _]) =
        blending(vec![gait("Walk", 1.0, 1.0, &[]), pose], space).unwrap();
    controller.set_float(x, 0.25).and_then(|()| controller.update(2.5)).unwrap();
    assert_close(controller.root_motion().translation.x, 0.625, 1e-3);
}

#[test]
fn a_space_takes_up_the_pace_of_a_float_that_was_set_during_a_one_off() {
    let (mut controller, x) = walk_and_run(&[], &[], &[]).unwrap();
    controller
        .play_one_off(LayerId::BASE, "Walk", sinew::Play::looping())
        .and_then(|()| controller.update(0.1))
        .unwrap();
    controller.set_float(x, 1.0).unwrap();
    controller.end_one_off(LayerId::BASE);
    controller.update(1.0).and_then(|()| controller.update(1.0)).unwrap();
    assert_close(controller.root_motion().translation.x, 4.0, 1e-3);
}

#[test]
fn a_space_that_matches_speed_travels_at_the_speed_that_it_is_given() {
    // 1 m/s and 4 m/s.
    let clips = vec![gait("Walk", 1.0, 1.0, &[]), gait("Run", 0.5, 2.0, &[])];
    let space = |x, _| BlendSpace::line(x).at(1.0, "Walk").at(4.0, "Run").matching_speed();
    let (mut controller, [x, _]) = blending(clips, space).unwrap();
    for speed in [0.2, 1.0, 1.7, 2.5, 4.0, 7.0] {
        controller.set_float(x, speed).unwrap();
        controller.update(3.0).unwrap();
        assert_close(controller.root_motion().translation.length(), speed * 3.0, 1e-3);
    }
}

#[test]
fn at_a_stop_an_idle_keeps_its_pace_and_a_walk_alone_nearly_stands() {
    for (places, share) in
        [(&[(0.0, "Idle"), (1.0, "Walk")][..], 0.25), (&[(1.0, "Walk")], 1.0 / 16.0)]
    {
        for speed in [-0.5, 0.0, 1e-7, 1e-4] {
            let clips = vec![gait("Idle", 4.0, 0.0, &[]), gait("Walk", 1.0, 1.0, &[])];
            let space = |x, _| {
                let line = BlendSpace::line(x).matching_speed();
                places.iter().fold(line, |line, &(place, clip)| line.at(place, clip))
            };
            let (mut controller, [x, _]) = blending(clips, space).unwrap();
            controller.set_float(x, speed).unwrap();
            controller.update(1.0).unwrap();
            let player = controller.player();
            assert_close(player.time() / player.clip().unwrap().duration(), share, 1e-3);
        }
    }
}

#[test]
fn sync_markers_become_their_times_from_the_first_name_on() {
    let (skeleton, _) = chain::<1>();
    let marked = |name, left, right| {
        let clip = slide(name, &skeleton, 0.0, 1.0).with_marker("dust", 0.125).unwrap();
        clip.with_marker("left", left).unwrap().with_marker("right", right).unwrap()
    };
    let clips = [marked("Walk", 0.0, 0.5), marked("Run", 0.75, 0.25)];
    let asset = Asset::builder(&skeleton).set_clips(clips).build().unwrap();
    let synced_by = |markers: [&str; 2]| {
        let mut definition = Definition::new("Test");
        let space = BlendSpace::line(definition.float("speed", 0.0)).at(1.0, "Walk").at(2.0, "Run");
        let layer = definition.layer(Layer::new("Main"));
        definition.state(layer, State::space("Move", space.synced_by(markers)));
        Machine::new(definition).unwrap().with_sync_times(&asset)
    };

    let machine = synced_by(["left", "right"]).unwrap();
    let Plays::Space(space) = &machine.definition().layers[0].states[0].plays else { panic!() };
    assert_eq!(space.points[0].sync, [0.0, 0.5]);
    assert_eq!(space.points[1].sync, [0.75, 0.25]);
    assert!(space.sync.is_empty());
    assert_refused(synced_by(["left", "heel"]), "no marker \"heel\"");
}

#[test]
fn clips_without_positions_stand_at_their_strides_and_give_the_velocity_that_is_asked_for() {
    let cycle = |name, seconds, velocity| {
        let stride = sinew::clip::Stride { velocity, stances: Some([0.1, 0.4]) };
        gait(name, seconds, 0.0, &[]).without_root_motion().with_stride(stride).unwrap()
    };
    let clips = vec![
        cycle("On", 1.0, Vec3::Z * 1.5),
        cycle("Left", 0.5, Vec3::X * 4.0),
        cycle("Back", 0.8, Vec3::NEG_Z),
    ];
    let space = |x, y| BlendSpace::plane(x, y).at_strides(["On", "Left", "Back"]);
    let (mut controller, [x, z]) = blending(clips.clone(), space).unwrap();
    for wanted in [Vec3::Z * 1.5, Vec3::X * 3.0, Vec3::NEG_Z * 2.0] {
        controller.set_float(x, wanted.x).and(controller.set_float(z, wanted.z)).unwrap();
        controller.update(0.01).unwrap();
        assert_near(controller.stride_velocity(), wanted, 0.02);
    }
    // Half way between a walk and a run they are mixed, and a little to either side they are not.
    for (degrees, weights) in [(35.0, vec![1.0]), (45.0, vec![0.5, 0.5]), (55.0, vec![1.0])] {
        let wanted = ry(degrees) * Vec3::Z;
        controller.set_float(x, wanted.x).and(controller.set_float(z, wanted.z)).unwrap();
        controller.update(0.01).unwrap();
        assert_eq!(
            Vec::from_iter(mix(&controller).iter().map(|clip| (clip.2 * 100.0).round() / 100.0)),
            weights
        );
    }
    let unmeasured = [&clips[..2], &[gait("Back", 1.0, 0.0, &[])]].concat();
    assert_refused(blending(unmeasured, space), "give each clip its position");
}
