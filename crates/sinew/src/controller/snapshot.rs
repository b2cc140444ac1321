//! A controller's state as bytes, as `docs/file-format.md` specifies them.

use super::Controller;
use crate::error::ensure;
use crate::file::wire::{Reader, Wire, Writer, put_each, put_str};
use crate::machine::{Cursor, Float, LayerId, Machine, StateId};
use crate::player::Snapshot;
use crate::player::snapshot::Pass;
use crate::{Clip, Result, Time, names};

const MAGIC: [u8; 4] = *b"SNWC";

impl Controller {
    /// Records inputs, states, clocks and all that the player is doing.
    #[must_use]
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// As [`snapshot`](Self::snapshot), in the memory of an old one.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.seal(MAGIC, |out| {
            self.put_inputs(out);
            put_each(out, self.stepper.cursors.iter(), |cursor, out| {
                put_cursor(cursor, self.machine(), out)
            });
            ((self.stepper.calm, self.stepper.started), self.one_offs, self.behind).put(out);
            self.player.put_state(out);
        });
    }

    /// Goes back to a snapshot, from which the controller goes on bit for bit as it would have. It
    /// allocates nothing. Inputs, states and clips are found by name, so a save game outlives additions
    /// to them.
    ///
    /// # Errors
    /// The snapshot is damaged, has other layers, or names something that is gone.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.restore_with(snapshot, &[])
    }

    /// As [`restore`](Self::restore), with the one-off clips that are not the asset's.
    ///
    /// # Errors
    /// As for [`restore`](Self::restore).
    pub fn restore_with(&mut self, snapshot: &Snapshot, clips: &[Clip]) -> Result<()> {
        let state = snapshot.open(MAGIC, "controller")?;
        [Pass::Check, Pass::Apply]
            .into_iter()
            .try_for_each(|pass| self.get_state(&mut Reader::new(state), clips, pass))
    }

    fn put_inputs(&self, out: &mut Writer) {
        let (definition, inputs) = (self.machine().definition(), &self.stepper.inputs);
        let flags =
            definition.flags.iter().enumerate().filter(|(index, _)| inputs.flags >> index & 1 == 1);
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

    fn get_state(&mut self, input: &mut Reader<'_>, clips: &[Clip], pass: Pass) -> Result<()> {
        self.get_inputs(input, pass)?;
        let (found, wanted) = (input.get::<usize>()?, self.stepper.cursors.len());
        ensure!(
            found == wanted,
            "the snapshot has {found} layers, but this controller has {wanted}"
        );
        for layer in self.player.layer_ids() {
            let cursor = get_cursor(input, self.machine(), layer)?;
            if pass == Pass::Apply {
                self.stepper.cursors[layer.index()] = cursor;
            }
        }
        let ((calm, started), one_offs, behind): ((Time, bool), u64, bool) = input.get()?;
        self.player.get_state(input.remaining(), clips, &self.cast.spaces, pass)?;
        if pass == Pass::Apply {
            // A changed machine may wait for something sooner.
            self.stepper.calm = calm.max(Time::ZERO).min(self.stepper.measure_calm());
            (self.stepper.started, self.one_offs, self.behind) = (started, one_offs, behind);
            self.stepper.forget_results();
        }
        Ok(())
    }

    fn get_inputs(&mut self, input: &mut Reader<'_>, pass: Pass) -> Result<()> {
        let (machine, inputs) = (&self.stepper.machine, &mut self.stepper.inputs);
        let (apply, mut flags, mut triggers) = (pass == Pass::Apply, 0, 0);
        for _ in 0..input.get::<u32>()? {
            flags |= 1 << machine.flag(input.str()?)?.index();
        }
        for _ in 0..input.get::<u32>()? {
            let (trigger, left) = (machine.trigger(input.str()?)?.index(), input.get()?);
            triggers |= 1 << trigger;
            if apply {
                inputs.lifetimes[trigger] = left;
            }
        }
        if apply {
            (inputs.flags, inputs.triggers) = (flags, triggers);
            inputs
                .floats
                .iter_mut()
                .zip(&machine.definition().floats)
                .for_each(|(value, float)| *value = float.initial);
        }
        for _ in 0..input.get::<u32>()? {
            let (float, value) = (machine.float(input.str()?)?, input.get::<f32>()?);
            ensure!(value.abs() <= Float::LIMIT, "the snapshot has a float that is out of range");
            if apply {
                inputs.floats[float.index()] = value;
            }
        }
        Ok(())
    }
}

fn put_cursor(cursor: &Cursor, machine: &Machine, out: &mut Writer) {
    put_str(&machine.definition()[cursor.state].name, out);
    (
        [cursor.time_in_state, cursor.pass, cursor.progress, cursor.locked],
        cursor.lapped,
        cursor.forced.is_some(),
    )
        .put(out);
    if let Some((state, blend)) = cursor.forced {
        put_str(&machine.definition()[state].name, out);
        blend.put(out);
    }
}

fn get_cursor(input: &mut Reader<'_>, machine: &Machine, layer: LayerId) -> Result<Cursor> {
    let definition = machine.definition();
    let find = |name| {
        let index = names::find(
            "state",
            name,
            definition[layer].states.iter().map(|state| state.name.as_str()),
        )?;
        Ok::<_, crate::Error>(StateId { layer, index: index as u16 })
    };
    let state = find(input.str()?)?;
    let ([time_in_state, pass, progress, locked], lapped, is_forced): ([Time; 4], bool, bool) =
        input.get()?;
    let forced = if is_forced { Some((find(input.str()?)?, input.get::<f32>()?)) } else { None };
    forced.map(|(_, blend)| Time::fade(blend)).transpose()?;
    ensure!(
        [time_in_state, progress, locked].iter().all(|&time| time >= Time::ZERO)
            && progress <= pass,
        "the snapshot has a clock that cannot be"
    );
    Ok(Cursor {
        time_in_state,
        progress,
        lapped,
        forced,
        ..Cursor::entering(state, &definition[state], pass, locked)
    })
}
