use sinew::player::{Detail, Layer, LayerId};
use sinew::{Buffers, Play, Player, Skinning, Time};

use crate::fixtures::*;

/// In `A`, x is the clip's time; in `B` it is 10 more.
fn player() -> Player {
    let (skeleton, _) = chain::<1>();
    player_of([slide("A", &skeleton, 0.0, 1.0), slide("B", &skeleton, 10.0, 11.0)])
}

fn x_after(how: Play, seconds: f64) -> f32 {
    let mut player = player();
    player.play("A", how).and_then(|()| player.update(seconds)).unwrap();
    x_of(&player)
}

#[test]
fn each_way_of_playing_is_where_it_should_be() {
    for (how, seconds, x) in [
        (Play::once(), 2.25, 1.0),
        (Play::looping(), 2.25, 0.25),
        (Play::ping_pong(), 1.25, 0.75),
        (Play::ping_pong(), 2.25, 0.25),
        (Play::once().speed(-1.0), 0.25, 0.75),
        (Play::looping().speed(-2.0), 1.125, 0.75),
        (Play::looping().start_at(0.5), 0.75, 0.25),
        (Play::looping().speed(0.0).start_at(2.5), 9.0, 0.5),
    ] {
        assert_close(x_after(how, seconds), x, 1e-4);
    }
}

#[test]
fn play_restarts_and_change_does_not() {
    let mut player = player();
    player.change("A", Play::once()).and_then(|()| player.update(0.5)).unwrap();
    player.change(player.asset().clip("A").unwrap(), Play::looping().cut()).unwrap();
    assert_eq!(player.time(), 0.5);
    player.update(3.0).and_then(|()| player.change("A", Play::once())).unwrap();
    assert!(player.is_finished());
    player.play("A", Play::once().cut()).unwrap();
    assert_eq!((player.time(), player.is_finished()), (0.0, false));
}

#[test]
fn pause_seek_and_speed_steer_the_clock() {
    let mut player = player();
    player.play("A", Play::once()).and_then(|()| player.seek(0.5)).unwrap();
    player.set_paused(true);
    player.update(0.25).unwrap();
    assert_eq!(player.time(), 0.5);
    player.set_paused(false);
    player.set_speed(2.0).and_then(|()| player.update(5.0)).unwrap();
    player.set_speed(-0.5).and_then(|()| player.update(0.5)).unwrap();
    assert_eq!((player.time(), player.is_finished()), (0.75, false));
}

#[test]
fn an_hour_of_frames_at_an_odd_speed_does_not_drift() {
    let mut player = player();
    player.play("A", Play::looping().speed(1.0 + 1.0 / 1024.0)).unwrap();
    (0..216_000).for_each(|_| player.update(1.0_f32 / 60.0).unwrap());
    // 3,600 s and 3600/1024 s more, less the whole loops.
    assert_eq!(
        player.layer(LayerId::BASE).exact_time(),
        Time::from_ticks(705_600_000 * 528 / 1024)
    );
}

#[test]
fn a_queued_clip_gets_the_time_left_over() {
    for first in [Play::once(), Play::looping()] {
        let mut player = player();
        player.queue("A", first).and_then(|()| player.queue("B", Play::once().cut())).unwrap();
        player.update(1.25).unwrap();
        assert_close(x_of(&player), 10.25, 1e-4);
    }
}

#[test]
fn play_clears_the_queue() {
    let mut player = player();
    player.play("A", Play::once()).and_then(|()| player.queue("B", Play::once())).unwrap();
    player.play("A", Play::once()).and_then(|()| player.update(3.0)).unwrap();
    assert_eq!(player.clip().unwrap().name(), "A");
}

#[test]
fn skipped_frames_keep_the_pose_while_the_clock_and_events_go_on() {
    let mut player = player();
    let (joint, mut buffers) = (
        player.asset().skeleton().joint("J0").unwrap(),
        Buffers::new(player.asset(), Skinning::Linear),
    );
    player.play("A", Play::looping()).unwrap();
    player.set_detail(Detail::FULL.every(3, 2));
    let seen = [(); 6].map(|()| {
        player.update(0.25).unwrap();
        let quarters = (player.evaluate(&mut buffers).joint(joint).translation().x * 4.0).round();
        (quarters, player.is_pose_due(), player.events().len())
    });
    assert_eq!(
        seen,
        [
            (1.0, true, 1),
            (1.0, false, 0),
            (1.0, false, 0),
            (0.0, true, 1),
            (0.0, false, 0),
            (0.0, false, 0)
        ]
    );

    let mut other = player.clone();
    other.play("B", Play::once().cut()).unwrap();
    assert_eq!(
        other.evaluate(&mut buffers).joint(joint).translation().x,
        10.0,
        "another player's pose is not reused"
    );
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let mut player = player();
    player.play("A", Play::looping()).and_then(|()| player.update(1.25)).unwrap();
    let before = (player.snapshot(), player.events().to_vec());
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_refused(player.update(bad), "a time step");
        assert_refused(player.seek(bad), "a time in seconds");
        assert_refused(player.set_speed(bad), "a speed");
        assert_refused(player.play("B", Play::once().speed(bad)), "a speed");
        assert_refused(player.change("A", Play::once().fade(bad)), "a fade's time");
        assert_refused(player.queue("B", Play::once().start_at(bad)), "a time in seconds");
        assert_refused(player.layer_mut(LayerId::BASE).set_weight(bad), "a weight");
        assert_refused(player.layer_mut(LayerId::BASE).set_clip_speed(bad), "a speed");
        assert_refused(player.add_layer(Layer::new("Top").weight(bad)), "a weight");
    }
    assert_refused(player.update(-0.1), "at least 0");
    assert_refused(player.update(1e8), "a million loops");
    assert_refused(player.play("C", Play::once()), "no clip named \"C\"");
    assert_refused(
        player.play(slide("Alien", &chain::<2>().0, 0.0, 1.0), Play::once()),
        "\"Alien\" was made for another skeleton",
    );
    assert_eq!((player.snapshot(), player.events().to_vec()), before);
}

#[test]
fn buffers_of_another_asset_are_made_to_fit() {
    let mut buffers = Buffers::new(player().asset(), Skinning::Linear);
    let (skeleton, joints) = chain::<20>();
    let long = player_of([slide("A", &skeleton, 0.0, 1.0)]);
    assert_eq!(long.evaluate(&mut buffers).joint(joints[19]).translation().x, 19.0);
}

#[test]
fn what_a_game_stores_can_go_to_other_threads() {
    fn shareable<T: Send + Sync + Clone + 'static>(_: &T) {}
    let player = player();
    shareable(&(
        player.clone(),
        player.asset().clone(),
        Buffers::new(player.asset(), Skinning::Linear),
    ));
    assert_eq!(std::thread::spawn(move || x_of(&player)).join().unwrap(), 0.0);
}
