use sinew::clip::Level;
use sinew::glam::Vec3;
use sinew::ik::{Chain, Goal};
use sinew::player::{Detail, Layer};
use sinew::pose::Mask;
use sinew::{Buffers, Play, Player, Skinning};

use crate::fixtures::*;
use crate::random::Random;

fn slider() -> Player {
    let mut player = player_of([slide("A", &chain::<3>().0, 0.0, 1.0)]);
    player.play("A", Play::looping()).unwrap();
    player
}

fn step(player: &mut Player) -> bool {
    player.update(0.01).unwrap();
    player.is_pose_due()
}

#[test]
fn turns_spread_the_poses_evenly_over_the_frames() {
    let mut players = vec![slider(); 12];
    for (index, player) in players.iter_mut().enumerate() {
        player.set_detail(Detail::FULL.every(4, index));
    }
    let due = [(); 9].map(|()| players.iter_mut().map(step).filter(|&due| due).count());
    assert_eq!(due, [12, 3, 3, 3, 3, 3, 3, 3, 3]);
}

#[test]
fn changing_the_rate_never_holds_a_pose_for_longer_than_the_slowest() {
    let (mut player, mut random, mut held) = (slider(), Random(1), 0);
    for _ in 0..2000 {
        player.set_detail(Detail::FULL.every(1 + random.below(5) as u32, random.below(99)));
        held = if step(&mut player) { 1 } else { held + 1 };
        assert!(held <= 5);
    }
}

#[test]
fn a_hidden_pose_stays_and_is_fresh_as_soon_as_it_is_seen() {
    let mut player = slider();
    let (joint, mut buffers) = (
        player.asset().skeleton().joint("J0").unwrap(),
        Buffers::new(player.asset(), Skinning::Linear),
    );
    let mut x = |player: &Player| player.evaluate(&mut buffers).joint(joint).translation().x;
    player.set_detail(Detail::HIDDEN);
    for _ in 0..3 {
        assert_eq!(x(&player), 0.0);
        player.update(0.25).unwrap();
    }
    player.set_detail(Detail::FULL.every(100, 7));
    assert_close(x(&player), 0.75, 1e-4);
}

#[test]
fn clocks_events_and_root_motion_are_the_same_at_any_detail() {
    let asset = Random(2)
        .asset(9, false, false)
        .with_added_level(Level::ShaderReady, Skinning::Linear)
        .unwrap();
    let far = Detail::FULL.every(5, 3).without_ik().level(Level::ShaderReady);
    let mut players = [Detail::FULL, far, Detail::HIDDEN].map(|detail| {
        let mut player = Player::new(&asset);
        player.set_detail(detail);
        player
    });
    let mut events = 0;
    for frame in 0..200 {
        let seen = players.each_mut().map(|player| {
            player.change(["A", "B"][frame / 70 % 2], Play::looping().fade(0.3)).unwrap();
            player.update(0.03).unwrap();
            (player.time(), format!("{:?}", player.events()), player.root_motion())
        });
        assert!(seen[1] == seen[0] && seen[2] == seen[0], "{seen:?}");
        events += players[0].events().len();
    }
    assert!(events > 10);
}

#[test]
fn ik_fades_out_and_in_even_while_paused_but_only_in_sight() {
    let (skeleton, [root, _, tip]) = chain::<3>();
    let mut player = Player::new(&sinew::Asset::builder(&skeleton).build().unwrap());
    let solver = player.add_ik(Chain::new(&skeleton, root, tip).unwrap()).unwrap();
    player.set_goal(solver, Goal::at(Vec3::Y * 5.0)).unwrap();
    player.update(0.1).unwrap();
    player.set_paused(true);
    let degrees = |player: &Player| degrees_z(pose_of(player)[0].rotation);
    for (detail, angles) in [
        (Detail::FULL.without_ik(), [90.0, 45.0, 0.0, 0.0]),
        (Detail::FULL, [0.0, 45.0, 90.0, 90.0]),
    ] {
        player.set_detail(detail);
        for wanted in angles {
            assert_close(degrees(&player), wanted, 0.01);
            player.update(0.1).unwrap();
        }
    }
    player.set_detail(Detail::HIDDEN);
    player.set_detail(Detail::FULL.without_ik());
    assert_close(degrees(&player), 0.0, 0.01);
}

#[test]
fn players_made_one_a_frame_still_take_turns() {
    let mut players = Vec::new();
    for index in 0..96 {
        players.push(slider());
        players[index].set_detail(Detail::FULL.every(4, index));
        players.iter_mut().for_each(|player| _ = step(player));
    }
    assert_eq!([(); 4].map(|()| players.iter_mut().map(step).filter(|&due| due).count()), [24; 4]);
}

#[test]
fn a_clone_a_seek_and_a_restore_ask_for_a_pose_and_snapshots_know_no_detail() {
    let (mut player, mut full, far) = (slider(), slider(), Detail::FULL.every(100, 0));
    player.set_detail(far);
    assert_eq!(
        [step(&mut player), step(&mut player), step(&mut full), step(&mut full)],
        [true, false, true, true]
    );
    assert_eq!(player.snapshot(), full.snapshot());
    assert!(step(&mut player.clone()));
    player.restore(&full.snapshot()).unwrap();
    assert_eq!((step(&mut player), step(&mut player), player.detail()), (true, false, far));
    player.seek(0.5).unwrap();
    assert!(player.is_pose_due());
}

#[test]
fn a_higher_level_is_used_only_while_one_clip_is_all_that_shows() {
    let asset = slider().asset().with_added_level(Level::ShaderReady, Skinning::Linear).unwrap();
    let mut player = Player::new(&asset);
    let (skeleton, upper) = (asset.skeleton(), Layer::new("Upper"));
    let upper = player.add_layer(upper.mask(Mask::none(skeleton))).unwrap();
    player.play("A", Play::looping()).and_then(|()| player.update(0.11)).unwrap();
    // The nearest of 30 frames a second is at 0.1 s.
    for (level, x) in [
        (Level::ShaderReady, 0.1),
        (Level::ModelSpace, 0.11),
        (Level::ParentSpace, 0.11),
        (Level::ShaderReady, 0.1),
    ] {
        player.set_detail(Detail::FULL.level(level));
        assert_close(x_of(&player), x, 1e-4);
    }
    player.layer_mut(upper).play("A", Play::looping().cut()).unwrap();
    assert_close(x_of(&player), 0.11, 1e-4);
}
