//! Controllers' definitions.

use super::wire::{
    Reader, Result, Wire, Writer, put_each, unknown, wire_as, wire_enum, wire_struct,
};
use crate::error::ensure;
use crate::limits;
use crate::machine::Placing;
use crate::machine::{
    Bits, BlendPoint, BlendSpace, Condition, Definition, Float, FloatId, Layer, LayerId, MaskPart,
    Mode, Plays, Range, RangeId, Repeat, State, StateId, Term, Transition, Trigger, Window,
};

wire_struct!(FloatId { index; tag });
wire_as!(LayerId as u8, |layer| layer.0, |index| LayerId(index));
wire_as!(i32 as u32, |number| number.cast_unsigned(), |bits| bits.cast_signed());
wire_enum!(Repeat, "way to repeat", { Once = 0, Loop = 1, PingPong = 2 });
wire_struct!(Definition { name, flags, triggers, floats, layers; marker_ranges });
wire_struct!(Trigger { name, lifetime });
wire_struct!(Float { name, initial });
wire_struct!(Layer { name, weight, mode, mask, start, states, transitions });
wire_struct!(MaskPart { joint, weight, feather });
wire_struct!(State { name, plays, repeat, speed; mirrored, nesting, windows });
wire_struct!(BlendSpace { x, y, points, sync, matches_speed; placing });
wire_struct!(BlendPoint { clip, position, sync });
wire_struct!(StateId { layer, index; tag });
wire_struct!(Transition { from, to, condition, text, blend, ease, priority, exit, after, locks; inertial });
wire_struct!(Term { flags, triggers, end, ranges; marker_ranges });
wire_struct!(Window { range, start, end });
wire_struct!(RangeId { index; tag });
wire_struct!(Bits { mask, value });
wire_struct!(Range { float, min, max });

impl Wire for Condition {
    fn put(&self, out: &mut Writer) {
        put_each(out, self.terms().iter(), Term::put);
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        condition_of(input.get()?)
    }
}

fn condition_of(terms: Vec<Term>) -> Result<Condition> {
    limits::check("alternatives in a condition", terms.len(), limits::TERMS)?;
    let in_order = |term: &Term| term.ranges.is_sorted_by(|a, b| a.float < b.float);
    ensure!(terms.iter().all(in_order), "a condition's ranges are out of order");
    Ok(Condition::any_of(terms.into_iter()))
}

/// Whether a definition uses anything that its own section has no place for.
pub(super) fn has_extras(definition: &Definition) -> bool {
    let mut states = definition.layers.iter().flat_map(|layer| &layer.states);
    let mut transitions = definition.layers.iter().flat_map(|layer| &layer.transitions);
    !definition.marker_ranges.is_empty()
        || states.any(|state| state.mirrored || !state.nesting.is_empty())
        || transitions.any(|transition| transition.inertial)
}

pub(super) fn put_extras(definition: &Definition, out: &mut Writer) {
    definition.marker_ranges.put(out);
    for layer in &definition.layers {
        for state in &layer.states {
            state.mirrored.put(out);
            state.nesting.put(out);
            state.windows.put(out);
        }
        for transition in &layer.transitions {
            transition.inertial.put(out);
            // Alternatives that differ only in their marker ranges are one without them.
            put_each(out, transition.condition.terms().iter(), |term, out| {
                term.put(out);
                term.marker_ranges.put(out);
            });
        }
    }
}

pub(super) fn get_extras(input: &mut Reader<'_>, mut definition: Definition) -> Result<Definition> {
    definition.marker_ranges = input.get()?;
    for layer in &mut definition.layers {
        for state in &mut layer.states {
            state.mirrored = input.get()?;
            state.nesting = input.get()?;
            state.windows = input.get()?;
        }
        for transition in &mut layer.transitions {
            transition.inertial = input.get()?;
            let terms = input.list(|input| {
                let term = input.get()?;
                Ok(Term { marker_ranges: input.get()?, ..term })
            });
            transition.condition = condition_of(terms?)?;
        }
    }
    Ok(definition)
}

impl Wire for Mode {
    fn put(&self, out: &mut Writer) {
        match self {
            Self::Override => 0_u8.put(out),
            Self::Additive(reference) => (1_u8, reference.clone()).put(out),
            Self::ModelSpace => 2_u8.put(out),
        }
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        match input.get()? {
            0_u8 => Ok(Self::Override),
            1 => input.get().map(Self::Additive),
            2 => Ok(Self::ModelSpace),
            code => Err(unknown("layer mode", code)),
        }
    }
}

impl Wire for Plays {
    fn put(&self, out: &mut Writer) {
        match self {
            Self::Nothing => 0_u8.put(out),
            Self::Clip(name) => (1_u8, name.clone()).put(out),
            Self::Space(space) => {
                let code: u8 = match space.placing {
                    Placing::Points => 2,
                    Placing::Pending => 4,
                    Placing::Velocities => 5,
                };
                (code, space.clone()).put(out)
            }
            Self::Matching(name) => (3_u8, name.clone()).put(out),
        }
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        match input.get()? {
            0_u8 => Ok(Self::Nothing),
            1 => input.get().map(Self::Clip),
            2 => input.get().map(Self::Space),
            4 => Ok(Self::Space(BlendSpace { placing: Placing::Pending, ..input.get()? })),
            5 => Ok(Self::Space(BlendSpace { placing: Placing::Velocities, ..input.get()? })),
            3 => input.get().map(Self::Matching),
            code => Err(unknown("kind of state", code)),
        }
    }
}
