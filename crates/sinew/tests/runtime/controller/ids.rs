//! Ids of one machine, given to another's controller.

use sinew::Play;
use sinew::machine::{Definition, Layer, Reason, State};

use super::*;

#[test]
fn another_machines_ids_are_errors_and_change_nothing() {
    let mut other = Definition::new("Other");
    let flags = ["a", "b"].map(|name| other.flag(name));
    let trigger = other.trigger("t", 1.0);
    let float = other.float("x", 0.0);
    let layers = ["Low", "High"].map(|name| other.layer(Layer::new(name)));
    let states = layers.map(|layer| other.state(layer, State::nothing("Z")));

    let (mut definition, _) = layer_of(["A", "B"]);
    definition.flag("different");
    let mut controller = controller(definition);
    controller.update(0.1).unwrap();
    let before = controller.snapshot();
    for flag in flags {
        controller.set_flag(flag, true);
        assert!(!controller.stepper().flag(flag));
        assert_refused(controller.update(0.1), "a flag of another machine");
    }
    controller.trigger(trigger);
    assert_refused(controller.update(0.1), "a trigger of another machine");
    assert_refused(controller.set_float(float, 1.0), "another machine's");
    for state in states {
        assert_refused(controller.force(state, 0.0), "another machine's");
        assert!(!controller.is_in(state));
        assert_eq!(controller.why_not(state), [Reason::OtherMachine]);
    }
    assert_refused(controller.play_one_off(layers[1], "A", Play::once()), "another player's");
    assert_refused(controller.layer_mut(layers[1]).fade_weight(0.5, 0.0), "another player's");
    controller.end_one_off(layers[1]);
    assert_eq!(controller.state_name(layers[1]), "");
    assert_eq!(controller.time_in_state(layers[1]).ticks(), 0);
    assert_eq!(controller.snapshot(), before);
    controller.update(0.1).unwrap();
}
