use proptest::prelude::*;
use sinew::clip::Level;
use sinew::crowd::{BoneBounds, Bounds, Character, Crowd};
use sinew::glam::{Mat4, Vec3};
use sinew::ik::Body;
use sinew::player::{Detail, Socket};
use sinew::skin::{Bone, Palette, Skin};
use sinew::{Asset, Buffers, Error, Play, Player, Skinning, Time, Transform};

use crate::fixtures::*;
use crate::random::{self, Random};

pub fn bits(palette: Palette<'_>) -> Vec<u32> {
    match palette {
        Palette::Matrices(matrices) => bytemuck::cast_slice(matrices).to_vec(),
        Palette::DualQuats { rigid, stretch } => {
            [bytemuck::cast_slice(rigid), bytemuck::cast_slice(stretch.unwrap_or_default())]
                .concat()
        }
    }
}

/// Bones in any order, with some joints twice and some not at all.
pub fn with_odd_skin(asset: &Asset, random: &mut Random) -> Asset {
    let all: Vec<Bone> = asset.skin().bones().collect();
    let bones: Vec<_> =
        (0..all.len() + random.below(4)).map(|_| all[random.below(all.len())]).collect();
    asset.to_builder().skin(Skin::new(asset.skeleton(), bones).unwrap()).build().unwrap()
}

pub fn sliders(count: usize) -> (Vec<Player>, Crowd) {
    let skeleton = chain::<1>().0;
    let asset = Asset::builder(&skeleton)
        .skin(Skin::at_rest(&skeleton))
        .clip(slide("A", &skeleton, 0.0, 1.0))
        .build()
        .unwrap();
    let start = |index| {
        let mut player = Player::new(&asset);
        player.play("A", Play::once().start_at(index as f32 / 100.0)).unwrap();
        player
    };
    ((0..count).map(start).collect(), Crowd::new(&asset, Skinning::Linear))
}

fn x_in(crowd: &Crowd, index: usize) -> f32 {
    crowd.palettes().matrix(index).translation().x
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_crowd_gives_the_bits_of_one_at_a_time(seed: u64, joints in 1_usize..40, count in 0_usize..70, parts in 1_usize..4, scaled: bool, dual: bool) {
        let (random, skinning) = (&mut Random(seed), if dual { Skinning::DualQuat } else { Skinning::Linear });
        let asset = with_odd_skin(&random.asset(joints, scaled, false), random);
        let asset = asset.with_added_level([Level::ModelSpace, Level::ShaderReady][random.below(2)], Skinning::DualQuat).unwrap();
        let joint = asset.skeleton().joint_at(random.below(joints)).unwrap();
        let socket = Socket::new(joint, Transform::from_translation(random.vector()));
        let mut crowd = Crowd::new(&asset, skinning);
        let sockets = [socket, Socket::new(joint, Transform::IDENTITY)].map(|socket| (crowd.add_socket(socket).unwrap(), socket));
        let (mut players, mut buffers) = (vec![Player::new(&asset); count], vec![Buffers::new(&asset, skinning); count]);
        for _ in 0..6 {
            for (index, player) in players.iter_mut().enumerate() {
                let level = [Level::ParentSpace, Level::ShaderReady][random.below(2)];
                player.set_detail(Detail::FULL.every(1 + random.below(5) as u32 / 4, index).level(level));
                match random.below(20) {
                    0..8 => player.change(["A", "B", "C"][random.below(3)], Play::looping().fade(0.15)).unwrap(),
                    8 => player.override_scale(joint, Vec3::splat(1.5)).unwrap(),
                    9..13 => player.clear_overrides(),
                    _ => {}
                }
            }
            crowd.parts(&mut players, parts).try_for_each(|part| part.update(0.1)).unwrap();
            prop_assert_eq!(crowd.palettes().len(), count * asset.skin().len());
            for (index, (player, buffers)) in players.iter().zip(&mut buffers).enumerate() {
                let frame = player.evaluate(buffers);
                prop_assert_eq!(bits(crowd.palette(index)), bits(frame.palette()));
                prop_assert_eq!(crowd.morph_weights(index), frame.morph_weights());
                prop_assert_eq!(crowd.palettes().matrix(index * asset.skin().len()), frame.palette().matrix(0));
                for (id, socket) in &sockets {
                    prop_assert_eq!(crowd.socket(index, *id), frame.socket(socket));
                }
            }
        }
    }

    #[test]
    fn bounds_hold_every_vertex_at_any_time_and_little_more(seed: u64, joints in 1_usize..12, scaled: bool) {
        let random = &mut Random(seed);
        let asset = random.asset(joints, scaled, true);
        // The clip's curve would take the morph below 0.
        let clip = asset.clips()[0].to_builder().curve("Bulge", sinew::curve::Channel::linear([(0.0, 0.0), (0.5, 1.0)]).unwrap()).build().unwrap();
        let (bounds, mut player) = (Bounds::of(&asset, &clip).unwrap(), Player::new(&asset));
        player.play(&clip, Play::looping()).unwrap();
        let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
        for _ in 0..100 {
            player.update(0.0171).unwrap();
            for &point in &points_of(&player, Skinning::Linear)[joints..] {
                (min, max) = (min.min(point), max.max(point));
            }
        }
        prop_assert!(min.cmpge(bounds.min).all() && max.cmple(bounds.max).all(), "{min} to {max} in {bounds:?}");
        prop_assert!(bounds.min.distance(bounds.max) < 3.0 * min.distance(max));
    }

    #[test]
    fn bone_bounds_hold_every_vertex_of_a_pose_that_no_clip_has(seed: u64, joints in 1_usize..12, scaled: bool) {
        let asset = Random(seed).asset(joints, scaled, true);
        let mut player = Player::new(&asset);
        player.play(&asset.clips()[0], Play::looping().start_at(0.3)).unwrap();
        player.override_translation(asset.skeleton().joint_at(0).unwrap(), Vec3::splat(50.0)).unwrap();
        let mut buffers = Buffers::new(&asset, Skinning::Linear);
        let Palette::Matrices(palette) = player.evaluate(&mut buffers).palette() else { unreachable!() };
        let bounds = BoneBounds::new(&asset).around(palette).unwrap().grown(1e-3);
        for &point in &points_of(&player, Skinning::Linear)[joints..] {
            prop_assert!(point.cmpge(bounds.min).all() && point.cmple(bounds.max).all(), "{point} in {bounds:?}");
        }
    }
}

#[test]
fn bounds_without_meshes_hold_the_joints_and_can_be_moved() {
    let player = player_of([slide("A", &chain::<3>().0, 0.0, 1.0)]);
    let bounds = Bounds::of(player.asset(), &player.asset().clips()[0]).unwrap().grown(-0.03);
    assert_near(bounds.min, Vec3::ZERO, 1e-4);
    assert_near(bounds.max, Vec3::X * 3.0, 1e-4);
    assert_near(bounds.transformed(Mat4::from_quat(rz(-90.0))).min, Vec3::Y * -3.0, 1e-4);
}

#[test]
fn a_kept_pose_follows_its_character_to_another_index() {
    let (mut players, mut crowd) = sliders(40);
    players.iter_mut().for_each(|player| player.set_detail(Detail::HIDDEN));
    crowd.evaluate(&mut players).unwrap();
    players.swap_remove(3);
    crowd.update(&mut players, 0.5).unwrap();
    assert_eq!(crowd.len(), 39);
    assert_close(x_in(&crowd, 2), 0.02, 1e-4);
    assert_close(x_in(&crowd, 3), 0.89, 1e-4);
}

#[test]
fn a_character_that_fails_is_named_and_the_others_go_on() {
    let (mut players, mut crowd) = sliders(40);
    #[derive(Clone)]
    struct Broken;
    impl sinew::adjust::Stage for Broken {
        fn apply(&self, body: &mut Body<'_>) -> sinew::Result<()> {
            body.pose().skeleton().joint("Tail").map(drop)
        }
        fn save(&self, _: &mut sinew::adjust::StateWriter<'_>) {}
        fn restore(&mut self, _: &mut sinew::adjust::StateReader<'_>) {}
    }
    players[37].add_stage(Broken).unwrap();
    assert_refused(crowd.update(&mut players, -1.0), "-1");
    assert_eq!((crowd.len(), players[0].time()), (0, 0.0));
    let results: Vec<_> = crowd.parts(&mut players, 3).map(|part| part.update(0.5)).collect();
    assert!(
        matches!(results[..], [Ok(()), Ok(()), Err(Error::Character { index: 37, .. })]),
        "{results:?}"
    );
    assert_close(x_in(&crowd, 38), 0.88, 1e-4);
}

#[cfg(feature = "rayon")]
#[test]
fn rayon_gives_the_same_palettes() {
    let ((mut players, mut crowd), (mut twins, mut alone)) = (sliders(99), sliders(99));
    crowd.par_update(&mut players, 0.25).and_then(|()| alone.update(&mut twins, 0.25)).unwrap();
    assert_eq!(crowd.palettes(), alone.palettes());
    assert_close(x_in(&crowd, 50), 0.75, 1e-4);
}

#[test]
fn a_games_own_character_can_place_its_feet() {
    #[derive(Clone)]
    struct Walker(Player, sinew::ik::Feet);
    impl Character for Walker {
        fn advance(&mut self, step: Time) -> sinew::Result<()> {
            self.0.advance(step)
        }
        fn player(&self) -> &Player {
            &self.0
        }
    }
    let asset = Random(7).asset(40, false, false);
    let (mut player, mut buffers) = (Player::new(&asset), Buffers::new(&asset, Skinning::Linear));
    let mut feet = random::rig_for_ik(&mut player).1;
    let (mut walker, mut crowd) =
        (Walker(player.clone(), feet.clone()), Crowd::new(&asset, Skinning::Linear));
    crowd
        .update_with(&mut [&mut walker], 0.1, |walker, body| {
            walker.1.place(body, Transform::IDENTITY, body.elapsed(), random::ramp)
        })
        .unwrap();
    assert_ne!(crowd.palette(0), player.evaluate(&mut buffers).palette());
    let placed = player.evaluate_with(&mut buffers, |body| {
        feet.place(body, Transform::IDENTITY, 0.1, random::ramp)
    });
    assert_eq!(crowd.palette(0), placed.unwrap().palette());
}

#[test]
fn a_step_of_the_games_own_runs_for_each_pose_that_is_due_with_the_time_since_the_last() {
    let asset = Random(7).asset(9, false, false);
    let (mut alone, mut buffers) = (Player::new(&asset), Buffers::new(&asset, Skinning::Linear));
    alone.set_detail(Detail::FULL.every(4, 1));
    let (mut crowded, mut crowd) = ([alone.clone()], Crowd::new(&asset, Skinning::Linear));
    let mut times = [Vec::new(), Vec::new()];
    let mut note = |whose: usize, body: &mut Body<'_>| {
        times[whose].push(body.elapsed().seconds());
        body.turn(asset.skeleton().joint("J0")?, sinew::glam::Quat::from_rotation_y(1.0))
    };
    for _ in 0..12 {
        alone.update(0.25).unwrap();
        let frame = alone.evaluate_with(&mut buffers, |body| note(0, body)).unwrap();
        crowd.update_with(&mut crowded, 0.25, |_, body| note(1, body)).unwrap();
        assert_eq!(crowd.palette(0), frame.palette());
    }
    assert_eq!(times, [[0.25, 0.5, 1.0, 1.0]; 2]);
    // A pose that was kept with the step does not pass for one without.
    assert_ne!(crowd.palette(0), alone.evaluate(&mut buffers).palette());
}

#[test]
fn no_time_is_lost_or_counted_twice_between_steps_of_the_games_own() {
    let asset = Random(7).asset(9, false, false);
    let (mut player, mut buffers) = (Player::new(&asset), Buffers::new(&asset, Skinning::Linear));
    for updates in [2, 0, 1, 3] {
        (0..updates).for_each(|_| player.update(0.25).unwrap());
        let mut elapsed = None;
        player
            .evaluate_with(&mut buffers, |body| {
                elapsed = Some(body.elapsed().seconds());
                Ok(())
            })
            .unwrap();
        assert_eq!(elapsed, Some(0.25 * f64::from(updates)));
    }
}
