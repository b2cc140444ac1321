//! What users have stored and written with a release still works. Folder `1` is of format version 1.
//!
//! Never change or replace a file in such a folder: it stands for one on a user's disk. With
//! `SINEW_BLESS=1`, a listing that is missing is written.

mod damage;
mod interface;
mod listing;

use std::path::{Path, PathBuf};

use sinew::ik::Chain;
use sinew::player::{Layer, Snapshot};
use sinew::pose::Pose;
use sinew::{Asset, Controller, Player};

use listing::Listing;

/// For what is stored as numbers. The determinism test holds the very bits.
const LOADED: f64 = 1e-5;
/// For what is converted anew, and may be compressed in another way.
const CONVERTED: f64 = 1e-3;

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/1").join(name)
}

/// Random numbers in every kind of section, with a clip at each level.
fn whole() -> Asset {
    Asset::load(stored("whole.sinew")).unwrap()
}

fn snapshot(name: &str) -> Snapshot {
    Snapshot::from_bytes(std::fs::read(stored(name)).unwrap())
}

#[test]
fn a_file_opens_whole_and_gives_the_same_poses() {
    let mut listing = Listing::default();
    listing.surfaces(&whole());
    listing.clips(&whole());
    listing.assert_as("whole.txt", LOADED);
}

#[test]
fn a_players_snapshot_goes_on_as_it_did() {
    let (asset, mut listing) = (whole(), Listing::default());
    let (mut player, skeleton) = (Player::new(&asset), asset.skeleton());
    let joint = |name| skeleton.joint(name).unwrap();
    player.add_layer(Layer::new("Upper").mask(asset.mask("Upper").unwrap())).unwrap();
    player.add_layer(Layer::new("Lean").additive(Pose::new(skeleton))).unwrap();
    player.add_ik(Chain::new(skeleton, joint("J0"), joint("J4")).unwrap()).unwrap();
    let own = asset.clip("B").unwrap().with_marker("own", 0.5).unwrap();
    player.restore_with(&snapshot("player.snapshot"), &[own]).unwrap();
    for _ in 0..8 {
        listing.player(&player);
        player.update(0.23).unwrap();
    }
    listing.assert_as("player.txt", LOADED);
}

#[test]
fn a_controllers_snapshot_goes_on_as_it_did() {
    let (asset, mut listing) = (whole(), Listing::default());
    let mut controller = Controller::new(&asset, asset.machine("Logic").unwrap()).unwrap();
    controller.restore(&snapshot("controller.snapshot")).unwrap();
    listing.controller(&mut controller, &[(6, "DEAD", 1.0)], 10);
    listing.assert_as("controller.txt", LOADED);
}

#[test]
fn a_recipe_gives_the_same_clips_and_its_controller_decides_the_same() {
    let conversion = sinew_convert::convert(stored("recipe.toml"), &Default::default()).unwrap();
    let (asset, mut listing) = (conversion.asset(), Listing::default());
    listing.clips(asset);
    let mut controller = Controller::new(asset, asset.machine("Logic").unwrap()).unwrap();
    let script = [
        (1, "speed", 1.5),
        (3, "ATTACK", 1.0),
        (6, "side", 0.4),
        (7, "CROUCH", 1.0),
        (10, "CROUCH", 0.0),
        (11, "speed", 0.0),
        (14, "DEAD", 1.0),
    ];
    listing.controller(&mut controller, &script, 17);
    listing.assert_as("recipe.txt", CONVERTED);
}
