//! Controllers' definitions.

use super::wire::{Reader, Wire, Writer, put_each, unknown, wire_as, wire_enum, wire_struct};
use crate::Result;
use crate::error::ensure;
use crate::limits;
use crate::machine::{
    Bits, BlendPoint, BlendSpace, Condition, Definition, Float, FloatId, Layer, LayerId, MaskPart,
    Mode, Plays, Range, Repeat, State, StateId, Term, Transition, Trigger,
};

wire_as!(FloatId as u16, |float| float.0, |index| FloatId(index));
wire_as!(LayerId as u8, |layer| layer.0, |index| LayerId(index));
wire_as!(i32 as u32, |number| number.cast_unsigned(), |bits| bits.cast_signed());
wire_enum!(Repeat, "way to repeat", { Once = 0, Loop = 1, PingPong = 2 });
wire_struct!(Definition { name, flags, triggers, floats, layers });
wire_struct!(Trigger { name, lifetime });
wire_struct!(Float { name, initial });
wire_struct!(Layer { name, weight, mode, mask, start, states, transitions });
wire_struct!(MaskPart { joint, weight, feather });
wire_struct!(State { name, plays, repeat, speed });
wire_struct!(BlendSpace { x, y, points, sync, matches_speed });
wire_struct!(BlendPoint { clip, position, sync });
wire_struct!(StateId { layer, index });
wire_struct!(Transition { from, to, condition, text, blend, ease, priority, exit, after, locks });
wire_struct!(Term { flags, triggers, end, ranges });
wire_struct!(Bits { mask, value });
wire_struct!(Range { float, min, max });

impl Wire for Condition {
    fn put(&self, out: &mut Writer) {
        put_each(out, self.terms().iter(), Term::put);
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        let terms: Vec<Term> = input.get()?;
        limits::check("alternatives in a condition", terms.len(), limits::TERMS)?;
        let in_order = |term: &Term| term.ranges.is_sorted_by(|a, b| a.float < b.float);
        ensure!(terms.iter().all(in_order), "a condition's ranges are out of order");
        Ok(Self::any_of(terms.into_iter()))
    }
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
            Self::Space(space) => (2_u8, space.clone()).put(out),
        }
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        match input.get()? {
            0_u8 => Ok(Self::Nothing),
            1 => input.get().map(Self::Clip),
            2 => input.get().map(Self::Space),
            code => Err(unknown("kind of state", code)),
        }
    }
}
