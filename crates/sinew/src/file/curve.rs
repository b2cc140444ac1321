//! Channels of keyframes.

use super::wire::{Reader, Result, Wire, Writer, put_each, unknown, wire_as};
use crate::Time;
use crate::curve::{Channel, Ease, Handle, Interpolation, Key, Value, Wrap};

wire_as!(Ease as [f32; 4], |ease| ease.points(), |[x1, y1, x2, y2]| Ease::cubic_bezier(
    x1, y1, x2, y2
)?);
wire_as!(
    Wrap as (u8, Time),
    |wrap| match *wrap {
        Wrap::Clamp => (0, Time::ZERO),
        Wrap::PingPong => (1, Time::ZERO),
        Wrap::Loop(period) => (2, period),
    },
    |(code, period)| match code {
        0 => Wrap::Clamp,
        1 => Wrap::PingPong,
        2 => Wrap::Loop(period),
        _ => return Err(unknown("wrap", code)),
    }
);

impl Wire for Interpolation {
    fn put(&self, out: &mut Writer) {
        match *self {
            Self::Step => 0_u8.put(out),
            Self::Linear => 1_u8.put(out),
            Self::Eased(ease) => (2_u8, ease).put(out),
            Self::Bezier => 3_u8.put(out),
        }
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        match input.get()? {
            0_u8 => Ok(Self::Step),
            1 => Ok(Self::Linear),
            2 => input.get().map(Self::Eased),
            3 => Ok(Self::Bezier),
            code => Err(unknown("interpolation", code)),
        }
    }
}

impl<T: Value + Wire> Wire for Key<T> {
    fn put(&self, out: &mut Writer) {
        (self.time(), self.value(), self.interpolation()).put(out);
        let handles = self
            .handles()
            .map(|[left, right]| ((left.time, left.value), (right.time, right.value)));
        handles.put(out);
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        let (time, value, interpolation): (f64, T, Interpolation) = input.get()?;
        let mut key = Self::new(time, value);
        if let Some((left, right)) = input.get::<Option<((f64, T), (f64, T))>>()? {
            key = key.bezier(Handle::new(left.0, left.1), Handle::new(right.0, right.1));
        }
        Ok(key.with_interpolation(interpolation))
    }
}

impl<T: Value + Wire> Wire for Channel<T> {
    fn put(&self, out: &mut Writer) {
        put_each(out, self.keys().iter(), Key::put);
        self.wrap().put(out);
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        Ok(Self::new(input.get::<Vec<Key<T>>>()?)?.with_wrap(input.get()?)?)
    }
}
