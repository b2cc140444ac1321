use sinew::clip::Extraction;
use sinew::curve::Channel;
use sinew::player::{EventKind, Layer, LayerId};
use sinew::{Clip, Play, Player};

use crate::fixtures::*;

/// Half way through a clip that goes along X at 2 m/s, with one that stands at 10 m to go to.
fn moving() -> Player {
    let (skeleton, _) = chain::<1>();
    let run = slide("Run", &skeleton, 0.0, 2.0).with_marker("late", 0.6).unwrap();
    let mut player = player_of([run, slide("Stand", &skeleton, 10.0, 10.0)]);
    player.play("Run", Play::looping()).and_then(|()| player.update(0.5)).unwrap();
    player
}

/// Over the next tenth of a millisecond.
fn velocity(player: &Player) -> f32 {
    let mut later = player.clone();
    later.update(1e-4).unwrap();
    (x_of(&later) - x_of(player)) / 1e-4
}

#[test]
fn position_and_velocity_go_on_where_a_cross_fade_kinks() {
    let [mut inertial, mut faded] = [moving(), moving()];
    inertial.play("Stand", Play::looping().inertial(1.0)).unwrap();
    faded.play("Stand", Play::looping().fade(1.0)).unwrap();
    assert_close(x_of(&inertial), x_of(&moving()), 1e-6);
    assert_close(velocity(&inertial), 2.0, 0.02);
    assert_close(velocity(&faded), 2.0 + 9.0, 0.02);
}

#[test]
fn it_ends_on_the_new_clip_at_rest() {
    let mut player = moving();
    player
        .play("Stand", Play::looping().inertial(0.25))
        .and_then(|()| player.update(0.2499))
        .unwrap();
    assert_close(velocity(&player), 0.0, 0.2);
    player.update(0.0001).unwrap();
    assert_eq!(x_of(&player), 10.0);
    assert!(!player.layer(LayerId::BASE).is_fading());
}

#[test]
fn only_the_new_clip_is_sampled_however_often_it_is_interrupted() {
    let mut player = moving();
    for round in 0..50 {
        let before = [x_of(&player), velocity(&player)];
        player.play(["Stand", "Run"][round % 2], Play::looping().inertial(0.5)).unwrap();
        assert_close(x_of(&player), before[0], 1e-4);
        assert_close(velocity(&player), before[1], 0.1);
        player.update(0.05).unwrap();
        let layer = player.layer(LayerId::BASE);
        assert_eq!(layer.mix().count(), 1);
        // Smoothstep at a tenth.
        assert_close(layer.inertia(), 1.0 - 0.028, 1e-6);
    }
}

#[test]
fn it_takes_over_the_velocity_of_a_running_cross_fade() {
    let mut player = moving();
    player.play("Stand", Play::looping().fade(1.0)).and_then(|()| player.update(0.25)).unwrap();
    player.play("Run", Play::looping().inertial(1.0)).unwrap();
    // Three quarters of 2 m/s, and the 8.5 m between the two clips in a second.
    assert_close(velocity(&player), 1.5 + 8.5, 0.05);
}

#[test]
fn the_old_clip_fires_no_more_events() {
    let mut player = moving();
    player.play("Stand", Play::looping().inertial(0.5)).and_then(|()| player.update(0.2)).unwrap();
    let kinds: Vec<_> = player.events().iter().map(|event| event.kind()).collect();
    assert_eq!(kinds, [EventKind::Change]);
}

#[test]
fn a_layer_that_was_fading_in_keeps_what_shows_below_it() {
    let mut player = moving();
    let top = player.add_layer(Layer::new("Top")).unwrap();
    player.layer_mut(top).play("Stand", Play::looping().fade(1.0)).unwrap();
    player.update(0.25).unwrap();
    let before = [x_of(&player), velocity(&player)];
    player.layer_mut(top).play("Run", Play::looping().inertial(1.0)).unwrap();
    assert_close(x_of(&player), before[0], 1e-5);
    assert_close(velocity(&player), before[1], 0.05);
}

#[test]
fn root_motion_and_curves_run_out_with_it() {
    let (skeleton, [root]) = chain::<1>();
    let run = slide("Run", &skeleton, 0.0, 2.0).to_builder();
    let run = run.curve("effort", Channel::linear([(1.0, 4.0)]).unwrap());
    let run = run.root_motion(Extraction::new(root)).build().unwrap();
    let mut player =
        player_of([run, Clip::builder("Stand", &skeleton).duration(1.0).build().unwrap()]);
    let effort = player.asset().curve("effort").unwrap();
    player.play("Run", Play::looping()).and_then(|()| player.update(0.5)).unwrap();
    player.play("Stand", Play::looping().inertial(0.5)).and_then(|()| player.update(0.25)).unwrap();
    assert_close(player.curve(effort), 2.0, 1e-5);
    // The first half of a falling smoothstep has 13/32 of the whole time in it.
    assert_close(player.root_motion().translation.x, 2.0 * 0.5 * 13.0 / 32.0, 2e-3);
}
