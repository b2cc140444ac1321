//! Doing with an asset what a game would.

use sinew::adjust::Ragdoll;
use sinew::crowd::Crowd;
use sinew::glam::Vec3;
use sinew::matching::Steering;
use sinew::skin::Vertices;
use sinew::{Asset, Buffers, Controller, Play, Player, Skinning, Transform};

use crate::random::Random;

pub fn asset(asset: &Asset) {
    let mut player = Player::new(asset);
    for clip in asset.clips().iter().take(3) {
        player.play(clip, Play::looping().fade(0.2)).expect("an asset's own clip plays");
        player.update(0.13).expect("a short step passes");
        pose(&player);
    }
    for database in asset.databases().iter().take(2) {
        player.steer(Transform::IDENTITY, Steering::velocity(Vec3::X)).expect("it has a database");
        player.play_matching(database.name()).expect("it is listed");
        player.update(0.5).expect("a short step passes");
    }
    if let Ok(ragdoll) = Ragdoll::new(asset) {
        player.add_stage(ragdoll).expect("it is the asset's own");
    }
    for _ in 0..2 {
        player.update(0.05).expect("a short step passes");
        _ = player.simulate(&mut Buffers::new(asset, Skinning::Linear));
    }
    if asset.skin().len() < 200 {
        Crowd::new(asset, Skinning::DualQuat)
            .update(&mut vec![player; 17], 0.3)
            .expect("a short step passes");
    }
    for mut own in
        asset.machines().iter().filter_map(|machine| Controller::new(asset, machine).ok())
    {
        controller(&mut own);
    }
    let bytes = asset.to_bytes().expect("what has loaded can be saved");
    Asset::from_bytes(&bytes).expect("what was saved loads");
}

pub fn controller(controller: &mut Controller) {
    let (machine, mut random) = (controller.machine().clone(), Random(1));
    let inputs = machine.definition();
    for _ in 0..8 {
        for name in &inputs.flags {
            controller.set_flag(machine.flag(name).expect("it is listed"), random.below(2) == 0);
        }
        for own in inputs.triggers.iter().filter(|_| random.below(3) == 0) {
            controller.trigger(machine.trigger(&own.name).expect("it is listed"));
        }
        for own in &inputs.floats {
            let id = machine.float(&own.name).expect("it is listed");
            controller.set_float(id, random.float() * 4.0).expect("it is in range");
        }
        controller.update(0.17).expect("a short step passes");
    }
    pose(controller.player());
    let snapshot = controller.snapshot();
    controller.restore(&snapshot).expect("its own snapshot fits");
}

pub fn pose(player: &Player) {
    let mut vertices = Vertices::default();
    for skinning in [Skinning::Linear, Skinning::DualQuat] {
        let mut buffers = Buffers::new(player.asset(), skinning);
        let frame = player.evaluate(&mut buffers);
        for mesh in player.asset().meshes().iter().take(3) {
            frame.skin(mesh, &mut vertices).expect("an asset's own mesh fits");
        }
    }
}
