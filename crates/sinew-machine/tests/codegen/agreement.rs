//! The compiled steppers against the interpreter.

use fastrand::Rng;
use sinew::Time;
use sinew::machine::{Definition, Machine, Mode, StateEvent, StateId, Stepper};

use crate::machines::{HERO, HERO_CLIPS, LEVELS, MACHINES, pick, seconds};
use crate::programs::run;
use crate::script::{Command, REFUSED, numbers};

const TRACES: usize = 3000;
const UPDATES: usize = 30;
/// A trace ends before its answer grows longer. Some machines change state every millisecond.
const LINES: usize = 250;

#[test]
fn the_interpreter_the_cpp_and_the_rust_take_identical_transitions() {
    let mut traces: Vec<_> = (0..TRACES).map(trace).collect();
    let interpreted: Vec<_> = traces.iter_mut().map(interpret).collect();
    let answer = run(&traces.concat());
    let mut compiled = answer.lines().filter(|line| !line.starts_with(['m', 'i']));
    for (seed, (trace, lines)) in traces.iter().zip(interpreted).enumerate() {
        for expected in lines {
            assert_eq!(compiled.next(), Some(expected.as_str()), "in trace {seed}: {trace:?}");
        }
    }
    assert_eq!(compiled.next(), None);

    let taken = numbers(&answer, 't');
    let forced = taken.iter().filter(|numbers| numbers[2] == -1).count();
    let timed = taken.iter().filter(|numbers| numbers[4] > 0).count();
    let counts = [taken.len(), forced, timed, numbers(&answer, 'c').len()];
    println!("transitions, forced, within a step, cycles: {counts:?}");
    assert!(counts.iter().all(|&count| count > TRACES), "the traces do too little: {counts:?}");
}

#[test]
fn a_length_or_a_loop_start_that_is_out_of_range_is_refused() {
    for seconds in [-1.0, f64::NAN, f64::INFINITY] {
        for clip in [0.0..seconds, seconds..1.0] {
            let mut clips = HERO_CLIPS;
            clips[2] = clip;
            assert_eq!(run(&[Command::Start(HERO, clips.into())]).trim(), REFUSED);
        }
    }
}

/// In the order of the generated enum.
pub fn clips(definition: &Definition) -> Vec<&str> {
    let mut clips = Vec::new();
    for layer in &definition.layers {
        let reference = match &layer.mode {
            Mode::Additive(Some((clip, _))) => Some(clip.as_str()),
            _ => None,
        };
        for clip in layer.states.iter().flat_map(|state| state.plays.clips()).chain(reference) {
            clips.extend((!clips.contains(&clip)).then_some(clip));
        }
    }
    clips
}

pub fn states(definition: &Definition) -> Vec<StateId> {
    definition.layer_ids().flat_map(|layer| definition.state_ids(layer)).collect()
}

pub fn trace(seed: usize) -> Vec<Command> {
    let (rng, machine) = (&mut Rng::with_seed(seed as u64), seed % MACHINES.len());
    let definition = MACHINES[machine].definition();
    let Definition { flags, triggers, floats, .. } = definition;
    let ranges = clips(definition).into_iter().map(|_| {
        let any = 0.05 + rng.f64();
        let end =
            pick(rng, &[0.0, 0.0009, 0.1, 0.25, 0.5, 1.0, f64::from(7.0_f32 / 30.0), any, any]);
        let start = if end > 0.05 { pick(rng, &[0.0, 0.0, 1.0 / 24.0, end / 2.0]) } else { 0.0 };
        start..end
    });
    let mut trace = vec![Command::Start(machine, ranges.collect())];
    // Conditions test the last few inputs.
    let late = |rng: &mut Rng, count: usize| rng.usize(count.saturating_sub(5)..count);
    for _ in 0..UPDATES {
        for _ in 0..rng.u8(..4) {
            trace.push(match rng.u8(..24) {
                0..=8 if !flags.is_empty() => Command::Flag(late(rng, flags.len()), rng.bool()),
                9..=13 if !triggers.is_empty() => Command::Trigger(late(rng, triggers.len())),
                14..=20 if !floats.is_empty() => {
                    let (level, any) = (pick(rng, &LEVELS), rng.f32() * 5.0 - 1.0);
                    let values = [level, level, level.next_up(), any, any, any * 1e9, f32::NAN];
                    Command::Float(late(rng, floats.len()), pick(rng, &values))
                }
                21 | 22 => Command::Force(rng.usize(..states(definition).len()), seconds(rng)),
                23 => Command::Force(0, pick(rng, &[-1.0, f32::NAN, 1e5])),
                _ => continue,
            });
        }
        trace.push(Command::Update(match rng.u8(..40) {
            0 => pick(rng, &[-1e-3, f64::NAN, 3601.0, 1e300]),
            1 => 1.0 / Time::SECOND.ticks() as f64,
            2..=5 => rng.f64() / 3.0,
            6..=15 => f64::from(1.0_f32 / 60.0),
            16..=25 => pick(rng, &[0.0, 0.05, 0.1]),
            _ => seconds(rng).into(),
        }));
    }
    trace
}

/// What a driver must answer, apart from the samples. Cuts the trace short at `LINES`.
pub fn interpret(trace: &mut Vec<Command>) -> Vec<String> {
    let Command::Start(machine, ranges) = &trace[0] else { panic!("no start") };
    let machine = &MACHINES[*machine];
    let definition = machine.definition();
    let (clips, states) = (clips(definition), states(definition));
    let range_of = |name: &str| {
        let range = &ranges[clips.iter().position(|&clip| clip == name).unwrap()];
        Ok(Time::from_seconds(range.start)?..Time::from_seconds(range.end)?)
    };
    let mut stepper = Stepper::with_loop_ranges(machine, range_of).unwrap();
    let mut lines = Vec::new();
    for index in 1..trace.len() {
        let before = lines.len();
        let result = match trace[index] {
            Command::Flag(flag, on) => {
                machine.flag(&definition.flags[flag]).map(|flag| stepper.set_flag(flag, on))
            }
            Command::Trigger(trigger) => {
                machine.trigger(&definition.triggers[trigger].name).map(|id| stepper.trigger(id))
            }
            Command::Float(float, value) => {
                stepper.set_float(machine.float(&definition.floats[float].name).unwrap(), value)
            }
            Command::Force(state, blend) => stepper.force(states[state], blend),
            Command::Update(step) => {
                stepper.update(step).map(|()| lines.extend(report(machine, &stepper, &states)))
            }
            Command::Start(..) | Command::Tables => Ok(()),
        };
        lines.extend(result.err().map(|_| REFUSED.into()));
        if lines.len() > LINES {
            lines.truncate(before);
            trace.truncate(index);
            break;
        }
    }
    lines
}

fn report(machine: &Machine, stepper: &Stepper, states: &[StateId]) -> Vec<String> {
    let number = |state: StateId| states.binary_search(&state).unwrap();
    let mut taken = stepper.transitions().iter().map(|taken| {
        let index = taken.transition.map_or(-1, i64::from);
        let (blend, offset) = (taken.blend.to_bits(), taken.offset.ticks());
        format!("t {} {} {index} {blend} {offset}", number(taken.from), number(taken.to))
    });
    let events = stepper.events().iter().filter_map(|event| match *event {
        StateEvent::Exit(_) => taken.next(),
        StateEvent::Cycle(state) => Some(format!("c {}", number(state))),
        _ => None,
    });
    let layers = machine.definition().layer_ids().map(|layer| {
        format!("s {} {}", number(stepper.state(layer)), stepper.time_in_state(layer).ticks())
    });
    let triggers = machine.definition().triggers.iter().enumerate().map(|(index, trigger)| {
        u64::from(stepper.is_triggered(machine.trigger(&trigger.name).unwrap())) << index
    });
    events.chain(layers).chain([format!("u {}", triggers.sum::<u64>())]).collect()
}
