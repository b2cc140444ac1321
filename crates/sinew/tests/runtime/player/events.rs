use sinew::player::{EventKind, Layer};
use sinew::{Play, Player};

use crate::fixtures::*;

fn marked(markers: &[(&str, f64)]) -> Player {
    let (skeleton, _) = chain::<1>();
    player_of(["A", "B"].map(|name| {
        let clip = slide(name, &skeleton, 0.0, 1.0);
        markers.iter().fold(clip, |clip, &(marker, time)| clip.with_marker(marker, time).unwrap())
    }))
}

fn heard(player: &mut Player, steps: &[f64]) -> String {
    let mut words = Vec::new();
    for &step in steps {
        player.update(step).unwrap();
        words.extend(player.events().iter().map(|event| match event.kind() {
            EventKind::Marker(name) => name.to_owned(),
            kind => format!("{kind:?}"),
        }));
    }
    words.join(" ")
}

fn heard_playing(markers: &[(&str, f64)], how: Play, steps: &[f64]) -> String {
    let mut player = marked(markers);
    player.play("A", how).unwrap();
    heard(&mut player, steps)
}

#[test]
fn a_hitch_loses_no_event() {
    for steps in [&[3.25][..], &[0.25; 13]] {
        assert_eq!(
            heard_playing(&[("m", 0.5)], Play::looping(), steps),
            "Change m Loop m Loop m Loop"
        );
    }
}

#[test]
fn a_marker_at_the_start_fires_once() {
    assert_eq!(heard_playing(&[("m", 0.0)], Play::looping(), &[0.0, 0.0, 0.1, 0.0]), "Change m");
}

#[test]
fn markers_fire_backwards_in_reverse() {
    let markers = [("early", 0.25), ("late", 0.75)];
    assert_eq!(heard_playing(&markers, Play::once().speed(-1.0), &[0.9]), "Change late early");
    assert_eq!(
        heard_playing(&markers, Play::looping().speed(-1.0), &[1.3]),
        "Change late early Loop late"
    );
}

#[test]
fn markers_on_the_ends_fire_once_for_each_visit() {
    let markers = [("first", 0.0), ("last", 1.0)];
    assert_eq!(
        heard_playing(&markers, Play::looping(), &[1.0, 0.5, 0.5]),
        "Change first last Loop first last Loop first"
    );
    assert_eq!(
        heard_playing(&markers, Play::ping_pong(), &[1.0, 1.5]),
        "Change first last Loop first Loop"
    );
    assert_eq!(heard_playing(&markers, Play::once(), &[1.0, 1.0, 1.0]), "Change first last End");
}

#[test]
fn turning_round_on_a_marker_does_not_fire_it_again() {
    let mut player = marked(&[("m", 0.5)]);
    player.play("A", Play::once()).unwrap();
    assert_eq!(heard(&mut player, &[0.5]), "Change m");
    player.set_speed(-1.0).unwrap();
    assert_eq!(heard(&mut player, &[0.6]), "End");
}

#[test]
fn a_seek_skips_what_lies_between() {
    let mut player = marked(&[("skipped", 0.25), ("met", 0.5)]);
    player.play("A", Play::once()).and_then(|()| player.seek(0.5)).unwrap();
    assert_eq!(heard(&mut player, &[0.1]), "Change met");
}

#[test]
fn restarting_the_same_clip_is_no_change() {
    let mut player = marked(&[]);
    player.play("A", Play::once()).and_then(|()| player.update(0.1)).unwrap();
    player.play("A", Play::once()).unwrap();
    assert_eq!(heard(&mut player, &[0.1]), "");
}

#[test]
fn events_of_all_clips_and_layers_come_in_order_with_the_weight_of_their_instant() {
    let mut player = marked(&[("m", 0.5)]);
    let top = player.add_layer(Layer::new("Top").weight(0.5)).unwrap();
    player.play("A", Play::once()).and_then(|()| player.update(0.25)).unwrap();
    player.play("B", Play::once().fade(1.0)).unwrap();
    player.layer_mut(top).play("A", Play::once().cut().start_at(0.125)).unwrap();
    player.update(0.6).unwrap();
    let markers = player.events().iter().filter(|event| event.kind() == EventKind::Marker("m"));
    let heard: Vec<_> =
        markers.map(|event| (event.clip().name(), event.layer().index(), event.weight())).collect();
    assert_eq!(heard, [("A", 0, 0.75), ("A", 1, 0.5), ("B", 0, 0.5)]);
}

#[test]
fn a_loop_that_is_cut_off_as_it_wraps_does_not_start_another_pass() {
    let mut player = marked(&[("m", 0.0)]);
    player
        .play("A", Play::looping())
        .and_then(|()| player.queue("B", Play::looping().cut()))
        .unwrap();
    assert_eq!(heard(&mut player, &[1.5]), "Change m Loop Change m");
}
