//! A scene that runs every kernel: compression, the file, fades, layers, overrides, levels, root
//! motion, a controller, IK, both palettes and skinning.

#[path = "../runtime/random.rs"]
mod random;

use random::Random;
use sinew::curve::Ease;
use sinew::player::Layer;
use sinew::pose::{Mask, Pose};
use sinew::skin::{Palette, Vertices};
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
    Ok(hasher.finalize())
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
    let mut floats = |floats: &[f32]| {
        assert!(floats.iter().all(|float| float.is_finite()));
        hasher.update(bytemuck::cast_slice(floats));
    };
    floats(&player.root_motion().translation.extend(player.root_motion().yaw).to_array());
    player.events().iter().for_each(|event| floats(&[event.weight()]));
    let mut vertices = Vertices::default();
    for buffers in buffers {
        let frame = player.evaluate(buffers);
        match frame.palette() {
            Palette::Matrices(matrices) => floats(bytemuck::cast_slice(matrices)),
            Palette::DualQuats { rigid, stretch } => {
                floats(bytemuck::cast_slice(rigid));
                floats(bytemuck::cast_slice(stretch.unwrap_or_default()));
            }
        }
        for mesh in player.asset().meshes() {
            frame.skin(mesh, &mut vertices)?;
            floats(vertices.positions().as_flattened());
            floats(vertices.normals().as_flattened());
            floats(vertices.tangents().as_flattened());
        }
    }
    Ok(())
}
