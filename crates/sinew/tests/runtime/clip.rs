use proptest::prelude::*;
use sinew::clip::Ending;
use sinew::curve::{Animation, Channel, Handle, Key};
use sinew::glam::{Mat4, Quat, Vec3};
use sinew::pose::{ModelPose, Pose};
use sinew::{Clip, Play, Time, Transform};

use crate::fixtures::*;
use crate::random::Random;

fn at(clip: &Clip, seconds: f64) -> Vec<Transform> {
    let mut pose = Pose::new(clip.skeleton());
    clip.sample(seconds, &mut pose).unwrap();
    clip.skeleton().joints().map(|joint| pose.joint(joint)).collect()
}

#[test]
fn closed_and_wrapping_frames_make_the_same_loop() {
    let (skeleton, [joint]) = chain();
    let frames = [0.0, 1.0, 2.0, 1.0, 0.0].map(|x| Transform::from_translation(Vec3::X * x));
    for (frames, ending) in [(&frames[..], Ending::Closed), (&frames[..4], Ending::Wrapping)] {
        let clip =
            Clip::builder("Loop", &skeleton).frames(joint, frames, 4.0, ending).build().unwrap();
        assert_eq!(clip.end(), Time::SECOND);
        let mut player = player_of([clip]);
        player.play("Loop", Play::looping()).unwrap();
        for step in [0.875, 1.0] {
            player.update(step).unwrap();
            assert_close(x_of(&player), 0.5, 1e-4);
        }
    }
}

#[test]
fn a_step_keeps_its_exact_time_between_frames() {
    let (skeleton, [joint]) = chain();
    let jump =
        Channel::new([Key::new(0.0, Vec3::ZERO).step(), Key::new(0.123, Vec3::X).step()]).unwrap();
    let clip = Clip::builder("Jump", &skeleton)
        .translation(joint, jump)
        .frame_rate(30.0)
        .duration(1.0)
        .build()
        .unwrap();
    for clip in [clip.bake_model_space().unwrap(), clip] {
        let mut player = player_of([clip]);
        player.play("Jump", Play::once()).unwrap();
        player.update(0.1229).unwrap();
        assert_eq!(x_of(&player), 0.0);
        player.update(0.0001).unwrap();
        assert_eq!(x_of(&player), 1.0);
    }
}

#[test]
fn the_frame_rate_comes_from_the_keys_and_a_short_last_interval_is_kept() {
    let (skeleton, [joint]) = chain();
    for rate in [24.0, 25.0, 60.0, 72.0, 120.0] {
        let keys = (0..20).map(|frame| f64::from(frame) / rate).chain([19.4 / rate]);
        let path = Channel::linear(keys.map(|time| (time, Vec3::X * time as f32))).unwrap();
        let clip = Clip::builder("Path", &skeleton).translation(joint, path).build().unwrap();
        assert_eq!((clip.frame_rate(), clip.frame_count()), (rate as f32, 21));
        assert_close(at(&clip, 19.2 / rate)[0].translation.x, (19.2 / rate) as f32, 1e-4);
    }
}

#[test]
fn the_frame_rate_rises_until_a_quick_curve_is_followed() {
    let (skeleton, [joint, _]) = chain();
    let flick = Channel::new(
        [(0.0, 0.0), (0.1, 0.5), (0.2, 0.0)].map(|(time, x)| Key::new(time, Vec3::X * x).smooth()),
    )
    .unwrap();
    let clip = Clip::builder("Flick", &skeleton).translation(joint, flick.clone()).build().unwrap();
    assert!(clip.frame_rate() > 30.0 && clip.accuracy().holds());
    for time in (0..200).map(|step| f64::from(step) / 1000.0) {
        assert_near(at(&clip, time)[0].translation, flick.sample(time), 1e-3);
    }
}

#[test]
fn a_tolerance_out_of_reach_is_reported() {
    let (skeleton, [joint, _]) = chain();
    let far = Channel::linear([(0.0, Vec3::ZERO), (7.0, Vec3::splat(1e5))]).unwrap();
    let accuracy =
        Clip::builder("Far", &skeleton).translation(joint, far).build().unwrap().accuracy();
    assert!(!accuracy.holds() && accuracy.at_frames > 1e-4, "{accuracy:?}");
}

#[test]
fn a_single_pose_is_a_clip() {
    let (skeleton, [joint]) = chain();
    let still = Channel::linear([(0.0, rz(30.0))]).unwrap();
    let clip = Clip::builder("Pose", &skeleton).rotation(joint, still).build().unwrap();
    assert_eq!((clip.duration(), clip.frame_count()), (0.0, 1));
    let mut player = player_of([clip]);
    player.play("Pose", Play::looping()).unwrap();
    player.update(5.0).unwrap();
    assert_close(degrees_z(pose_of(&player)[0].rotation), 30.0, 1e-4);
}

#[test]
fn bad_settings_are_refused() {
    let (skeleton, _) = chain::<1>();
    let builder = || Clip::builder("Bad", &skeleton);
    assert_refused(builder().duration(-1.0).build(), "a clip's length");
    assert_refused(builder().frame_rate(0.0).build(), "a frame rate");
    assert_refused(builder().tolerance(f32::NAN).build(), "tolerance");
    assert_refused(
        builder().duration(80_000.0).frame_rate(1000.0).build(),
        "frames are more than the limit",
    );
    assert_refused(builder().marker("late", 2.0).build(), "outside the clip");
    let foreign = chain::<3>().1[2];
    assert_refused(
        builder().scale(foreign, Channel::linear([(0.0, Vec3::ONE)]).unwrap()).build(),
        "another skeleton",
    );
}

#[test]
fn an_animation_builds_into_a_clip_by_its_channels_names() {
    let (skeleton, _) = chain::<3>();
    let far = Mat4::from_rotation_translation(rz(120.0), Vec3::X * 3.0);
    let animation = Animation::new("Wave")
        .with("J0.rotation", Channel::linear([(0.0, rz(0.0)), (2.0, rz(90.0))]).unwrap())
        .with("J1", Channel::linear([(0.0, Mat4::from_translation(Vec3::X)), (2.0, far)]).unwrap())
        .with("glow", Channel::linear([(0.0, 0.0), (2.0, 4.0)]).unwrap());
    let clip = Clip::from_animation(&animation, &skeleton).unwrap();
    let pose = at(&clip, 1.0);
    assert_close(degrees_z(pose[0].rotation), 45.0, 0.01);
    assert_close(degrees_z(pose[1].rotation), 60.0, 0.01);
    assert_near(pose[1].translation, Vec3::X * 2.0, 1e-4);
    assert_eq!(
        (pose[2].translation, clip.curve("glow").unwrap().channel().sample(1.0)),
        (Vec3::X, 2.0)
    );

    let vector = || Channel::linear([(0.0, Vec3::X)]).unwrap();
    let build =
        |name: &str| Clip::from_animation(&Animation::new("Bad").with(name, vector()), &skeleton);
    assert_refused(build("J9.scale"), "no joint named \"J9\"");
    assert_refused(build("J1.rotation"), "holds Vec3, not Quat");
    assert_refused(build("J1"), "name it \"J1.translation\"");
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn the_tolerance_holds_at_every_frame_in_any_order(seed: u64, joints in 1_usize..60, tolerance in 2e-5_f32..1e-3) {
        let random = &mut Random(seed);
        let skeleton = random.skeleton(joints, false);
        let channels: Vec<_> = skeleton.joints().map(|_| random.channel(1.0, true, Random::rotation)).collect();
        let builder = Clip::builder("Any", &skeleton).tolerance(tolerance).model_size(2.0);
        let clip = skeleton.joints().zip(&channels).fold(builder, |clip, (joint, keys)| clip.rotation(joint, keys.clone())).build().unwrap();
        let mut times: Vec<_> = clip.frame_times().collect();
        let (mut exact, mut pose) = (Pose::new(&skeleton), Pose::new(&skeleton));
        let (mut wanted, mut found) = (ModelPose::new(&skeleton), ModelPose::new(&skeleton));
        while !times.is_empty() {
            let time = times.swap_remove(random.below(times.len()));
            skeleton.joints().zip(&channels).for_each(|(joint, keys)| exact.set_rotation(joint, keys.sample_at(time)));
            // What the pose held before must not show.
            pose.set_joint(skeleton.joint_at(random.below(joints)).unwrap(), Transform::from_scale(Vec3::ZERO));
            clip.sample_at(time, &mut pose).unwrap();
            exact.to_model(&mut wanted).and_then(|()| pose.to_model(&mut found)).unwrap();
            for (joint, axis) in skeleton.joints().flat_map(|joint| Vec3::AXES.map(|axis| (joint, axis * 0.03))) {
                assert_near(found.joint(joint).transform_point(axis), wanted.joint(joint).transform_point(axis), tolerance);
            }
        }
    }
}

#[test]
fn a_float_named_like_a_part_is_a_curve_unless_it_names_a_joint() {
    let (skeleton, _) = chain::<1>();
    let build = |name: &str| {
        let float = Channel::linear([(0.0, 1.0_f32)]).unwrap();
        Clip::from_animation(&Animation::new("Glow").with(name, float), &skeleton)
    };
    assert_eq!(build("glow.scale").unwrap().curves()[0].name(), "glow.scale");
    assert_refused(build("J0.scale"), "holds f32, not Vec3");
}

#[test]
fn a_loop_of_matrices_with_handles_goes_on_round_to_its_first_key() {
    let (skeleton, _) = chain::<1>();
    let at_time = |seconds: f64| Mat4::from_quat(rz(120.0 * seconds as f32));
    let keys = [0.0, 1.0, 2.0].map(|time| {
        let [left, right] = [time - 0.3, time + 0.3].map(|time| Handle::new(time, at_time(time)));
        Key::new(time, at_time(time)).bezier(left, right)
    });
    let spin = Channel::new(keys).and_then(|spin| spin.looping(3.0)).unwrap();
    let clip = Clip::from_animation(&Animation::new("Spin").with("J0", spin), &skeleton).unwrap();
    assert_close(degrees_z(at(&clip, 2.5)[0].rotation), -60.0, 0.1);
}

#[test]
fn steps_that_are_only_an_exporters_rounding_are_a_constant() {
    let (skeleton, [joint]) = chain::<1>();
    let size = |jump: f32| {
        let keys = (0..100)
            .map(|key| Key::new(f64::from(key) / 30.0, Vec3::ONE + jump * (key % 2) as f32).step());
        Clip::builder("", &skeleton)
            .scale(joint, Channel::new(keys).unwrap())
            .build()
            .unwrap()
            .size_in_bytes()
    };
    assert_eq!(size(1e-6), size(0.0));
    assert!(size(1e-3) > size(0.0));
}

#[test]
fn a_long_clip_takes_fewer_bits_for_a_looser_tolerance_and_holds_it() {
    let (skeleton, joints) = chain::<3>();
    let turn = |joint: usize, frame: usize| {
        rz((frame as f32 * 0.1 + joint as f32).sin() * 40.0)
            * rx((frame as f32 * 0.07).cos() * 30.0)
    };
    let sizes = [1e-5, 1e-4, 1e-3].map(|tolerance| {
        let mut clip = Clip::builder("", &skeleton).tolerance(tolerance).frame_rate(30.0);
        for joint in joints {
            let keys = (0..1000).map(|frame| (frame as f64 / 30.0, turn(joint.index(), frame)));
            clip = clip.rotation(joint, Channel::linear(keys).unwrap());
        }
        let bytes = sinew::Asset::builder(&skeleton)
            .clip(clip.build().unwrap())
            .build()
            .unwrap()
            .to_bytes()
            .unwrap();
        let clip = sinew::Asset::from_bytes(&bytes).unwrap().clips()[0].clone();
        let mut pose = Pose::new(&skeleton);
        for frame in 0..1000 {
            clip.sample(frame as f64 / 30.0, &mut pose).unwrap();
            let tip = |turns: [Quat; 3]| {
                turns[0] * (Vec3::X + turns[1] * (Vec3::X + turns[2] * Vec3::Y * 0.03))
            };
            assert_near(
                tip(joints.map(|joint| pose.joint(joint).rotation)),
                tip([0, 1, 2].map(|joint| turn(joint, frame))),
                tolerance,
            );
        }
        clip.size_in_bytes()
    });
    assert!(sizes[2] < sizes[1] && sizes[1] < sizes[0] && sizes[1] < 1000 * 3 * 4 * 2, "{sizes:?}");
}
