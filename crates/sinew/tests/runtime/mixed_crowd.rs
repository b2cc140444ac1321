//! Crowds of several assets, and palettes in the game's own memory.

use proptest::prelude::*;
use sinew::clip::Level;
use sinew::crowd::{Crowd, Destination};
use sinew::glam::Mat4;
use sinew::player::{Detail, Socket};
use sinew::{Asset, Buffers, Play, Player, Skinning, Transform};

use crate::crowd::{bits, sliders, with_odd_skin};
use crate::fixtures::*;
use crate::random::{self, Random};

fn assets(random: &mut Random, scaled: bool) -> [Asset; 3] {
    let all = [
        random.asset_with_still_joints(45, scaled),
        with_odd_skin(&random.asset_with_still_joints(20, false), random),
        random.asset(7, scaled, false),
    ];
    let levels = [Level::ModelSpace, Level::ShaderReady];
    all.map(|asset| asset.with_added_level(levels[random.below(2)], Skinning::Linear).unwrap())
}

/// One in five has feet and goals.
fn players(assets: &[Asset], count: usize, random: &mut Random) -> Vec<Player> {
    let player = |_| {
        let mut player = Player::new(&assets[random.below(assets.len())]);
        let skeleton = player.asset().skeleton();
        let depth =
            std::iter::successors(skeleton.joints().last(), |&joint| skeleton.parent(joint))
                .count();
        if depth > 3 && random.below(5) == 0 {
            let (solvers, feet) = random::rig_for_ik(&mut player);
            player.add_stage(feet).unwrap();
            random.aim(&mut player, &solvers);
        }
        player
    };
    (0..count).map(player).collect()
}

fn stir(players: &mut Vec<Player>, random: &mut Random) {
    let details = [
        Detail::FULL,
        Detail::FULL,
        Detail::FULL.without_small_joints(),
        Detail::FULL.level(Level::ShaderReady),
    ];
    for player in &mut *players {
        player.set_detail(details[random.below(4)]);
        let how = [Play::looping().fade(0.15), Play::looping().inertial(0.15)][random.below(2)];
        player.change(["A", "A", "A", "B", "C"][random.below(5)], how).unwrap();
    }
    if players.len() > 1 {
        players.swap_remove(random.below(players.len()));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_mixed_crowd_gives_the_bits_of_one_at_a_time(seed: u64, count in 0_usize..150, parts in 1_usize..4, scaled: bool, dual: bool) {
        let random = &mut Random(seed);
        let skinning = if dual { Skinning::DualQuat } else { Skinning::Linear };
        let assets = assets(random, scaled);
        let mut crowd = Crowd::new(&assets[0], skinning);
        let sockets = [0, 1, 0].map(|index| {
            let asset = &assets[index];
            let joint = asset.skeleton().joint_at(random.below(asset.skeleton().len())).unwrap();
            let socket = Socket::new(joint, Transform::from_translation(random.vector()));
            (asset.fingerprint(), crowd.add_socket_for(asset, socket).unwrap(), socket)
        });
        let mut players = players(&assets, count, random);
        let mut buffers = Buffers::new(&assets[0], skinning);
        for _ in 0..5 {
            stir(&mut players, random);
            crowd.parts(&mut players, parts).try_for_each(|part| part.update_on(0.1, |_, at| random::ramp(at))).unwrap();
            let all = crowd.palettes();
            prop_assert_eq!(all.len(), players.iter().map(|player| player.asset().skin().len()).sum::<usize>());
            for (index, player) in players.iter().enumerate() {
                let frame = player.evaluate(&mut buffers);
                prop_assert_eq!(bits(crowd.palette(index)), bits(frame.palette()));
                prop_assert_eq!(all.matrix(crowd.first_bone(index)), frame.palette().matrix(0));
                prop_assert_eq!(crowd.morph_weights(index), frame.morph_weights());
                prop_assert_eq!(crowd.visibility(index), frame.visibility());
                for (asset, id, socket) in &sockets {
                    let is_its = *asset == crowd.fingerprint_of(index);
                    prop_assert_eq!(crowd.find_socket(index, *id), is_its.then(|| frame.socket(socket)));
                }
            }
        }
    }

    #[test]
    fn the_games_memory_gets_the_same_palettes_and_nothing_else(seed: u64, count in 0_usize..90, parts in 1_usize..4, square: bool, backwards: bool) {
        let random = &mut Random(seed);
        let assets = assets(random, true);
        let mut players = players(&assets, count, random);
        let mut crowd = Crowd::new(&assets[2], Skinning::Linear);
        let mut buffers = Buffers::new(&assets[0], Skinning::Linear);
        for _ in 0..3 {
            stir(&mut players, random);
            let mut offsets: Vec<_> = (0..players.len()).map(|index| index * 800 + random.below(7)).collect();
            if backwards {
                offsets.reverse();
            }
            let mut floats = vec![-7.0; players.len() * 800];
            let mut wanted = floats.clone();
            let memory = if square { Destination::columns_4x4 } else { Destination::rows_3x4 }(&mut floats, &offsets);
            crowd.parts_into(&mut players, parts, memory).unwrap().try_for_each(|part| part.update(0.1)).unwrap();
            for (player, &offset) in players.iter().zip(&offsets) {
                let matrices = player.evaluate(&mut buffers).palette().matrices().unwrap();
                let palette: Vec<f32> = match square {
                    true => matrices.iter().flat_map(|&matrix| Mat4::from(matrix).to_cols_array()).collect(),
                    false => bytemuck::cast_slice(matrices).to_vec(),
                };
                wanted[offset..][..palette.len()].copy_from_slice(&palette);
            }
            prop_assert!(floats == wanted && crowd.palettes().is_empty());
        }
    }
}

#[test]
fn memory_that_does_not_fit_is_refused_before_anything_changes() {
    let (mut players, mut crowd) = sliders(2);
    let floats = &mut [0.0; 24];
    for (offsets, cause) in [
        (&[0][..], "characters: 2, offsets: 1"),
        (&[0, 13], "character 1 ends at float 25"),
        (&[usize::MAX, 0], "character 0 ends"),
        (&[11, 0], "characters 1 and 0 overlap"),
    ] {
        assert_refused(
            crowd.update_into(&mut players, 0.5, Destination::rows_3x4(floats, offsets)),
            cause,
        );
    }
    let mut dual = Crowd::new(players[0].asset(), Skinning::DualQuat);
    assert_refused(
        dual.update_into(&mut players, 0.5, Destination::rows_3x4(floats, &[0, 12])),
        "dual quaternions",
    );
    assert_eq!((players[0].time(), *floats), (0.0, [0.0; 24]));
}

#[test]
fn a_hidden_character_is_skipped_only_in_memory_that_still_has_its_palette() {
    let (mut players, mut crowd) = sliders(1);
    players[0].set_detail(Detail::HIDDEN);
    let mut x_after = |offset: usize, kept: bool| {
        let mut floats = [-1.0; 24];
        let offsets = [offset];
        let memory = Destination::rows_3x4(&mut floats, &offsets);
        crowd.update_into(&mut players, 0.125, if kept { memory.kept() } else { memory }).unwrap();
        (floats[offset + 3] * 8.0).round()
    };
    assert_eq!(
        [(0, true), (0, true), (0, false), (12, true)].map(|(at, kept)| x_after(at, kept)),
        [1.0, -8.0, 3.0, 4.0]
    );
    crowd.evaluate(&mut players).unwrap();
    assert_close(crowd.palette(0).matrix(0).translation().x, 0.5, 1e-4);
}

#[test]
fn a_crowd_goes_on_when_an_asset_is_unloaded() {
    let (mut players, mut crowd) = sliders(3);
    players.insert(0, Player::new(&Random(1).asset(9, false, false)));
    crowd.evaluate(&mut players).unwrap();
    assert_eq!(crowd.first_bone(1), 9);
    players[0] = Player::new(&Random(2).asset(4, false, false));
    crowd.update(&mut players, 0.5).unwrap();
    assert_eq!(crowd.first_bone(1), 4);
    assert_close(crowd.palette(3).matrix(0).translation().x, 0.52, 1e-4);
}

#[test]
fn held_poses_stay_while_others_change_their_assets_and_assets_are_unloaded() {
    for skinning in [Skinning::Linear, Skinning::DualQuat] {
        let random = &mut Random(5);
        let assets = assets(random, true);
        let mut players = players(&assets, 24, random);
        for player in &mut players {
            player.play("A", Play::looping()).unwrap();
            player.set_detail(Detail::HIDDEN);
        }
        let mut crowd = Crowd::new(&assets[0], skinning);
        crowd.update(&mut players, 0.1).unwrap();
        let held = |crowd: &Crowd| -> Vec<_> {
            (0..24).step_by(2).map(|index| format!("{:?}", crowd.palette(index))).collect()
        };
        let first = held(&crowd);
        for _ in 0..12 {
            for _ in 0..3 {
                let joints = 1 + random.below(60);
                players[random.below(12) * 2 + 1] = Player::new(&random.asset(joints, true, false));
            }
            crowd.update(&mut players, 0.1).unwrap();
            assert!(held(&crowd) == first);
        }
    }
}
