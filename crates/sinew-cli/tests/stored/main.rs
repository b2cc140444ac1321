//! What users have stored and written with a release still works. Each folder is of one format version.
//!
//! Never change or replace a file in such a folder: it stands for one on a user's disk. With
//! `SINEW_BLESS=1`, a listing that is missing is written.

mod damage;
mod interface;
mod listing;

use std::path::{Path, PathBuf};

use sinew::glam::Vec3;
use sinew::ik::Chain;
use sinew::player::{Layer, Snapshot};
use sinew::pose::Pose;
use sinew::{Asset, Buffers, Controller, Play, Player, Skinning};

use listing::Listing;

/// For what is stored as numbers. The determinism test holds the very bits.
const LOADED: f64 = 1e-5;
/// For what is converted anew, and may be compressed in another way.
const CONVERTED: f64 = 1e-3;

/// The folders that there are. Every version since the first has one.
const VERSIONS: [u32; 2] = [1, 2];

fn stored(version: u32, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/stored/{version}/{name}"))
}

/// Random numbers in every kind of section, with a clip at each level.
fn whole(version: u32) -> Asset {
    Asset::load(stored(version, "whole.sinew")).unwrap()
}

fn snapshot(version: u32, name: &str) -> Snapshot {
    Snapshot::from_bytes(std::fs::read(stored(version, name)).unwrap())
}

#[test]
fn the_version_that_is_written_has_a_folder() {
    let bytes = whole(1).to_bytes().unwrap();
    assert_eq!(bytes[8..12], VERSIONS[VERSIONS.len() - 1].to_le_bytes());
}

#[test]
fn a_file_opens_whole_and_gives_the_same_poses_also_when_saved_again() {
    for version in VERSIONS {
        let saved_again = Asset::from_bytes(&whole(version).to_bytes().unwrap()).unwrap();
        for asset in [whole(version), saved_again] {
            let mut listing = Listing::default();
            listing.surfaces(&asset);
            listing.clips(&asset);
            listing.assert_as(&stored(version, "whole.txt"), LOADED);
        }
    }
}

#[test]
fn an_avatar_keeps_its_rig_and_plays_a_library() {
    let [avatar, library] =
        ["avatar.sinew", "library.sinew"].map(|name| Asset::load(stored(2, name)).unwrap());
    let rig = avatar.rig();
    let counts =
        [rig.springs.len(), rig.colliders.len(), rig.constraints.len(), rig.expressions.len()];
    assert_eq!(counts, [9, 4, 3, 1]);
    let mut listing = Listing::default();
    let avatar = avatar.with_pack(&library).unwrap();
    listing.clips(&avatar);
    let mut player = Player::new(&avatar);
    player.play("A", Play::looping()).and_then(|_| player.set_gaze(Vec3::ONE)).unwrap();
    for _ in 0..3 {
        player.update(0.03).unwrap();
        player.simulate(&mut Buffers::new(&avatar, Skinning::Linear));
    }
    listing.player(&player);
    listing.assert_as(&stored(2, "avatar.txt"), LOADED);
}

#[test]
fn a_matched_character_keeps_its_database_and_goes_on_as_it_did() {
    let asset = Asset::load(stored(2, "performer.sinew")).unwrap();
    assert_eq!(asset.rig().bodies.len(), 4);
    assert_eq!(asset.clip("Cycle").unwrap().stride().unwrap().velocity, Vec3::Z * 1.5);
    assert_eq!(
        asset.database("Moves").unwrap().spans().map(|(.., tags)| tags.len()).collect::<Vec<_>>(),
        [0, 1]
    );
    let mut player = Player::new(&asset);
    player.restore(&snapshot(2, "performer.snapshot")).unwrap();
    assert!(player.matching().is_some() && player.is_warping());
    let mut listing = Listing::default();
    for _ in 0..2 {
        listing.player(&player);
        player.update(0.02).unwrap();
    }
    listing.assert_as(&stored(2, "performer.txt"), LOADED);
}

/// With the layers and the solver that the stored snapshots are of.
fn layered_player(asset: &Asset) -> Player {
    let skeleton = asset.skeleton();
    let joint = |name| skeleton.joint(name).unwrap();
    let mut player = Player::new(asset);
    player.add_layer(Layer::new("Upper").mask(asset.mask("Upper").unwrap())).unwrap();
    player.add_layer(Layer::new("Lean").additive(Pose::new(skeleton))).unwrap();
    player.add_ik(Chain::new(skeleton, joint("J0"), joint("J4")).unwrap()).unwrap();
    player
}

#[test]
fn a_players_snapshot_goes_on_as_it_did() {
    for version in VERSIONS {
        let asset = whole(version);
        let mut player = layered_player(&asset);
        let marked = asset.clip("B").unwrap().with_marker("own", 0.5).unwrap();
        player.restore_with(&snapshot(version, "player.snapshot"), &[marked]).unwrap();
        let mut listing = Listing::default();
        for _ in 0..8 {
            listing.player(&player);
            player.update(0.23).unwrap();
        }
        listing.assert_as(&stored(version, "player.txt"), LOADED);
    }
}

#[test]
fn a_controllers_snapshot_goes_on_as_it_did() {
    for version in VERSIONS {
        let asset = whole(version);
        let mut controller = Controller::new(&asset, asset.machine("Logic").unwrap()).unwrap();
        controller.restore(&snapshot(version, "controller.snapshot")).unwrap();
        let mut listing = Listing::default();
        listing.controller(&mut controller, &[(6, "DEAD", 1.0)], 10);
        listing.assert_as(&stored(version, "controller.txt"), LOADED);
    }
}

#[test]
fn a_recipe_gives_the_same_clips_and_its_controller_decides_the_same() {
    let conversion = sinew_convert::convert(stored(1, "recipe.toml"), &Default::default()).unwrap();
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
    listing.assert_as(&stored(1, "recipe.txt"), CONVERTED);
}
