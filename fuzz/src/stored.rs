//! The binary formats. Lengths and checksums are put right first, so that the fuzzer gets past them.

use std::sync::LazyLock;

use sinew::player::{Layer, Snapshot};
use sinew::{Asset, Controller, Play, Player};
use sinew_bbmod::document::{ClipFile, ModelFile};
use sinew_bbmod::{Import, Model};

use crate::play;
use crate::random::{self, Random};

/// A player and a controller, which the seeds of `snapshot` are taken from.
pub static CHARACTERS: LazyLock<(Player, Controller)> = LazyLock::new(|| {
    let random = &mut Random(1);
    let asset = random.asset(24, true, true);
    let mut player = Player::new(&asset);
    let upper = player.add_layer(Layer::new("Upper").weight(0.5)).expect("the name is free");
    let solvers = random::rig_for_ik(&mut player).0;
    random.aim(&mut player, &solvers);
    let joint = asset.skeleton().joint("J3").expect("there are 24");
    player.add_rotation(joint, random.rotation()).expect("it is finite");
    for name in ["A", "B", "C"] {
        player.play(name, Play::looping().fade(1.0)).expect("the clip is there");
        player.layer_mut(upper).queue(name, Play::once()).expect("the clip is there");
        player.update(0.1).expect("a short step passes");
    }
    (player, Controller::new(&asset, &random.machine()).expect("the machine is for the asset"))
});

/// One that can be matched and warped.
static PERFORMER: LazyLock<Player> = LazyLock::new(|| {
    let bytes = include_bytes!("../../crates/sinew-cli/tests/stored/2/performer.sinew");
    Player::new(&Asset::from_bytes(bytes).expect("a stored file loads"))
});

/// Replaces the last four bytes with the checksum of those before.
fn seal(bytes: &mut [u8]) {
    if let Some((covered, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = crc32fast::hash(covered).to_le_bytes();
    }
}

pub fn asset(bytes: &[u8]) {
    let (mut bytes, length, mut start) = (bytes.to_vec(), bytes.len(), 16);
    let Some(field) = bytes.get_mut(12..16) else { return };
    field.copy_from_slice(&(length as u32).to_le_bytes());
    while start + 16 <= length {
        let field = bytes[start + 8..].first_chunk_mut().expect("the header is whole");
        let payload = u32::from_le_bytes(*field).min((length - start - 16) as u32);
        *field = payload.to_le_bytes();
        let end = start + 16 + payload as usize;
        seal(&mut bytes[start..end]);
        start = end;
    }
    Asset::from_bytes(&bytes).iter().for_each(play::asset);
}

pub fn snapshot(bytes: &[u8]) {
    let ((mut player, mut controller), mut bytes) = (CHARACTERS.clone(), bytes.to_vec());
    seal(&mut bytes);
    let snapshot = Snapshot::from_bytes(bytes);
    if player.restore(&snapshot).is_ok() {
        for seconds in [0.0, 0.01, 0.3] {
            // At a vast speed, a step may be refused.
            _ = player.update(seconds);
            play::pose(&player);
        }
        player.play("B", Play::looping()).expect("the clip is there");
        player.restore(&player.snapshot()).expect("its own snapshot fits");
    }
    let mut performer = PERFORMER.clone();
    if performer.restore(&snapshot).is_ok() && performer.update(0.3).is_ok() {
        play::pose(&performer);
    }
    if controller.restore(&snapshot).is_ok() && controller.player().speed().abs() < 100.0 {
        play::controller(&mut controller);
    }
}

/// A model, and then a clip from its signature on.
pub fn bbmod(bytes: &[u8]) {
    let end = bytes.windows(7).position(|own| own.eq_ignore_ascii_case(b"bbanim\0"));
    let (model, clip) = bytes.split_at(end.unwrap_or(bytes.len()));
    let Ok(model) =
        ModelFile::from_bytes(model).and_then(|file| Model::new(&file, Import::default()))
    else {
        return;
    };
    let clip = ClipFile::from_bytes(clip).and_then(|file| model.clip("Clip", &file));
    play::asset(
        &model.asset().to_builder().set_clips(clip).build().expect("a model's own clip fits"),
    );
}
