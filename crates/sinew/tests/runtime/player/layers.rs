use sinew::curve::Channel;
use sinew::mesh::Morph;
use sinew::player::Layer;
use sinew::pose::{Mask, Pose};
use sinew::{Asset, Buffers, Clip, Play, Player, Skinning};

use crate::fixtures::*;

#[track_caller]
fn assert_angles<const N: usize>(player: &Player, wanted: [f32; N]) {
    pose_of(player)
        .iter()
        .zip(wanted)
        .for_each(|(joint, wanted)| assert_close(degrees_z(joint.rotation), wanted, 0.01));
}

#[test]
fn a_masked_attack_is_not_diluted_and_fades_out_with_no_jump() {
    let (skeleton, [legs, arm]) = chain();
    let attack = turned("Attack", &skeleton, &[(legs, rz(-50.0)), (arm, rz(90.0))]);
    let mut player = player_of([turned("Run", &skeleton, &[(legs, rz(20.0))]), attack]);
    let upper = player
        .add_layer(Layer::new("Upper").mask(Mask::none(&skeleton).with_subtree(arm, 1.0).unwrap()))
        .unwrap();
    player.play("Run", Play::looping()).unwrap();
    player.layer_mut(upper).play("Attack", Play::looping().cut()).unwrap();
    assert_angles(&player, [20.0, 90.0]);
    for (step, degrees) in [(0.5, 45.0), (0.49999, 0.0), (0.1, 0.0)] {
        player.layer_mut(upper).stop(1.0).and_then(|()| player.update(step)).unwrap();
        assert_angles(&player, [20.0, degrees]);
    }
}

#[test]
fn a_feathered_mask_blends_in_down_the_chain() {
    let (skeleton, joints) = chain::<4>();
    let mut player = player_of([turned("Bend", &skeleton, &joints.map(|joint| (joint, rz(60.0))))]);
    let top = player
        .add_layer(
            Layer::new("Top")
                .mask(Mask::none(&skeleton).with_feathered(joints[1], 1.0, 1).unwrap()),
        )
        .unwrap();
    player.layer_mut(top).play("Bend", Play::once().cut()).unwrap();
    assert_angles(&player, [0.0, 30.0, 60.0, 60.0]);
}

#[test]
fn an_additive_layer_adds_the_difference_from_its_reference() {
    let (skeleton, [joint]) = chain();
    let mut player = player_of(
        [("Base", 20.0), ("Lean", 70.0)]
            .map(|(name, turn)| turned(name, &skeleton, &[(joint, rz(turn))])),
    );
    let mut reference = Pose::new(&skeleton);
    reference.set_rotation(joint, rz(30.0));
    let lean = player.add_layer(Layer::new("Lean").additive(reference)).unwrap();
    player.play("Base", Play::looping()).unwrap();
    player.layer_mut(lean).play("Lean", Play::looping().cut()).unwrap();
    assert_angles(&player, [60.0]);
    for (step, degrees) in [(0.0, 60.0), (0.5, 40.0), (0.5, 20.0)] {
        player.layer_mut(lean).fade_weight(0.0, 1.0).and_then(|()| player.update(step)).unwrap();
        assert_angles(&player, [degrees]);
    }
}

#[test]
fn a_model_space_layer_points_where_it_was_animated_to() {
    let (skeleton, [hips, spine, arm]) = chain();
    let attack =
        turned("Attack", &skeleton, &[(hips, rz(-10.0)), (spine, rz(10.0)), (arm, rz(5.0))]);
    let mut player = player_of([turned("Run", &skeleton, &[(hips, rz(40.0))]), attack]);
    let mask = Mask::none(&skeleton).with_subtree(spine, 1.0).unwrap();
    let upper = player.add_layer(Layer::new("Upper").mask(mask).model_space()).unwrap();
    player.play("Run", Play::looping()).unwrap();
    player.layer_mut(upper).play("Attack", Play::looping().cut()).unwrap();
    assert_angles(&player, [40.0, -40.0, 5.0]);
    player.layer_mut(upper).set_weight(0.5).unwrap();
    assert_angles(&player, [40.0, -20.0, 2.5]);
}

#[test]
fn curves_blend_with_their_clips_and_drive_morphs() {
    let (skeleton, _) = chain::<1>();
    let with = |name, curve, value| {
        Clip::builder(name, &skeleton)
            .curve(curve, Channel::linear([(1.0, value)]).unwrap())
            .build()
            .unwrap()
    };
    let clips = [with("Grin", "Face|Smile", 1.0), with("Swing", "damage", 8.0)];
    let asset = Asset::builder(&skeleton)
        .morph(Morph::new("Face|Smile", 0.2))
        .set_clips(clips)
        .build()
        .unwrap();
    let (mut player, mut buffers) = (Player::new(&asset), Buffers::new(&asset, Skinning::Linear));
    let (smile, damage) = (asset.morph_index("Smile").unwrap(), asset.curve("damage").unwrap());
    let mut values = |player: &Player| {
        (player.evaluate(&mut buffers).morph_weights()[smile], player.curve(damage))
    };
    assert_eq!(values(&player), (0.2, 0.0));

    let top = player.add_layer(Layer::new("Top").weight(0.25)).unwrap();
    player
        .play("Grin", Play::looping())
        .and_then(|()| player.layer_mut(top).play("Swing", Play::looping().cut()))
        .unwrap();
    assert_eq!(values(&player), (1.0, 2.0));
    player.play("Swing", Play::looping().fade(1.0)).and_then(|()| player.update(0.5)).unwrap();
    assert_eq!(values(&player), (0.6, 5.0));
    assert_refused(asset.curve("damag"), "did you mean \"damage\"");
}

#[test]
fn layers_have_names_of_their_own_and_masks_of_this_skeleton() {
    let mut player = player_of([turned("A", &chain::<1>().0, &[])]);
    let top = player.add_layer(Layer::new("Top")).unwrap();
    assert_eq!(player.layer_id("Top").unwrap(), top);
    assert_refused(player.add_layer(Layer::new("Top")), "two layers");
    assert_refused(
        player.add_layer(Layer::new("Odd").mask(Mask::all(&chain::<2>().0))),
        "another skeleton",
    );
}
