//! What holds for any machine and any inputs.

use std::sync::LazyLock;

use proptest::prelude::*;
use sinew::machine::{Machine, StateEvent, Stepper};
use sinew::{Asset, Controller, Play, Skinning, Time};

use crate::fixtures::*;
use crate::random::Random;

static ASSET: LazyLock<Asset> = LazyLock::new(|| Random(5).asset(9, true, false));

fn command(controller: &mut Controller, random: &mut Random) {
    let machine = controller.machine().clone();
    let state =
        machine.state(["L0", "L1"][random.below(2)], &format!("S{}", random.below(4))).unwrap();
    match random.below(12) {
        0 => controller.force(state, 0.3).unwrap(),
        1 => controller.play_one_off(state.layer(), "C", Play::once()).unwrap(),
        _ => random.input(controller),
    }
}

fn some_time(random: &mut Random) -> Time {
    Time::from_ticks(
        [random.below(300_000_000), random.below(12) * 70_560_000][random.below(2)] as i64,
    )
}

fn start(random: &mut Random) -> (Machine, Controller) {
    let machine = random.machine();
    (machine.clone(), Controller::new(&ASSET, &machine).unwrap())
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn splitting_a_step_changes_neither_events_nor_state(seed: u64) {
        let (random, splits) = (&mut Random(seed), &mut Random(!seed));
        let (_, mut whole) = start(random);
        let mut split = whole.clone();
        for _ in 0..40 {
            command(&mut whole, &mut Random(random.0));
            command(&mut split, random);
            let (mut left, mut states, mut clips) = (some_time(random), Vec::new(), Vec::new());
            whole.advance(left).unwrap();
            loop {
                let step = Time::from_ticks(splits.below(4) as i64 * 35_280_000).min(left);
                split.advance(step).unwrap();
                states.extend_from_slice(split.events());
                clips.extend_from_slice(split.player().events());
                left -= step;
                if left == Time::ZERO {
                    break;
                }
            }
            prop_assert_eq!((&states[..], &clips[..]), (whole.events(), whole.player().events()));
            prop_assert_eq!(split.snapshot(), whole.snapshot());
        }
    }

    #[test]
    fn every_state_that_is_entered_is_left_before_the_next(seed: u64) {
        let random = &mut Random(seed);
        let ((_, mut controller), mut open) = (start(random), [None; 2]);
        for _ in 0..60 {
            command(&mut controller, random);
            controller.advance(some_time(random)).unwrap();
            for &event in controller.state_events() {
                match event {
                    StateEvent::Enter(state) => prop_assert_eq!(open[state.layer().index()].replace(state), None),
                    StateEvent::Exit(state) => prop_assert_eq!(open[state.layer().index()].take(), Some(state)),
                    _ => {}
                }
            }
            prop_assert!(open.iter().all(|state| state.is_some_and(|state| controller.is_in(state))));
        }
    }

    #[test]
    fn a_controller_takes_the_transitions_that_its_logic_takes_alone(seed: u64) {
        let random = &mut Random(seed);
        let (machine, mut controller) = start(random);
        let mut alone = Stepper::with_loop_ranges(&machine, |clip| Ok(Time::ZERO..ASSET.clip(clip)?.end())).unwrap();
        for _ in 0..60 {
            let (flag, on) = (machine.flag(["F", "G"][random.below(2)]).unwrap(), random.below(2) == 0);
            let (x, value, step) = (machine.float("x").unwrap(), random.float(), some_time(random));
            controller.set_flag(flag, on);
            alone.set_flag(flag, on);
            controller.set_float(x, value).and_then(|()| controller.advance(step)).unwrap();
            alone.set_float(x, value).and_then(|()| alone.advance(step)).unwrap();
            prop_assert_eq!(controller.stepper().transitions(), alone.transitions());
        }
    }

    #[test]
    fn no_input_moves_the_pose_until_time_passes(seed: u64) {
        let random = &mut Random(seed);
        let (_, mut controller) = start(random);
        for _ in 0..40 {
            let before = points_of(controller.player(), Skinning::Linear);
            command(&mut controller, random);
            controller.update(0.0).unwrap();
            prop_assert!(farthest(&before, &points_of(controller.player(), Skinning::Linear)) < 1e-5);
            controller.advance(some_time(random)).unwrap();
        }
    }

    #[test]
    fn a_restored_controller_goes_on_bit_for_bit(seed: u64) {
        let random = &mut Random(seed);
        let (_, mut controller) = start(random);
        let mut restored = controller.clone();
        for _ in 0..20 {
            command(&mut controller, random);
            restored.restore(&controller.snapshot()).unwrap();
            let step = some_time(random);
            controller.advance(step).and_then(|()| restored.advance(step)).unwrap();
            let [a, b] = [&controller, &restored].map(|c| (points_of(c.player(), Skinning::Linear), c.root_motion(), c.events(), c.snapshot()));
            prop_assert_eq!(a, b);
            controller.advance(some_time(random)).unwrap();
        }
    }
}
