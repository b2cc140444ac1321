//! The runtime's knowledge of humanoids, on the mannequin.

use sinew::glam::Vec3;
use sinew::ik::{Chain, Feet, Goal, Ground, TwoBone};
use sinew::{Asset, Buffers, Play, Player, Skeleton, Skinning};

/// Every joint of a character that stands across a slope.
fn on_a_slope(asset: &Asset, feet: Feet) -> Vec<Vec3> {
    let mut player = Player::new(asset);
    let mut buffers = Buffers::new(asset, Skinning::Linear);
    player.add_stage(feet).unwrap();
    let slope = |above: Vec3| Some(Ground::new(above.with_y(above.x * 0.5), Vec3::Y));
    let frame = player.evaluate_on(&mut buffers, slope).unwrap();
    asset.skeleton().joints().map(|joint| frame.joint(joint).translation()).collect()
}

#[test]
fn legs_are_found_by_their_names_or_else_by_their_shape() {
    let hero = sinew_mannequin::unarmed();
    let skeleton = hero.skeleton();
    let joint = |name: &str| skeleton.joint(name).unwrap();
    let legs = [["Thigh.L", "Shin.L", "Foot.L"], ["Thigh.R", "Shin.R", "Foot.R"]].map(|names| {
        let [hip, knee, ankle] = names.map(joint);
        TwoBone::new(skeleton, hip, knee, ankle).unwrap()
    });
    let by_hand = on_a_slope(&hero, Feet::new(skeleton, joint("Hips"), legs).unwrap());
    assert!(by_hand[joint("Foot.L").index()].y > by_hand[joint("Foot.R").index()].y + 0.05);
    assert_eq!(on_a_slope(&hero, Feet::humanoid(skeleton).unwrap()), by_hand);

    let mut numbered = Skeleton::builder();
    let mut added = Vec::new();
    for joint in skeleton.joints() {
        let parent = skeleton.parent(joint).map(|parent| added[parent.index()]);
        added.push(numbered.add(format!("Bone{}", joint.index()), parent, skeleton.rest(joint)));
    }
    let nameless = Asset::builder(&numbered.build().unwrap()).build().unwrap();
    assert_eq!(on_a_slope(&nameless, Feet::humanoid(nameless.skeleton()).unwrap()), by_hand);
}

#[test]
fn a_chain_from_the_shoulder_reaches_without_folding_it() {
    let hero = sinew_mannequin::unarmed();
    let skeleton = hero.skeleton();
    let [collarbone, arm, hand] =
        ["Shoulder.R", "UpperArm.R", "Hand.R"].map(|name| skeleton.joint(name).unwrap());
    let mut player = Player::new(&hero);
    let mut buffers = Buffers::new(&hero, Skinning::Linear);
    player.play("Idle", Play::looping()).unwrap();
    let shoulder = player.evaluate(&mut buffers).joint(arm).translation();
    let chain = player.add_ik(Chain::new(skeleton, collarbone, hand).unwrap()).unwrap();
    for offset in [[0.2, -0.1, 0.2], [0.0, 0.0, 0.25], [0.3, 0.1, 0.1], [0.0, 0.4, 0.1]] {
        let target = shoulder + Vec3::from(offset);
        player.set_goal(chain, Goal::at(target)).unwrap();
        let frame = player.evaluate(&mut buffers);
        assert!(frame.joint(hand).translation().distance(target) < 1e-3, "{offset:?}");
        assert!(frame.joint(arm).translation().distance(shoulder) < 1e-5, "{offset:?}");
    }
}
