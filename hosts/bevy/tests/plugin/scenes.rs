//! Driving a scene that Bevy has spawned.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

use crate::game::{Game, assert_near, glb, joint};
use crate::log::assert_one_error;

fn scene(game: &Game, name: &'static str) -> WorldAssetRoot {
    WorldAssetRoot(game.assets().load(GltfAssetLabel::Scene(0).from_asset(name)))
}

fn find(game: &mut Game, name: &str) -> Option<Entity> {
    game.world_mut()
        .query::<(Entity, &Name)>()
        .iter(game.world())
        .find(|found| found.1.as_str() == name)
        .map(|found| found.0)
}

#[test]
fn joint_entities_follow_the_pose_also_from_another_export_of_the_rig() {
    for asset in ["scene.glb", "other.fbx"] {
        let mut game = Game::client();
        game.write("scene.glb", sinew_mannequin::GLB);
        game.write("other.fbx", sinew_mannequin::FBX);
        let place = Transform::from_xyz(3.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(1.0));
        let scene = scene(&game, "scene.glb");
        let character = game.load(asset, (scene, DriveJoints, Playing::looping("Run"), place));
        game.until(|game| find(game, "Hand.R").is_some());
        for _ in 0..3 {
            game.frames(7);
            for name in ["Hips", "Hand.R", "Toe.L"] {
                let entity = find(&mut game, name).unwrap();
                assert_near(
                    game.position(entity),
                    place * joint(game.player(character), name).translation(),
                    1e-4,
                );
            }
            game.assets().reload(asset);
        }
        assert_eq!(game.world_mut().query::<&CharacterMesh>().iter(game.world()).len(), 0);
    }
}

#[test]
fn nodes_with_no_name_or_the_same_one_are_told_apart() {
    // All four rest at the origin. Each rises by its own number of metres.
    let gltf = r#"{
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [1, 0, 2, 3]}], "nodes": [{}, {}, {"name": "Twin"}, {"name": "Twin"}]
    }"#;
    let mut game = Game::client();
    game.write("nodes.gltf", gltf);
    let scene = scene(&game, "nodes.gltf");
    let character = game.load("nodes.gltf", (scene, DriveJoints));
    game.until(|game| find(game, "Twin").is_some());
    let skeleton = game.player(character).asset().skeleton().clone();
    for joint in skeleton.joints() {
        let rise = Vec3::Y * (1 + joint.index()) as f32;
        game.edit::<SinewPlayer>(character).override_translation(joint, rise).unwrap();
    }
    game.frames(2);
    let mut nodes = game.world_mut().query::<(&Name, &Transform)>();
    let heights = nodes
        .iter(game.world())
        .map(|(name, place)| (place.translation.y as usize, name.to_string()));
    let mut heights: Vec<_> = heights.filter(|&(height, _)| height > 0).collect();
    heights.sort();
    let names = skeleton.joints().map(|joint| skeleton.name(joint).replace("node_", "GltfNode"));
    assert_eq!(heights, Vec::from_iter((1..).zip(names)));
}

#[test]
fn a_scene_of_another_rig_is_one_error() {
    let mut game = Game::client();
    game.write("sword.glb", glb(&sinew_mannequin::sword()));
    game.write("stranger.sinew", sinew_mannequin::asset().to_bytes().unwrap());
    let scene = scene(&game, "sword.glb");
    game.load("stranger.sinew", (scene, DriveJoints, Playing::looping("Run")));
    game.until(|game| find(game, "Sword").is_some());
    game.frames(5);
    assert_one_error("stranger.sinew", "is not in the scene");
}
