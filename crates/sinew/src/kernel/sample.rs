//! From two packed frames to a pose.

use super::blend::{normalize_later, normalize_now};
use super::frames::{Fields, Packed, Place, Places, SPAN, TrackSet, Window};
use super::{Lanes, Plane, Planes, dispatch};

impl Packed {
    /// Fills `out` with the pose `t` of the way from `frame` to the next, which exists.
    #[inline]
    pub fn sample(&self, frame: usize, t: f32, rest: &Planes, out: &mut Planes) {
        out.mark(self.translation.bases.len(), self.scale.bases.len(), rest);
        dispatch!(lanes => {
            let frames = [&self.bytes[frame * self.stride..], &self.bytes[(frame + 1) * self.stride..]];
            let t = lanes.splat(t);
            sample(lanes, &self.rotation, frames, t, &mut out.rotation);
            sample(lanes, &self.translation, frames, t, &mut out.translation);
            sample(lanes, &self.scale, frames, t, &mut out.scale);
            for (places, block) in self.rotation.places.iter().zip(&mut out.rotation) {
                if places.is_some() {
                    normalize_later(lanes, block);
                }
            }
        });
    }
}

#[inline(always)]
fn sample<L: Lanes, const N: usize>(
    lanes: L,
    part: &TrackSet<N>,
    frames: [&[u8]; 2],
    t: L::F,
    out: &mut [[Plane; N]],
) {
    let mut fields = part.fields.iter();
    for ((places, base), out) in part.places.iter().zip(&part.bases).zip(out) {
        if let Some(places) = places
            && let Some(fields) = fields.next()
        {
            decode(lanes, (places, fields), base, frames, t, out);
        } else {
            for at in lanes.steps() {
                for i in 0..N {
                    lanes.store(lanes.load(&base[i], at), &mut out[i], at);
                }
            }
        }
    }
}

#[inline(always)]
fn decode<L: Lanes, const N: usize>(
    lanes: L,
    (places, fields): (&Places<N>, &[Fields; N]),
    base: &[Plane; N],
    frames: [&[u8]; 2],
    t: L::F,
    out: &mut [Plane; N],
) {
    let [from, to] =
        [&frames[0][places.start as usize..][..SPAN], &frames[1][places.start as usize..][..SPAN]];
    for at in lanes.steps() {
        let mut value = lanes.load_all(base, at);
        for i in 0..N {
            let place = places.components[i];
            let from = lanes.load_fields(window(from, place), place, &fields[i], at);
            let to = lanes.load_fields(window(to, place), place, &fields[i], at);
            value[i] = value[i] + lanes.load(&fields[i].steps, at) * (from + (to - from) * t);
        }
        // Only rotations have four components.
        if let [x, y, z, w] = &mut value[..] {
            [*x, *y, *z, *w] = normalize_now(lanes, [*x, *y, *z, *w]);
        }
        lanes.store_all(value, out, at);
    }
}

#[inline(always)]
fn window(block: &[u8], place: Place) -> &Window {
    block[usize::from(place.start)..].first_chunk().expect("a block's span holds any window")
}
