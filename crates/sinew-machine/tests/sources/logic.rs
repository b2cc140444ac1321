//! `check` against the stepper, tried on all inputs.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sinew::machine::{LayerId, Machine, StateEvent, Stepper};

use crate::write::{layer, toml};

const STATES: [&str; 6] = ["A", "B", "C", "D", "E", "*"];
const FIRST_TRANSITION_LINE: usize = 8;

fn source() -> impl Strategy<Value = String> {
    let test = prop::sample::select(&["a", "!a", "b", "!b", "c", "!c", "x > 1", "x < 1", "x <= 1"]);
    let term = prop::collection::vec(test, 1..4).prop_map(|tests| tests.join("&"));
    let when = prop::collection::vec(term, 1..3).prop_map(|terms| terms.join("|"));
    let priority = prop::sample::select(&["", "priority = 1"]);
    prop::collection::vec((0..6_usize, 0..5_usize, when, priority), 0..12).prop_map(|all| {
        let all: Vec<_> = all
            .iter()
            .map(|(from, to, when, more)| (STATES[*from], STATES[*to], &**when, *more))
            .collect();
        layer("A = 'A', B = 'B', C = 'C', D = 'D', E = 'E'", &all)
    })
}

/// The transitions that fire from some state, and whether there is a cycle on the way from the start.
fn try_all(machine: &Machine) -> (BTreeSet<usize>, bool) {
    let states: Vec<_> = machine.definition().state_ids(LayerId::BASE).collect();
    let (mut fired, mut edges, mut cycling) = (BTreeSet::new(), Vec::new(), Vec::new());
    for (&state, inputs) in
        states.iter().flat_map(|state| (0..24_u8).map(move |inputs| (state, inputs)))
    {
        let mut stepper = Stepper::new(machine);
        for (bit, name) in ["a", "b", "c"].into_iter().enumerate() {
            stepper.set_flag(machine.flag(name).unwrap(), inputs >> bit & 1 == 1);
        }
        stepper.set_float(machine.float("x").unwrap(), f32::from(inputs / 8)).unwrap();
        let first = machine.exits(state).find(|(_, exit)| {
            exit.condition.terms().iter().any(|term| {
                term.flags.holds((inputs % 8).into())
                    && term.ranges.iter().all(|own| own.holds((inputs / 8).into()))
            })
        });
        fired.extend(first.map(|(index, _)| index));
        edges.extend(first.map(|(_, exit)| (state, exit.to)));
        stepper.force(state, 0.0).unwrap();
        stepper.update(0.0).unwrap();
        cycling.extend(
            stepper
                .events()
                .iter()
                .any(|event| matches!(event, StateEvent::Cycle(_)))
                .then_some(state),
        );
    }
    let mut reached = BTreeSet::from([states[0]]);
    while let Some(&(_, to)) =
        edges.iter().find(|(from, to)| reached.contains(from) && !reached.contains(to))
    {
        reached.insert(to);
    }
    (fired, cycling.iter().any(|state| reached.contains(state)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn dead_transitions_and_cycles_are_exactly_those_that_trying_all_inputs_finds(text in source()) {
        let source = toml(&text).unwrap();
        let (found, (fired, cycles)) = (source.check(None), try_all(source.machine()));
        let dead = found.iter().filter(|one| one.message.contains("never fires"));
        let dead: BTreeSet<_> = dead.map(|one| one.line - FIRST_TRANSITION_LINE).collect();
        let all = 0..source.machine().definition().layers[0].transitions.len();
        prop_assert_eq!(dead, all.filter(|index| !fired.contains(index)).collect::<BTreeSet<_>>());
        prop_assert_eq!(found.iter().any(|one| one.message.contains("instant cycle")), cycles);
    }
}
