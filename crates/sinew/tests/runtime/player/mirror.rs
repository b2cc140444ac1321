use proptest::prelude::*;
use sinew::clip::Extraction;
use sinew::curve::Channel;
use sinew::glam::Vec3;
use sinew::player::EventKind;
use sinew::{Clip, Play, Player, Skinning};

use crate::fixtures::*;
use crate::random::{Random, TWINS};

fn playing(clip: &Clip, how: Play) -> Player {
    let mut player = player_of([clip.clone()]);
    player.play(clip, how).and_then(|()| player.update(0.5)).unwrap();
    player
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn each_joint_is_where_its_twins_reflection_is_whatever_their_axes(seed: u64) {
        let random = &mut Random(seed);
        let skeleton = random.symmetrical_skeleton();
        let clip = random.clip("A", &skeleton, false, false);
        let [plain, mirrored] =
            [Play::looping(), Play::looping().mirrored()].map(|how| points_of(&playing(&clip, how), Skinning::Linear));
        for (joint, twin) in TWINS.into_iter().enumerate() {
            assert_near(mirrored[joint], plain[twin] * Vec3::new(-1.0, 1.0, 1.0), 1e-4);
        }
    }
}

#[test]
fn root_motion_markers_ranges_and_curves_change_sides() {
    let skeleton = Random(1).symmetrical_skeleton();
    let root = skeleton.joint_at(0).unwrap();
    let path = Channel::linear([(0.0, Vec3::Y), (1.0, Vec3::new(2.0, 1.0, 4.0))]).unwrap();
    let clip = Clip::builder("Strafe", &skeleton).translation(root, path).marker("left", 0.1);
    let clip = clip.curve("Wink.L", Channel::linear([(1.0, 1.0)]).unwrap());
    let clip = clip.curve("Wink.R", Channel::linear([(1.0, 0.25)]).unwrap());
    let clip = clip.root_motion(Extraction::new(root).without_yaw()).build().unwrap();
    let player = playing(&clip.with_range("Hit.R", 0.2..0.9).unwrap(), Play::once().mirrored());
    assert_near(player.root_motion().translation, [-1.0, 0.0, 2.0], 1e-4);
    let kinds: Vec<_> = player.events().iter().map(|event| event.kind()).collect();
    assert_eq!(kinds[1..], [EventKind::Marker("right"), EventKind::RangeBegin("Hit.L")]);
    assert_eq!(player.curve(player.asset().curve("Wink.L").unwrap()), 0.25);
}

#[test]
fn a_skeleton_without_sides_is_refused() {
    let mut player = player_of([slide("A", &chain::<3>().0, 0.0, 1.0)]);
    assert_refused(player.play("A", Play::once().mirrored()), "named as left and right");
}

#[test]
fn twins_may_have_different_numbers() {
    let mut builder = sinew::Skeleton::builder();
    let at = |x| sinew::Transform::from_translation(Vec3::X * x);
    let chest = builder.add("chest_1", None, at(0.0));
    let [left, _] =
        [("arm_L_4", "hand_L_11", 1.0), ("arm_R", "hand_R_08", -1.0)].map(|(arm, hand, x)| {
            let arm = builder.add(arm, Some(chest), at(x));
            builder.add(hand, Some(arm), at(x));
            arm
        });
    let wave = turned("Wave", &builder.build().unwrap(), &[(left, rz(90.0))]);
    let points = points_of(&playing(&wave, Play::looping().mirrored()), Skinning::Linear);
    assert_near(points[2], [2.0, 0.0, 0.0], 1e-5);
    assert_near(points[4], [-1.0, 1.0, 0.0], 1e-5);
}
