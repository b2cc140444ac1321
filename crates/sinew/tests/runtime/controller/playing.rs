use sinew::machine::{Condition, Layer, LayerId, Machine, Plays, State, Transition};
use sinew::{Asset, Controller, Play};

use super::{after, controller, layer_of};
use crate::fixtures::*;

#[test]
fn the_rest_pose_never_flashes_at_the_start_or_in_a_state_that_is_left_at_once() {
    let (skeleton, _) = chain::<1>();
    let asset = Asset::builder(&skeleton)
        .set_clips(["A", "B", "C"].map(|name| slide(name, &skeleton, 10.0, 10.0)))
        .build()
        .unwrap();
    for (through, blend) in
        [(Plays::Clip("B".into()), 0.3), (Plays::Nothing, 0.3), (Plays::Nothing, 0.0)]
    {
        let (mut definition, [a, b, c]) = layer_of(["A", "B", "C"]);
        definition.layers[0].states[1].plays = through;
        definition.transition(Transition::new(a, b).after(0.25).blend(blend));
        definition.transition(Transition::new(b, c).blend(0.3));
        let mut controller = Controller::new(&asset, &Machine::new(definition).unwrap()).unwrap();
        for _ in 0..20 {
            assert_eq!(x_of(controller.player()), 10.0);
            controller.update(0.05).unwrap();
        }
        assert!(controller.is_in(c));
    }
}

#[test]
fn an_attack_plays_over_the_legs_and_blends_back_into_whatever_they_do() {
    let (skeleton, [legs, arm]) = chain();
    let clips = [("Idle", 0.0, 0.0), ("Walk", 20.0, 10.0), ("Attack", -50.0, 90.0)];
    let clips =
        clips.map(|(name, low, high)| turned(name, &skeleton, &[(legs, rz(low)), (arm, rz(high))]));
    let (mut definition, [idle, walking]) = layer_of(["Idle", "Walk"]);
    let (walk, attack) = (definition.flag("WALK"), definition.trigger("ATTACK", 0.1));
    let top = definition.layer(Layer::new("Attack").mask("J1", 1.0, 0));
    let [ready, swing] = [State::nothing("Ready"), State::clip("Swing", "Attack").once()]
        .map(|state| definition.state(top, state));
    definition.transition(Transition::new(idle, walking).when(walk).blend(0.25));
    definition.transition(Transition::new(ready, swing).when(attack).blend(0.1));
    definition.transition(Transition::new(swing, ready).when(Condition::end()).blend(0.5));
    let asset = Asset::builder(&skeleton).set_clips(clips).build().unwrap();
    let mut controller = Controller::new(&asset, &Machine::new(definition).unwrap()).unwrap();

    controller.trigger(attack);
    for (walking, step, wanted) in [
        (false, 0.5, [0.0, 90.0]),
        (true, 0.5, [20.0, 90.0]),
        (true, 0.25, [20.0, 50.0]),
        (true, 0.25, [20.0, 10.0]),
    ] {
        controller.set_flag(walk, walking);
        controller.update(step).unwrap();
        pose_of(controller.player())
            .iter()
            .zip(wanted)
            .for_each(|(joint, angle)| assert_close(degrees_z(joint.rotation), angle, 0.01));
    }
}

#[test]
fn a_one_off_clip_gives_way_to_the_state_that_the_logic_has_reached() {
    let (mut definition, [a, b]) = layer_of(["A", "B"]);
    definition.transition(Transition::new(a, b).after(0.75));
    let mut controller = controller(definition);
    controller.play_one_off(LayerId::BASE, "C", Play::once().cut()).unwrap();
    assert_eq!(after(&mut controller, 0.875), "B");
    assert_close(x_of(controller.player()), 20.875, 1e-4);
    controller.update(0.175).unwrap();
    assert!(!controller.is_playing_one_off(LayerId::BASE));
    assert_close(x_of(controller.player()), (21.0 + 10.3) / 2.0, 1e-4);
}

#[test]
fn a_save_game_outlives_new_inputs_and_states() {
    let (mut old, [a, b]) = layer_of(["A", "B"]);
    let go = old.flag("GO");
    old.transition(Transition::new(a, b).when(go).blend(1.0));
    let mut saved = controller(old);
    saved.set_flag(go, true);
    saved.update(0.5).unwrap();

    let (mut new, [_, b, _]) = layer_of(["C", "B", "A"]);
    let [added, go] = ["ADDED", "GO"].map(|name| new.flag(name));
    let mut loaded = controller(new);
    loaded.restore(&saved.snapshot()).unwrap();
    assert!(loaded.is_in(b) && loaded.stepper().flag(go) && !loaded.stepper().flag(added));
    assert_eq!(x_of(loaded.player()), x_of(saved.player()));
}

#[test]
fn a_loop_cut_off_at_its_end_starts_no_further_pass_at_any_speed() {
    let (skeleton, _) = chain::<1>();
    let marked = slide("A", &skeleton, 0.0, 1.0).with_marker("start", 0.0).unwrap();
    let asset = Asset::builder(&skeleton)
        .clip(marked)
        .clip(slide("B", &skeleton, 0.0, 0.0))
        .build()
        .unwrap();
    for speed in [1.0, 1.1, 1.3, 0.7] {
        let (mut definition, [a, b]) = layer_of(["A", "B"]);
        definition.layers[0].states[0].speed = speed;
        definition
            .transition(Transition::new(a, b).when(Condition::end()).after(7.5 / speed).blend(0.0));
        let mut controller = Controller::new(&asset, &Machine::new(definition).unwrap()).unwrap();
        controller.update(20.0).unwrap();
        let starts = controller
            .player()
            .events()
            .iter()
            .filter(|event| event.kind() == sinew::player::EventKind::Marker("start"));
        assert_eq!(starts.count(), 8, "at speed {speed}");
    }
}

#[test]
fn a_base_layer_that_has_shown_the_rest_pose_fades_from_it() {
    let (mut definition, [a, b]) = layer_of(["A", "B"]);
    definition.layers[0].states[0].plays = Plays::Nothing;
    definition.transition(Transition::new(a, b).after(1.0).blend(1.0));
    let mut controller = controller(definition);
    controller.update(1.25).unwrap();
    assert_close(x_of(controller.player()), 10.25 / 4.0, 1e-4);
}

#[test]
fn a_ping_pong_comes_back_from_a_one_off_on_its_way_back() {
    let (mut definition, _) = layer_of(["A"]);
    definition.layers[0].states[0].repeat = sinew::machine::Repeat::PingPong;
    let mut controller = controller(definition);
    controller
        .play_one_off(LayerId::BASE, "C", Play::looping())
        .and_then(|()| controller.update(1.25))
        .unwrap();
    controller.end_one_off(LayerId::BASE);
    controller.update(0.25).unwrap();
    assert_close(x_of(controller.player()), 0.5, 1e-4);
    controller.update(0.25).unwrap();
    assert_eq!(controller.player().time(), 0.25);
}
