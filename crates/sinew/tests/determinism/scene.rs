//! A scene that runs every kernel: compression, the file, fades, layers, overrides, levels, root
//! motion, a controller, IK, inertial transitions, mirroring, poses, crowds, a library, springs,
//! matching, warps, aiming, a ragdoll, both palettes and skinning.

#[path = "../runtime/avatar.rs"]
mod avatar;
#[path = "../runtime/performer.rs"]
mod performer;
#[path = "../runtime/random.rs"]
mod random;

use random::Random;
use sinew::clip::Level;
use sinew::crowd::{Crowd, Destination};
use sinew::curve::Ease;
use sinew::player::{Detail, Layer, LayerId, Socket};
use sinew::pose::{Mask, Pose};
use sinew::skin::{Palette, Skin, Vertices};
use sinew::{Asset, Buffers, Controller, Play, Player, Result, Skinning};

pub fn hash() -> Result<u32> {
    hash_of(1, 43, true)
}

pub fn hash_of(seed: u64, joints: usize, scaled: bool) -> Result<u32> {
    let (mut hasher, mut random) = (crc32fast::Hasher::new(), Random(seed));
    let bytes = random.asset(joints, scaled, true).to_bytes()?;
    hasher.update(&bytes);
    let asset = Asset::from_bytes(&bytes)?;
    let (skeleton, first) = (asset.skeleton(), &asset.clips()[0]);
    let joint = skeleton.joint_at(joints / 3).expect("there are joints");

    let (mut layered, mut baked) = (Player::new(&asset), Player::new(&asset));
    let mask = Mask::none(skeleton).with_feathered(joint, 1.0, 2)?;
    let upper = layered.add_layer(Layer::new("Upper").mask(mask).model_space())?;
    let lean = layered.add_layer(Layer::new("Lean").additive(Pose::new(skeleton)).weight(0.4))?;
    let levels =
        [first.bake_model_space()?, first.bake_palettes(asset.skin(), Skinning::DualQuat)?];

    let mut buffers =
        [Skinning::Linear, Skinning::DualQuat].map(|format| Buffers::new(&asset, format));
    let mut controller = Controller::new(&asset, &random.machine())?;
    for frame in 0..60 {
        random.input(&mut controller);
        controller.update(0.07)?;
        record(controller.player(), &mut buffers, &mut hasher)?;
        let (clip, how) =
            (&asset.clips()[frame / 5 % 3], Play::looping().fade(0.3).ease(Ease::EASE));
        layered.change(clip, how.speed(1.3))?;
        baked.change(&levels[frame / 30], how)?;
        match frame {
            7 => layered.layer_mut(upper).play("B", Play::ping_pong().speed(-2.1))?,
            11 => layered.layer_mut(lean).play("C", Play::once())?,
            23 => layered.add_rotation(joint, random.rotation())?,
            40 => layered.layer_mut(upper).stop(0.25)?,
            _ => {}
        }
        for player in [&mut layered, &mut baked] {
            player.update(0.023 + random.float() * 0.01)?;
            record(player, &mut buffers, &mut hasher)?;
        }
    }
    if joints > 20 {
        reach(&asset, &mut random, &mut buffers, &mut hasher)?;
    }
    momentum(&mut random, &mut hasher)?;
    crowd_of(&asset, &mut random, &mut hasher)?;
    crowd_of(&random.asset(joints / 2 + 1, false, false), &mut random, &mut hasher)?;
    mixed_crowd(joints, scaled, &mut random, &mut hasher)?;
    avatars(&mut random, &mut hasher)?;
    locomotion(&mut random, &mut hasher)?;
    Ok(hasher.finalize())
}

/// Matching, warps, aiming and a ragdoll.
fn locomotion(random: &mut Random, hasher: &mut crc32fast::Hasher) -> Result<()> {
    let bytes = performer::performer(random).to_bytes()?;
    hasher.update(&bytes);
    let mut tour = performer::Tour::new(&Asset::from_bytes(&bytes)?)?;
    let mut buffers = [Buffers::new(tour.player.asset(), Skinning::Linear)];
    (0..performer::TOUR).try_for_each(|frame| {
        tour.frame(frame, random, &mut buffers[0])?;
        record(&tour.player, &mut buffers, hasher)
    })
}

/// A library's clips, springs, constraints and a face.
fn avatars(random: &mut Random, hasher: &mut crc32fast::Hasher) -> Result<()> {
    let asset = avatar::avatar(random);
    let mut players = vec![Player::new(&asset); 19];
    let mut crowd = Crowd::new(&asset, Skinning::Linear);
    for _ in 0..12 {
        for player in &mut players {
            player.change(["A", "A", "B"][random.below(3)], Play::looping().fade(0.1))?;
            player.set_place(sinew::Transform::from_translation(random.vector() * 0.1))?;
            player.set_gaze(random.vector())?;
        }
        crowd.update(&mut players, 0.025)?;
        record_palette(crowd.palettes(), hasher);
    }
    record(&players[0], &mut [Buffers::new(&asset, Skinning::DualQuat)], hasher)
}

/// Two assets with still joints, at each detail, into the game's memory; and a clip of several segments.
fn mixed_crowd(
    joints: usize,
    scaled: bool,
    random: &mut Random,
    hasher: &mut crc32fast::Hasher,
) -> Result<()> {
    let assets =
        [joints, joints / 2 + 1].map(|joints| random.asset_with_still_joints(joints, scaled));
    let assets =
        [assets[0].with_added_level(Level::ModelSpace, Skinning::Linear)?, assets[1].clone()];
    let mut players: Vec<_> = assets.iter().cycle().take(70).map(Player::new).collect();
    let offsets: Vec<_> = (0..players.len()).map(|index| index * joints * 16).collect();
    let mut floats = vec![0.0; players.len() * joints * 16];
    let mut crowd = Crowd::new(&assets[0], Skinning::Linear);
    let details =
        [Detail::FULL, Detail::FULL.without_small_joints(), Detail::FULL.level(Level::ModelSpace)];
    for _ in 0..4 {
        for player in &mut players {
            player.change(["A", "A", "B", "C"][random.below(4)], Play::looping().fade(0.15))?;
            player.set_detail(details[random.below(3)]);
        }
        crowd.update_into(&mut players, 0.1, Destination::columns_4x4(&mut floats, &offsets))?;
        record_floats(&floats, hasher);
    }
    let long = random.long_clip(assets[1].skeleton());
    let mut pose = Pose::new(long.skeleton());
    for second in 0..20 {
        long.sample(second, &mut pose)?;
        long.skeleton()
            .joints()
            .for_each(|joint| record_floats(&pose.joint(joint).rotation.to_array(), hasher));
    }
    Ok(())
}

/// Inertial transitions between clips, mirrored clips and poses, with feet as a stage.
fn momentum(random: &mut Random, hasher: &mut crc32fast::Hasher) -> Result<()> {
    let skeleton = random.symmetrical_skeleton();
    let clips = ["A", "B"].map(|name| random.clip(name, &skeleton, true, false));
    let asset =
        Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton)).set_clips(clips).build()?;
    let mut player = Player::new(&asset);
    let (_, feet) = random::rig_for_ik(&mut player);
    player.add_stage(feet)?;
    let mut buffers = [Buffers::new(&asset, Skinning::DualQuat)];
    let mut pose = Pose::new(&skeleton);
    for frame in 0..40 {
        let how = Play::looping().inertial(0.2);
        match frame % 10 {
            0 => player.play("A", how)?,
            3 => player.play("B", how.mirrored())?,
            5 => player.layer_mut(LayerId::BASE).play_pose(&pose, how)?,
            7 => player.play("A", how.fade(0.2).mirrored())?,
            _ => {}
        }
        player.update(0.03)?;
        player.evaluate_on(&mut buffers[0], random::ramp)?.copy_pose(&mut pose)?;
        record(&player, &mut buffers, hasher)?;
    }
    Ok(())
}

fn crowd_of(asset: &Asset, random: &mut Random, hasher: &mut crc32fast::Hasher) -> Result<()> {
    let asset = asset.with_added_level(Level::ModelSpace, Skinning::Linear)?;
    let mut controllers = vec![Controller::new(&asset, &random.machine())?; 45];
    let tip = asset.skeleton().joints().last().expect("there are joints");
    for skinning in [Skinning::Linear, Skinning::DualQuat] {
        let mut crowd = Crowd::new(&asset, skinning);
        let socket = crowd
            .add_socket(Socket::new(tip, sinew::Transform::from_translation(random.vector())))?;
        for _ in 0..5 {
            for (index, controller) in controllers.iter_mut().enumerate() {
                random.input(controller);
                controller.set_detail(
                    Detail::FULL.every(1 + index as u32 / 40, index).level(Level::ModelSpace),
                );
            }
            crowd.update(&mut controllers, 0.09)?;
            record_palette(crowd.palettes(), hasher);
            (0..crowd.len())
                .for_each(|index| hasher.update(bytemuck::bytes_of(&crowd.socket(index, socket))));
        }
    }
    Ok(())
}

fn record_floats(floats: &[f32], hasher: &mut crc32fast::Hasher) {
    assert!(floats.iter().all(|float| float.is_finite()));
    hasher.update(bytemuck::cast_slice(floats));
}

fn record_palette(palette: Palette<'_>, hasher: &mut crc32fast::Hasher) {
    match palette {
        Palette::Matrices(matrices) => record_floats(bytemuck::cast_slice(matrices), hasher),
        Palette::DualQuats { rigid, stretch } => {
            record_floats(bytemuck::cast_slice(rigid), hasher);
            record_floats(bytemuck::cast_slice(stretch.unwrap_or_default()), hasher);
        }
    }
}

fn reach(
    asset: &Asset,
    random: &mut Random,
    buffers: &mut [Buffers],
    hasher: &mut crc32fast::Hasher,
) -> Result<()> {
    let mut player = Player::new(asset);
    let (solvers, mut feet) = random::rig_for_ik(&mut player);
    player.play("A", Play::looping())?;
    for _ in 0..10 {
        random.aim(&mut player, &solvers);
        player.update(0.05)?;
        let frame = player.evaluate_with(&mut buffers[0], |body| {
            feet.place(body, sinew::Transform::IDENTITY, 0.05, random::ramp)
        })?;
        asset
            .skeleton()
            .joints()
            .for_each(|joint| hasher.update(bytemuck::bytes_of(&frame.joint(joint))));
        record(&player, buffers, hasher)?;
    }
    Ok(())
}

fn record(player: &Player, buffers: &mut [Buffers], hasher: &mut crc32fast::Hasher) -> Result<()> {
    hasher.update(player.snapshot().as_bytes());
    record_floats(
        &player.root_motion().translation.extend(player.root_motion().yaw).to_array(),
        hasher,
    );
    player.events().iter().for_each(|event| record_floats(&[event.weight()], hasher));
    let mut vertices = Vertices::default();
    for buffers in buffers {
        let frame = player.evaluate(buffers);
        record_palette(frame.palette(), hasher);
        for mesh in player.asset().meshes() {
            frame.skin(mesh, &mut vertices)?;
            record_floats(vertices.positions().as_flattened(), hasher);
            record_floats(vertices.normals().as_flattened(), hasher);
            record_floats(vertices.tangents().as_flattened(), hasher);
        }
    }
    Ok(())
}
