use sinew::Time;
use sinew::machine::StateEvent::{Cycle, Enter, Exit};
use sinew::machine::{
    Condition, Layer, LayerId, Machine, Reason, Repeat, State, Stepper, Transition,
};

use super::{after, controller, layer_of};
use crate::fixtures::*;

#[test]
fn time_left_over_from_a_one_shot_goes_to_the_next_state() {
    let (mut definition, [a, b]) = layer_of(["A", "B"]);
    definition.layers[0].states[0].repeat = Repeat::Once;
    definition.transition(Transition::new(a, b).when(Condition::end()).blend(0.0));
    let mut controller = controller(definition);
    assert_eq!(after(&mut controller, 1.25), "B");
    assert_eq!(
        (controller.time_in_state(LayerId::BASE).seconds(), controller.player().time()),
        (0.25, 0.25)
    );
    assert_eq!(controller.stepper().transitions()[0].offset, Time::SECOND);
    assert_close(x_of(controller.player()), 10.25, 1e-4);
}

#[test]
fn a_loop_exits_at_its_end_with_the_time_carried_over() {
    let (mut definition, [a, b]) = layer_of(["A", "B"]);
    definition.transition(Transition::new(a, b).when(Condition::end()));
    let mut controller = controller(definition);
    assert_eq!([(); 4].map(|()| after(&mut controller, 0.3).to_owned()), ["A", "A", "A", "B"]);
    assert_eq!(controller.time_in_state(LayerId::BASE).seconds(), 0.2);
}

#[test]
fn a_long_fade_blocks_nothing_unless_it_locks() {
    for (locks, state) in [(false, "C"), (true, "B")] {
        let (mut definition, [a, b, c]) = layer_of(["A", "B", "C"]);
        let (next, mut slow) = (definition.flag("NEXT"), Transition::new(a, b).blend(10.0));
        slow.locks = locks;
        definition.transition(slow);
        definition.transition(Transition::new(b, c).when(next));
        let mut controller = controller(definition);
        controller.update(1.0).unwrap();
        controller.set_flag(next, true);
        assert_eq!(after(&mut controller, 0.0), state);
        assert_eq!(after(&mut controller, 9.0), "C");
    }
}

#[test]
fn one_pull_of_a_trigger_is_one_attack_in_each_layer_that_listens() {
    let (mut definition, [ready, swing, combo]) = layer_of(["A", "B", "C"]);
    let (attack, top) = (definition.trigger("ATTACK", 5.0), definition.layer(Layer::new("Face")));
    let [calm, angry] = ["Calm", "Angry"].map(|name| definition.state(top, State::nothing(name)));
    for (from, to) in [(ready, swing), (swing, combo), (calm, angry)] {
        definition.transition(Transition::new(from, to).when(attack));
    }
    definition.transition(Transition::new(swing, ready).when(Condition::end()));
    let mut controller = controller(definition);
    controller.trigger(attack);
    controller.update(4.0).unwrap();
    let entered: Vec<_> = controller.stepper().transitions().iter().map(|taken| taken.to).collect();
    assert_eq!(entered, [swing, angry, ready]);
}

#[test]
fn a_trigger_that_is_refused_expires_after_its_lifetime() {
    for (wait, state) in [(0.19, "B"), (0.2, "A")] {
        let (mut definition, [a, b]) = layer_of(["A", "B"]);
        let (jump, ground) = (definition.trigger("JUMP", 0.2), definition.flag("GROUND"));
        definition.transition(Transition::new(a, b).when(jump & ground));
        let mut controller = controller(definition);
        controller.trigger(jump);
        controller.update(wait).unwrap();
        controller.set_flag(ground, true);
        assert_eq!(after(&mut controller, 0.1), state);
    }
}

#[test]
fn a_cycle_is_reported_and_cannot_hang() {
    let (mut definition, [a, b]) = layer_of(["A", "B"]);
    definition.transition(Transition::new(a, b));
    definition.transition(Transition::new(b, a));
    let mut controller = controller(definition);
    controller.update(0.5).unwrap();
    assert_eq!(
        controller.state_events(),
        [Enter(a), Exit(a), Enter(b), Exit(b), Enter(a), Cycle(a)]
    );
    assert_eq!(controller.why_not(b), [Reason::Cycle]);
}

#[test]
fn priority_goes_before_order_and_any_state_does_not_enter_itself() {
    let (mut definition, [a, b, c]) = layer_of(["A", "B", "C"]);
    let hit = definition.flag("HIT");
    definition.transition(Transition::new(a, b).when(hit));
    definition.transition(Transition::from_any(c).when(hit).priority(1));
    let mut controller = controller(definition);
    controller.set_flag(hit, true);
    assert_eq!(controller.why_not(b), [Reason::Outranked("C".into())]);
    assert_eq!(after(&mut controller, 5.0), "C");
    assert_eq!(controller.state_events(), [Enter(a), Exit(a), Enter(c)]);
}

#[test]
fn exit_times_and_waits_fire_at_their_instant_at_the_states_speed() {
    let (mut definition, [a, b, c]) = layer_of(["A", "B", "C"]);
    definition.layers[0].states[0].speed = -2.0;
    definition.transition(Transition::new(a, b).exit(0.5));
    definition.transition(Transition::new(b, c).after(2.5));
    let mut controller = controller(definition);
    controller.update(9.0).unwrap();
    let times: Vec<_> =
        controller.stepper().transitions().iter().map(|taken| taken.offset.seconds()).collect();
    assert_eq!(times, [0.25, 2.75]);
}

#[test]
fn a_forced_state_closes_the_one_that_it_interrupts() {
    let (definition, [a, b]) = layer_of(["A", "B"]);
    let mut controller = controller(definition);
    controller
        .update(0.5)
        .and_then(|()| controller.force(b, 1.0))
        .and_then(|()| controller.update(0.25))
        .unwrap();
    assert_eq!(controller.state_events(), [Exit(a), Enter(b)]);
    assert_close(x_of(controller.player()), 0.75 * 0.75 + 0.25 * 10.25, 1e-4);
}

#[test]
fn the_query_says_what_each_transition_waits_for() {
    let (mut definition, [a, b, c]) = layer_of(["A", "B", "C"]);
    let (walk, crouch, speed) =
        (definition.flag("WALK"), definition.flag("CROUCH"), definition.float("speed", 0.0));
    definition.transition(Transition::new(a, b).when(walk & !crouch & speed.above(2.0)));
    definition.transition(Transition::new(a, b).exit(0.75));
    definition.transition(Transition::new(a, b).after(2.0));
    let mut controller = controller(definition);
    controller.update(0.5).unwrap();
    let words = |reasons: Vec<Reason>| reasons.iter().map(Reason::to_string).collect::<Vec<_>>();
    assert_eq!(
        words(controller.why_not(b)),
        [
            "it needs WALK & speed > 2",
            "it waits until 0.75 of the clip has played",
            "it waits 1.5 s more"
        ]
    );
    assert_eq!(words(controller.why_not(c)), ["no transition leads there from \"A\""]);
}

#[test]
fn without_clips_end_is_an_input_that_exit_times_wait_for() {
    let (mut definition, [a, b, c]) = layer_of(["A", "B", "C"]);
    definition.transition(Transition::new(a, b).when(Condition::end()));
    definition
        .transition(Transition::new(b, c).exit(0.5).when(!Condition::end() | Condition::end()));
    let mut stepper = Stepper::new(&Machine::new(definition.clone()).unwrap());
    stepper.update(9.0).unwrap();
    assert_eq!(stepper.state(LayerId::BASE), a);
    stepper.set_end(true).and_then(|()| stepper.update(0.0)).unwrap();
    assert_eq!(stepper.state(LayerId::BASE), c);

    definition.layers[0].start = 1;
    let mut stepper = Stepper::new(&Machine::new(definition).unwrap());
    stepper.update(9.0).unwrap();
    assert_eq!(stepper.state(LayerId::BASE), b);
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let (mut definition, [a]) = layer_of(["A"]);
    let x = definition.float("x", 0.0);
    let mut controller = controller(definition);
    let of_a_player = sinew::Player::new(controller.asset()).snapshot();
    let before = controller.snapshot();
    assert_refused(controller.set_float(x, f32::NAN), "a float input");
    assert_refused(controller.update(f32::INFINITY), "a time step");
    assert_refused(controller.update(4000.0), "an hour");
    assert_refused(controller.force(a, -1.0), "a fade's time");
    assert_refused(controller.set_speed(-1.0), "at least 0");
    assert_refused(controller.restore(&of_a_player), "not a snapshot of a controller");
    assert_eq!(controller.snapshot(), before);
}

#[test]
fn a_layer_that_waits_for_a_trigger_to_be_off_goes_on_once_another_has_used_it() {
    let (mut definition, [a, b]) = layer_of(["A", "B"]);
    let (hit, top) = (definition.trigger("HIT", 5.0), definition.layer(Layer::new("Top")));
    let [waiting, free] =
        ["Waiting", "Free"].map(|name| definition.state(top, State::nothing(name)));
    definition.transition(Transition::new(a, b).when(hit));
    definition.transition(Transition::new(waiting, free).when(!hit));
    let mut controller = controller(definition);
    controller.trigger(hit);
    controller.update(0.001).unwrap();
    assert!(controller.is_in(b) && controller.is_in(free));
}

#[test]
fn coming_back_to_a_state_by_way_of_a_trigger_is_no_cycle() {
    let (mut definition, [a, hub, b]) = layer_of(["A", "B", "C"]);
    let pulse = definition.trigger("PULSE", 1.0);
    definition.transition(Transition::new(a, hub));
    definition.transition(Transition::new(hub, b).when(pulse));
    definition.transition(Transition::new(b, hub));
    let mut controller = controller(definition);
    controller.trigger(pulse);
    controller.update(0.0).unwrap();
    assert_eq!(controller.state_events()[4..], [Enter(b), Exit(b), Enter(hub)]);
}

#[test]
fn the_shortest_lock_holds_a_circle_to_one_transition_a_millisecond() {
    let (mut definition, [a, b]) = layer_of(["A", "B"]);
    for (from, to) in [(a, b), (b, a)] {
        definition.transition(Transition::new(from, to).blend(1e-8).locking());
    }
    let mut controller = controller(definition);
    controller.update(0.01).unwrap();
    assert_eq!(controller.stepper().transitions().len(), 11);
}
