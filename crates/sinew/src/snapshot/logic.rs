//! A controller's inputs and states, by name.

use super::{Pass, check_count};
use crate::Time;
use crate::error::ensure;
use crate::file::wire::{Reader, Result, Wire, Writer, put_each, put_str};
use crate::machine::{Cursor, Float, Forced, LayerId, Machine, Repeat, Stepper};

/// When transitions are next tried, in ticks, unless it is when the clocks say.
pub(super) fn check_due(next_check: Time) -> Option<u8> {
    (next_check <= Time::TICK).then_some(u8::from(next_check == Time::TICK))
}

pub(super) fn put(stepper: &Stepper, out: &mut Writer) {
    put_inputs(stepper, out);
    put_each(out, stepper.cursors.iter(), |cursor, out| put_cursor(cursor, &stepper.machine, out));
    (check_due(stepper.next_check), stepper.started).put(out);
}

pub(super) fn get(input: &mut Reader<'_>, stepper: &mut Stepper, pass: Pass) -> Result<()> {
    get_inputs(input, stepper, pass)?;
    check_count(input, stepper.cursors.len(), "layers")?;
    for layer in stepper.machine.definition().layer_ids() {
        let cursor = get_cursor(input, &stepper.machine, layer)?;
        if pass == Pass::Apply {
            stepper.cursors[layer.index()] = cursor;
        }
    }
    let (due, started): (Option<u8>, bool) = input.get()?;
    if pass == Pass::Apply {
        let due = due.map(|ticks| Time::from_ticks(ticks.min(1).into()));
        stepper.next_check = due.unwrap_or_else(|| stepper.time_to_next_check());
        stepper.started = started;
        stepper.forget_results();
    }
    Ok(())
}

fn put_inputs(Stepper { machine, inputs, .. }: &Stepper, out: &mut Writer) {
    let definition = machine.definition();
    let flags = definition.flags.iter().enumerate();
    let flags = flags.filter(|(index, _)| inputs.flags >> index & 1 == 1);
    flags.clone().count().put(out);
    flags.for_each(|(_, name)| put_str(name, out));
    inputs.pulled().count().put(out);
    for (index, left) in inputs.pulled() {
        put_str(&definition.triggers[index].name, out);
        left.put(out);
    }
    put_each(out, definition.floats.iter().zip(&inputs.floats), |(float, value), out| {
        put_str(&float.name, out);
        value.put(out);
    });
}

fn get_inputs(input: &mut Reader<'_>, stepper: &mut Stepper, pass: Pass) -> Result<()> {
    let Stepper { machine, inputs, .. } = stepper;
    let mut inputs = (pass == Pass::Apply).then_some(inputs);
    if let Some(inputs) = &mut inputs {
        inputs.flags = 0;
        inputs.triggers = 0;
        let floats = inputs.floats.iter_mut().zip(&machine.definition().floats);
        floats.for_each(|(value, float)| *value = float.initial);
    }
    for _ in 0..input.get::<u32>()? {
        let flag = machine.flag(input.str()?)?;
        inputs.iter_mut().for_each(|inputs| inputs.flags |= 1 << flag.index());
    }
    for _ in 0..input.get::<u32>()? {
        let trigger = machine.trigger(input.str()?)?;
        let left = input.get()?;
        if let Some(inputs) = &mut inputs {
            inputs.triggers |= 1 << trigger.index();
            inputs.lifetimes[trigger.index()] = left;
        }
    }
    for _ in 0..input.get::<u32>()? {
        let float = machine.float(input.str()?)?;
        let value: f32 = input.get()?;
        ensure!(value.abs() <= Float::LIMIT, "the snapshot has a float that is out of range");
        inputs.iter_mut().for_each(|inputs| inputs.floats[float.index()] = value);
    }
    Ok(())
}

fn put_cursor(cursor: &Cursor, machine: &Machine, out: &mut Writer) {
    let states = &machine.definition()[cursor.state.layer()].states;
    put_str(&states[cursor.state.index()].name, out);
    [cursor.time_in_state, cursor.pass, cursor.progress, cursor.locked].put(out);
    [cursor.returning, cursor.lapped, cursor.forced.is_some()].put(out);
    if let Some(forced) = cursor.forced {
        put_str(&states[forced.index()].name, out);
        { forced.blend }.put(out);
    }
}

fn get_cursor(input: &mut Reader<'_>, machine: &Machine, layer: LayerId) -> Result<Cursor> {
    let state = machine.state_in(layer, input.str()?)?;
    let [time_in_state, pass, progress, locked]: [Time; 4] = input.get()?;
    let [returning, lapped, is_forced]: [bool; 3] = input.get()?;
    let mut forced = None;
    if is_forced {
        let state = machine.state_in(layer, input.str()?)?;
        let blend = input.get()?;
        Time::fade(blend)?;
        forced = Some(Forced::new(state, blend));
    }
    let is_sound = time_in_state.min(progress).min(locked) >= Time::ZERO && progress <= pass;
    ensure!(is_sound, "the snapshot has a clock that cannot be");
    let repeat = machine.definition()[state].repeat;
    let returning = returning && repeat == Repeat::PingPong;
    Ok(Cursor { state, time_in_state, pass, progress, returning, repeat, lapped, locked, forced })
}
