use proptest::prelude::*;
use sinew::machine::{Bits, Condition, Definition, Machine, Stepper, Transition};

use super::layer_of;
use crate::fixtures::*;
use crate::random::Random;

type Truth = Box<dyn Fn(usize, f32) -> bool>;

/// A condition on four flags and a float, and what it means.
fn expression(random: &mut Random, definition: &mut Definition, depth: u32) -> (Condition, Truth) {
    let (bit, limit, float) = (random.below(4), random.below(3) as f32, definition.float("x", 0.0));
    match random.below(if depth == 0 { 5 } else { 12 }) {
        0 | 1 => (
            definition.flag(&format!("F{bit}")).into(),
            Box::new(move |flags, _| flags >> bit & 1 == 1),
        ),
        2 => (float.above(limit), Box::new(move |_, x| x > limit)),
        3 => (float.below(limit), Box::new(move |_, x| x < limit)),
        4 => (float.equals(limit), Box::new(move |_, x| x == limit)),
        kind => {
            let [(a, own), (b, other)] =
                [(); 2].map(|()| expression(random, definition, depth - 1));
            match kind {
                5 | 6 => (!a, Box::new(move |flags, x| !own(flags, x))),
                7..10 => (a & b, Box::new(move |flags, x| own(flags, x) && other(flags, x))),
                _ => (a | b, Box::new(move |flags, x| own(flags, x) || other(flags, x))),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_compiled_condition_holds_when_its_expression_does(seed: u64) {
        let (mut definition, [a, b]) = layer_of(["A", "B"]);
        let flags = [0, 1, 2, 3].map(|bit| definition.flag(&format!("F{bit}")));
        let (condition, truth) = expression(&mut Random(seed), &mut definition, 4);
        definition.transition(Transition::new(a, b).when(condition));
        let machine = Machine::new(definition).unwrap();
        for (bits, x) in (0..16).flat_map(|bits| [-1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0].map(|x| (bits, x))) {
            let mut stepper = Stepper::new(&machine);
            flags.iter().enumerate().for_each(|(bit, &flag)| stepper.set_flag(flag, bits >> bit & 1 == 1));
            stepper.set_float(machine.float("x").unwrap(), x).and_then(|()| stepper.update(0.0)).unwrap();
            prop_assert_eq!(stepper.state(a.layer()) == b, truth(bits, x));
        }
    }
}

#[test]
fn flags_compile_to_a_mask_and_a_value_for_each_alternative() {
    let mut definition = Definition::new("Test");
    let [walk, crouch, jump] = ["WALK", "CROUCH", "JUMP"].map(|name| definition.flag(name));
    let condition = walk & !jump | crouch & jump | walk & crouch & jump | walk & !walk;
    let bits: Vec<_> = condition.terms().iter().map(|term| term.flags).collect();
    assert_eq!(bits, [Bits { mask: 0b101, value: 0b001 }, Bits { mask: 0b110, value: 0b110 }]);
    let speed = definition.float("speed", 0.0);
    assert_eq!(
        (!walk & speed.above(0.0) & speed.at_most(2.5) | Condition::end()).describe(&definition),
        "!WALK & speed > 0 & speed <= 2.5 | END"
    );
}

#[test]
fn a_condition_that_would_expand_without_bound_is_refused() {
    let (mut definition, [a, b]) = layer_of(["A", "B"]);
    let pairs: Vec<_> = (0..32)
        .map(|pair| definition.flag(&format!("A{pair}")) | definition.flag(&format!("B{pair}")))
        .collect();
    definition.transition(
        Transition::new(a, b)
            .when(pairs.into_iter().fold(Condition::always(), |all, pair| all & pair)),
    );
    assert_refused(Machine::new(definition), "more than 256 alternatives");
}
