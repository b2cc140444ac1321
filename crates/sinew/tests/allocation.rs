//! After set-up, a frame allocates nothing.

#[path = "runtime/avatar.rs"]
mod avatar;
#[path = "runtime/performer.rs"]
mod performer;
#[path = "runtime/random.rs"]
#[allow(dead_code, reason = "other test programs use the rest")]
mod random;

use sinew::curve::{Animation, Channel};
use sinew::player::{Animator, Layer};
use sinew::pose::{Mask, ModelPose, Pose};
use sinew::skin::{PaletteBuffer, Vertices};
use sinew::{Asset, Buffers, Play, Player, Skinning};

fn allocations(work: impl FnOnce() -> sinew::Result<()>) -> u64 {
    allocation_counter::measure(|| work().unwrap()).count_total
}

fn asset() -> Asset {
    random::Random(7).asset(40, true, true)
}

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(allocations(|| std::hint::black_box(Ok(vec![1])).map(drop)), 1);
}

#[test]
fn a_frame_with_fades_layers_events_overrides_and_skinning_allocates_nothing() {
    let asset = asset();
    let (skeleton, joint) = (asset.skeleton(), asset.skeleton().joint("J5").unwrap());
    for skinning in [Skinning::Linear, Skinning::DualQuat] {
        let mut player = Player::new(&asset);
        let mask = Mask::none(skeleton).with_subtree(joint, 1.0).unwrap();
        let upper = player.add_layer(Layer::new("Upper").mask(mask).model_space()).unwrap();
        let lean = player.add_layer(Layer::new("Lean").additive(Pose::new(skeleton))).unwrap();
        let (mut buffers, mut vertices) = (Buffers::new(&asset, skinning), Vertices::default());
        let frame = player.evaluate(&mut buffers);
        asset.meshes().iter().for_each(|mesh| frame.skin(mesh, &mut vertices).unwrap());
        let (mut player, mut buffers) = (player.clone(), buffers.clone());
        let count = allocations(|| {
            for frame in 0..300 {
                player.play(["A", "B", "C"][frame % 3], Play::looping().fade(1.0))?;
                player.layer_mut(upper).change(["A", "B"][frame / 40 % 2], Play::ping_pong())?;
                if frame % 100 == 0 {
                    player.layer_mut(lean).queue("C", Play::once())?;
                }
                player.add_rotation(joint, sinew::glam::Quat::from_rotation_x(frame as f32))?;
                player.update(1.0 / 30.0)?;
                let frame = player.evaluate(&mut buffers);
                asset.meshes().iter().try_for_each(|mesh| frame.skin(mesh, &mut vertices))?;
            }
            Ok(())
        });
        assert_eq!(count, 0, "{skinning:?}");
    }
}

#[test]
fn fades_between_levels_allocate_nothing() {
    let asset = asset();
    let clip = asset.clip("A").unwrap();
    let shader_ready = clip.bake_palettes(asset.skin(), Skinning::DualQuat).unwrap();
    let levels = [clip.bake_model_space().unwrap(), shader_ready, clip];
    let (mut player, mut buffers) = (Player::new(&asset), Buffers::new(&asset, Skinning::DualQuat));
    let mut palette = PaletteBuffer::new(asset.skin(), Skinning::DualQuat);
    let count = allocations(|| {
        (0..200).try_for_each(|frame| {
            player.change(&levels[frame / 20 % 3], Play::looping().fade(0.2))?;
            player.update(1.0 / 30.0)?;
            player.evaluate_into(&mut buffers, &mut palette);
            Ok(())
        })
    });
    assert_eq!(count, 0);
}

#[test]
fn the_plain_steps_allocate_nothing() {
    let asset = asset();
    let (mut pose, mut other) = (Pose::new(asset.skeleton()), Pose::new(asset.skeleton()));
    let mut model = ModelPose::new(asset.skeleton());
    let mut palette = PaletteBuffer::new(asset.skin(), Skinning::DualQuat);
    let count = allocations(|| {
        asset.clips()[0].sample(0.3, &mut pose)?;
        asset.clips()[1].sample(0.6, &mut other)?;
        pose.blend(&other, 0.5, None)?;
        pose.to_model(&mut model)?;
        asset.skin().to_palette(&model, &mut palette)
    });
    assert_eq!(count, 0);
}

#[test]
fn rolling_back_allocates_nothing() {
    let mut player = Player::new(&asset());
    player.play("A", Play::looping()).unwrap();
    player.play("B", Play::looping()).unwrap();
    let mut snapshot = player.snapshot();
    let count = allocations(|| {
        player.snapshot_into(&mut snapshot);
        player.update(0.5)?;
        player.restore(&snapshot)
    });
    assert_eq!(count, 0);
}

#[test]
fn an_animator_allocates_nothing() {
    let ramp =
        |name| Animation::new(name).with("x", Channel::linear([(0.0, 0.0), (1.0, 1.0)]).unwrap());
    let mut animator = Animator::new([ramp("Open"), ramp("Shut")]).unwrap();
    let count = allocations(|| {
        animator.play("Open", Play::once())?;
        animator.play("Shut", Play::once().fade(1.0))?;
        animator.update(0.5)?;
        animator.value::<f32>("x").map(drop)
    });
    assert_eq!(count, 0);
}

#[test]
fn a_controller_allocates_nothing_and_neither_does_rolling_it_back() {
    let (asset, random) = (asset(), &mut random::Random(2));
    let mut buffers = Buffers::new(&asset, Skinning::DualQuat);
    for _ in 0..10 {
        // Random machines chain many transitions at one instant.
        let mut controller = sinew::Controller::new(&asset, &random.machine()).unwrap();
        controller.reserve();
        let mut controller = controller.clone();
        let mut snapshot = sinew::player::Snapshot::from_bytes(Vec::with_capacity(4096));
        let count = allocations(|| {
            (0..200).try_for_each(|_| {
                random.input(&mut controller);
                controller.update(1.0 / 30.0)?;
                controller.evaluate(&mut buffers);
                controller.snapshot_into(&mut snapshot);
                controller.restore(&snapshot)
            })
        });
        assert_eq!(count, 0);
    }
}

#[test]
fn inverse_kinematics_allocates_nothing() {
    let (asset, random) = (asset(), &mut random::Random(3));
    let mut player = Player::new(&asset);
    let (solvers, mut feet) = random::rig_for_ik(&mut player);
    let (mut player, mut buffers) =
        (player.clone(), Buffers::new(&asset, Skinning::DualQuat).clone());
    player.play("A", Play::looping()).unwrap();
    let count = allocations(|| {
        (0..50).try_for_each(|_| {
            random.aim(&mut player, &solvers);
            player.update(1.0 / 30.0)?;
            player
                .evaluate_with(&mut buffers, |body| {
                    feet.place(body, sinew::Transform::IDENTITY, 1.0 / 30.0, random::ramp)
                })
                .map(drop)
        })
    });
    assert_eq!(count, 0);
}

#[test]
fn a_crowd_allocates_nothing_once_it_has_been_as_large() {
    let (asset, random) = (asset(), &mut random::Random(4));
    let mut controllers = vec![sinew::Controller::new(&asset, &random.machine()).unwrap(); 50];
    controllers.iter_mut().for_each(|controller| controller.reserve());
    for skinning in [Skinning::Linear, Skinning::DualQuat] {
        let mut crowd = sinew::crowd::Crowd::new(&asset, skinning);
        crowd.parts(&mut controllers, 2).try_for_each(|part| part.evaluate()).unwrap();
        let count = allocations(|| {
            (0..40).try_for_each(|frame| {
                controllers.iter_mut().for_each(|controller| random.input(controller));
                crowd
                    .parts(&mut controllers[frame % 9..], 1 + frame % 2)
                    .try_for_each(|part| part.update(0.05))
            })
        });
        assert_eq!(count, 0);
    }
}

#[test]
fn a_mixed_crowd_allocates_nothing_in_any_order_or_memory() {
    let random = &mut random::Random(4);
    let assets = [40, 9].map(|joints| random.asset_with_still_joints(joints, true));
    let mut players: Vec<_> = assets.iter().cycle().take(40).map(Player::new).collect();
    let offsets: Vec<_> = (0..40).rev().map(|index| index * 640).collect();
    let mut floats = vec![0.0; 40 * 640];
    let mut crowd = sinew::crowd::Crowd::new(&assets[0], Skinning::Linear);
    let mut frame = |frame: usize| {
        players.rotate_left(1);
        players[0].change(["A", "B", "C"][frame % 3], Play::looping())?;
        players[1].set_detail(sinew::player::Detail::FULL.without_small_joints());
        crowd.update_into(
            &mut players,
            0.03,
            sinew::crowd::Destination::columns_4x4(&mut floats, &offsets),
        )
    };
    frame(0).unwrap();
    assert_eq!(allocations(|| (1..60).try_for_each(&mut frame)), 0);
}

#[test]
fn showing_and_hiding_meshes_allocates_nothing() {
    let asset = asset();
    let curve = sinew::mesh::visibility_curve(asset.meshes()[0].name());
    let clip = sinew::Clip::builder("Vanish", asset.skeleton());
    let clip = clip.curve(curve, Channel::linear([(0.0, 1.0), (1.0, 0.0)]).unwrap());
    let clip = clip.build().unwrap();
    let mut players = vec![Player::new(&asset); 20];
    let mut buffers = Buffers::new(&asset, Skinning::Linear);
    let mut crowd = sinew::crowd::Crowd::new(&asset, Skinning::Linear);
    crowd.evaluate(&mut players).unwrap();
    let count = allocations(|| {
        players[3].play(&clip, Play::once())?;
        crowd.update(&mut players, 0.75)?;
        let frame = players[3].evaluate(&mut buffers);
        assert!(
            !crowd.is_visible(3, 0) && frame.visible_meshes(&asset)?.all(|(index, _)| index > 0)
        );
        Ok(())
    });
    assert_eq!(count, 0);
}

#[test]
fn inertial_transitions_poses_mirroring_plans_and_stages_allocate_nothing() {
    let random = &mut random::Random(5);
    let skeleton = random.symmetrical_skeleton();
    let clip = random.clip("A", &skeleton, true, false).with_range("Hit", 0.0..0.1).unwrap();
    let asset = Asset::builder(&skeleton).clip(clip).build().unwrap();
    let mut player = Player::new(&asset);
    let (_, feet) = random::rig_for_ik(&mut player);
    player.add_stage(feet).unwrap();
    player.reserve();
    let mut player = player.clone();
    let mut buffers = Buffers::new(&asset, Skinning::Linear);
    let mut pose = Pose::new(&skeleton);
    let mut snapshot = sinew::player::Snapshot::from_bytes(Vec::with_capacity(4096));
    let how = Play::looping().inertial(0.3);
    let count = allocations(|| {
        (0..60).try_for_each(|frame| {
            match frame % 3 {
                0 => player.play("A", how)?,
                1 => player.play("A", how.mirrored())?,
                _ => player.layer_mut(sinew::player::LayerId::BASE).play_pose(&pose, how)?,
            }
            player.update(0.07)?;
            player.evaluate_on(&mut buffers, random::ramp)?.copy_pose(&mut pose)?;
            player.snapshot_into(&mut snapshot);
            player.restore(&snapshot)
        })
    });
    assert_eq!(count, 0);
}

#[test]
fn a_character_of_two_layers_takes_under_1536_bytes() {
    let asset = asset();
    let mask =
        Mask::none(asset.skeleton()).with_subtree(asset.skeleton().joint("J5").unwrap(), 1.0);
    let mut player = Player::new(&asset);
    let upper = player.add_layer(Layer::new("Upper").mask(mask.unwrap())).unwrap();
    player.play("A", Play::looping()).unwrap();
    player.layer_mut(upper).play("B", Play::looping()).unwrap();
    let controller = sinew::Controller::new(&asset, &random::Random(2).machine()).unwrap();
    for character in [player, controller.into()] {
        let bytes = allocation_counter::measure(|| drop(Box::new(character.clone()))).bytes_total;
        println!("{bytes} bytes");
        assert!(bytes < 1536, "{bytes}");
    }
}

#[test]
fn a_library_springs_and_a_face_allocate_nothing() {
    let asset = avatar::avatar(&mut random::Random(3));
    let mut players = vec![Player::new(&asset); 21];
    let mut buffers = Buffers::new(&asset, Skinning::Linear);
    let mut crowd = sinew::crowd::Crowd::new(&asset, Skinning::Linear);
    crowd.evaluate(&mut players).unwrap();
    players[0].play("A", Play::looping()).unwrap();
    let snapshot = players[0].snapshot();
    let count = allocations(|| {
        for frame in 0..30 {
            players[frame % 21].play(["A", "B"][frame % 2], Play::looping().fade(0.1))?;
            players[0].set_expression("happy", 0.5)?;
            players[0].set_gaze(sinew::glam::Vec3::X)?;
            crowd.update(&mut players, 0.02)?;
            players[0].update(0.02)?;
            players[0].simulate(&mut buffers);
        }
        players[0].reset_springs();
        players[0].restore(&snapshot)
    });
    assert_eq!(count, 0);
}

#[test]
fn matching_warps_aiming_and_a_ragdoll_allocate_nothing() {
    let random = &mut random::Random(3);
    let asset = performer::performer(random);
    let mut tour = performer::Tour::new(&asset).unwrap();
    tour.player.reserve();
    let mut buffers = Buffers::new(&asset, Skinning::Linear);
    let mut snapshot = sinew::player::Snapshot::from_bytes(Vec::with_capacity(16_384));
    let count = allocations(|| {
        (0..performer::TOUR).try_for_each(|frame| {
            tour.frame(frame, random, &mut buffers)?;
            tour.player.snapshot_into(&mut snapshot);
            tour.player.restore(&snapshot)
        })
    });
    assert_eq!(count, 0);
}
