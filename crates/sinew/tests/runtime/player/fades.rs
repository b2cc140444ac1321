use sinew::curve::Ease;
use sinew::player::LayerId;
use sinew::{Play, Player};

use crate::fixtures::*;

/// Playing `A`. The clips `A`, `B` and `C` hold x at 0, 10 and 20.
fn constants() -> Player {
    let (skeleton, _) = chain::<1>();
    let mut player = player_of(
        [("A", 0.0), ("B", 10.0), ("C", 20.0)].map(|(name, x)| slide(name, &skeleton, x, x)),
    );
    player.play("A", Play::looping()).unwrap();
    player
}

#[test]
fn an_interrupted_fade_goes_on_from_where_it_was() {
    for (next, end) in [("C", 20.0), ("A", 0.0)] {
        let mut player = constants();
        player.change("B", Play::looping().fade(1.0)).and_then(|()| player.update(0.5)).unwrap();
        player.change(next, Play::looping().fade(1.0)).unwrap();
        for quarter in 0..=4 {
            assert_close(x_of(&player), 5.0 + (end - 5.0) * quarter as f32 / 4.0, 1e-5);
            player.update(0.25).unwrap();
        }
        assert_eq!(player.layer(LayerId::BASE).mix().count(), 1);
    }
}

#[test]
fn commands_at_any_rate_keep_memory_bounded_and_the_pose_smooth() {
    for every in [1, 2, 7, 50] {
        let mut player = constants();
        for step in 0..2000 {
            let before = x_of(&player);
            if step % every == 0 {
                player.play(["B", "C", "A"][step / every % 3], Play::looping().fade(1.0)).unwrap();
            }
            assert_close(x_of(&player), before, 1e-5);
            player.update(0.002).unwrap();
            // At worst a fifth of the weight, on a clip 20 away, goes in a thirtieth of a second.
            assert_close(x_of(&player), before, 20.0 * 0.2 * 30.0 * 0.002);
            assert!(player.layer(LayerId::BASE).mix().count() <= 5);
        }
        player.play("C", Play::looping().fade(1.0)).and_then(|()| player.update(1.04)).unwrap();
        assert_eq!(x_of(&player), 20.0);
    }
}

#[test]
fn both_clips_keep_moving_in_a_fade() {
    let (skeleton, _) = chain::<1>();
    let mut player = player_of([slide("A", &skeleton, 0.0, 1.0), slide("B", &skeleton, 0.0, -8.0)]);
    player.play("A", Play::looping()).and_then(|()| player.update(0.25)).unwrap();
    player.play("B", Play::looping().fade(1.0)).and_then(|()| player.update(0.25)).unwrap();
    assert_close(x_of(&player), 0.75 * 0.5 + 0.25 * -2.0, 1e-4);
}

#[test]
fn a_fade_follows_its_easing() {
    let mut player = constants();
    player
        .play("B", Play::looping().fade(1.0).ease(Ease::EASE))
        .and_then(|()| player.update(0.3125))
        .unwrap();
    assert_close(x_of(&player), 5.375, 1e-4);
}

#[test]
fn the_default_fade_is_the_old_clips_out_and_the_new_clips_in() {
    let mut player = constants();
    let [a, b] = [("A", 9.0, 0.3), ("B", 0.2, 9.0)].map(|(name, fade_in, out)| {
        player.asset().clip(name).unwrap().with_fades(fade_in, out).unwrap()
    });
    player.play(&a, Play::looping().cut()).and_then(|()| player.play(&b, Play::looping())).unwrap();
    player.update(0.25).unwrap();
    assert_close(x_of(&player), 5.0, 1e-5);
}

#[test]
fn the_first_clip_never_fades_in_from_the_rest_pose() {
    let mut player = Player::new(constants().asset());
    player.change("B", Play::looping().fade(0.2)).unwrap();
    assert_eq!(x_of(&player), 10.0);
}

#[test]
fn a_joint_without_a_track_goes_to_rest_whatever_played_before() {
    let (skeleton, [_, finger]) = chain();
    let mut player =
        player_of([turned("A", &skeleton, &[(finger, rz(90.0))]), turned("B", &skeleton, &[])]);
    let mut buffers = sinew::Buffers::new(player.asset(), sinew::Skinning::Linear);
    for (clip, degrees) in [("A", 90.0), ("B", 0.0)] {
        player.play(clip, Play::once().cut()).unwrap();
        assert_close(
            degrees_z(player.evaluate(&mut buffers).joint_in_parent(finger).rotation),
            degrees,
            1e-4,
        );
    }
}
