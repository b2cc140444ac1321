//! Joints that stand still are left out of the work, and small ones on request. Neither may show otherwise.

use proptest::prelude::*;
use sinew::clip::Level;
use sinew::curve::Channel;
use sinew::glam::Vec3;
use sinew::math::Mat3x4;
use sinew::player::{Detail, Socket};
use sinew::pose::{ModelPose, Pose};
use sinew::skin::{PaletteBuffer, Skin};
use sinew::{Asset, Buffers, Clip, Frame, Play, Player, Skeleton, Skinning, Transform};

use crate::crowd::with_odd_skin;
use crate::fixtures::*;
use crate::random::Random;

/// Holds a frame to what the single steps make of a pose, with every joint computed.
#[track_caller]
fn assert_shows(frame: &Frame<'_>, asset: &Asset, pose: &Pose, tolerance: f32) {
    let mut model = ModelPose::new(asset.skeleton());
    let mut palette = PaletteBuffer::new(asset.skin(), Skinning::Linear);
    pose.to_model(&mut model).and_then(|()| asset.skin().to_palette(&model, &mut palette)).unwrap();
    let assert_alike = |found: Mat3x4, wanted: Mat3x4| {
        assert!(found.abs_diff_eq(&wanted, tolerance), "{found:?}\n{wanted:?}")
    };
    let grip = Transform::from_translation(Vec3::ONE * 0.1);
    let mut copy = Pose::new(asset.skeleton());
    frame.copy_pose(&mut copy).unwrap();
    for joint in asset.skeleton().joints() {
        assert_alike(frame.joint(joint), model.joint(joint));
        assert_alike(
            frame.socket(&Socket::new(joint, grip)),
            model.joint(joint) * grip.to_matrix(),
        );
        assert_alike(frame.joint_in_parent(joint).to_matrix(), pose.joint(joint).to_matrix());
        assert_alike(copy.joint(joint).to_matrix(), pose.joint(joint).to_matrix());
    }
    (0..asset.skin().len()).for_each(|bone| {
        assert_alike(frame.palette().matrix(bone), palette.palette().matrix(bone))
    });
}

fn sampled(clip: &Clip, seconds: f32) -> Pose {
    let mut pose = Pose::new(clip.skeleton());
    clip.sample(seconds, &mut pose).unwrap();
    pose
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_frame_shows_what_the_single_steps_give(seed: u64, joints in 1_usize..60, scaled: bool, far: bool) {
        let random = &mut Random(seed);
        let asset = with_odd_skin(&random.asset_with_still_joints(joints, scaled), random);
        let skeleton = asset.skeleton();
        let small = sinew::pose::Mask::none(skeleton).with_subtree(skeleton.joint_at(joints / 3).unwrap(), 1.0).unwrap();
        let mut buffers = Buffers::new(&asset, Skinning::Linear);
        let foreign = random.clip("Foreign", skeleton, scaled, true);
        let clips: Vec<_> = asset.clips().iter().chain([&foreign]).collect();
        for _ in 0..8 {
            let [first, second] = [(); 2].map(|()| clips[random.below(4)]);
            let mut player = Player::new(&asset);
            player.set_detail(if far { Detail::FULL.without_small_joints() } else { Detail::FULL });
            player.play(first, Play::once()).and_then(|()| player.update(0.25)).unwrap();
            let mut wanted = sampled(first, 0.25);
            if random.below(2) == 0 {
                player.play(second, Play::once().fade(1.0)).and_then(|()| player.update(0.25)).unwrap();
                wanted = sampled(first, 0.5);
                wanted.blend(&sampled(second, 0.25), 0.25, None).unwrap();
            }
            for joint in skeleton.joints().filter(|&joint| far && small.weight(joint) > 0.0) {
                wanted.set_joint(joint, skeleton.rest(joint));
            }
            if random.below(3) == 0 {
                let joint = skeleton.joint_at(random.below(joints)).unwrap();
                player.override_rotation(joint, rz(40.0)).unwrap();
                wanted.set_rotation(joint, rz(40.0));
            }
            assert_shows(&player.evaluate(&mut buffers), &asset, &wanted, 2e-5);
        }
    }

    #[test]
    fn level_1_carries_its_still_joints(seed: u64, joints in 1_usize..40, listed: bool) {
        let asset = Random(seed).asset_with_still_joints(joints, false);
        let baked = asset.with_added_level(Level::ModelSpace, Skinning::Linear).unwrap();
        let mut player = Player::new(if listed { &baked } else { &asset });
        player.set_detail(Detail::FULL.level(Level::ModelSpace));
        player.play(&baked.clips()[2], Play::once().start_at(0.5)).unwrap();
        let mut buffers = Buffers::new(&asset, Skinning::Linear);
        assert_shows(&player.evaluate(&mut buffers), &asset, &sampled(&asset.clips()[2], 0.5), 5e-4);
    }
}

#[test]
fn fingers_are_small_by_their_size_but_a_hand_a_socket_and_a_flying_ball_are_not() {
    let mut builder = Skeleton::builder();
    let mut add =
        |name, parent, y| builder.add(name, parent, Transform::from_translation(Vec3::Y * y));
    let root = add("Root", None, 0.0);
    let hand = add("Hand", Some(root), 1.6);
    let finger = add("Finger", Some(hand), 0.1);
    let tip = add("Tip", Some(finger), 0.05);
    let ball = add("Ball", Some(root), 0.5);
    let socket = add("Socket", Some(hand), 0.02);
    // It does not make the hand look smaller.
    builder.add("Tail", Some(root), Transform::from_translation(Vec3::Z * -30.0));
    let skeleton = builder.build().unwrap();
    let turn = Channel::linear([(0.0, rz(0.0)), (1.0, rz(60.0))]).unwrap();
    let clip = skeleton
        .joints()
        .fold(Clip::builder("Curl", &skeleton), |clip, joint| clip.rotation(joint, turn.clone()));
    let bones =
        Skin::at_rest(&skeleton).bones().filter(|bone| bone.joint != socket).collect::<Vec<_>>();
    let asset = Asset::builder(&skeleton)
        .skin(Skin::new(&skeleton, bones).unwrap())
        .clip(clip.build().unwrap())
        .build()
        .unwrap();
    let mut player = Player::new(&asset);
    player.set_detail(Detail::FULL.without_small_joints());
    player.play("Curl", Play::once()).and_then(|()| player.update(1.0)).unwrap();
    let degrees =
        |joint: sinew::JointId| degrees_z(pose_of(&player)[joint.index()].rotation).round();
    assert_eq!(
        [root, hand, ball, socket, finger, tip].map(degrees),
        [60.0, 60.0, 60.0, 60.0, 0.0, 0.0]
    );
    let mut buffers = Buffers::new(&asset, Skinning::Linear);
    let palette = player.evaluate(&mut buffers).palette();
    assert_eq!(palette.matrix(tip.index()), palette.matrix(hand.index()));
}

#[test]
fn solvers_and_feet_give_the_same_whether_or_not_every_joint_is_kept_up_to_date() {
    let random = &mut Random(11);
    let asset = random.asset_with_still_joints(50, false);
    let mut player = Player::new(&asset);
    let (solvers, feet) = crate::random::rig_for_ik(&mut player);
    player.add_stage(feet).and_then(|_| player.play("C", Play::looping())).unwrap();
    let mut buffers = [(); 2].map(|()| Buffers::new(&asset, Skinning::Linear));
    for _ in 0..10 {
        random.aim(&mut player, &solvers);
        player.update(0.07).unwrap();
        let [few, all] = &mut buffers;
        let few = player.evaluate_on(few, crate::random::ramp).unwrap();
        // A closure may read any joint.
        assert_eq!(few.palette(), player.evaluate_with(all, |_| Ok(())).unwrap().palette());
    }
}
