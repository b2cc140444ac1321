//! From two packed frames to a pose.

use bytemuck::{cast_slice, cast_slice_mut};

use super::frames::Packed;
use super::rows::{Place, ROW, ROWS_IN_PLANE, Row, Segment, Window};
use super::{Block, Lanes, Marks, Planes, dispatch, each, wide};

impl Packed {
    /// Fills `out` with the pose `t` of the way from `frame` to the next, which exists. From so many
    /// `blocks` on, it is the rest pose.
    #[inline]
    pub fn sample(&self, frame: usize, t: f32, blocks: usize, rest: &Planes, out: &mut Planes) {
        let blocks = blocks.min(out.blocks.len());
        out.mark(self.marks.min(Marks::all(blocks)), rest);
        self.sample_blocks(frame, t, rest, &mut out.blocks[..blocks]);
    }

    /// The same for blocks that are at rest beyond the clip's marks.
    #[inline]
    pub fn sample_blocks(&self, frame: usize, t: f32, rest: &Planes, out: &mut [Block]) {
        dispatch!(at most 8 lanes => {
            let out: &mut [Row] = cast_slice_mut(out);
            match self.moving.find(frame) {
                found if found.0.is_narrow => interpolate::<_, true>(lanes, found, t, out),
                found => interpolate::<_, false>(lanes, found, t, out),
            }
            self.fill_still_rows(cast_slice(&rest.blocks), out);
            let share = 4.0 * t * (1.0 - t);
            match self.bends.as_ref().map(|bends| bends.find(frame)) {
                Some(found) if found.0.is_narrow => bend::<_, true>(lanes, found, share, out),
                Some(found) => bend::<_, false>(lanes, found, share, out),
                None => {}
            }
            normalize(lanes, &self.turning, out);
        });
    }

    #[inline(always)]
    fn fill_still_rows(&self, rest: &[Row], out: &mut [Row]) {
        let rest = &rest[..out.len()];
        for &row in &self.resting {
            let Some(out) = out.get_mut(row as usize) else { break };
            *out = rest[row as usize];
        }
        for (row, values) in &self.constant {
            let Some(out) = out.get_mut(*row as usize) else { break };
            *out = *values;
        }
    }
}

#[inline(always)]
fn interpolate<L: Lanes, const NARROW: bool>(
    lanes: L,
    (segment, bytes): (&Segment, &[u8]),
    t: f32,
    out: &mut [Row],
) {
    let later = &bytes[segment.stride as usize..];
    let earlier = &bytes[..later.len()];
    let t = lanes.splat(t);
    for (&Place { row, start }, fields) in segment.places.iter().zip(&segment.fields) {
        let Some(out) = out.get_mut(row as usize) else { break };
        let windows = [window(earlier, start.window(NARROW)), window(later, start.window(NARROW))];
        for at in (0..ROW).step_by(L::COUNT) {
            let [from, to] = lanes.load_fields(windows, (!NARROW).then_some(start), fields, at);
            let step = lanes.read(&fields.steps[at..]);
            // In two halves, which need not wait for each other.
            let value = (lanes.read(&fields.bases[at..]) + from * step) + (to - from) * (step * t);
            lanes.write(value, &mut out[at..]);
        }
    }
}

/// Adds a `share` of the interval's bends.
#[inline(always)]
fn bend<L: Lanes, const NARROW: bool>(
    lanes: L,
    (segment, bytes): (&Segment, &[u8]),
    share: f32,
    out: &mut [Row],
) {
    let share = lanes.splat(share);
    for (&Place { row, start }, fields) in segment.places.iter().zip(&segment.fields) {
        let Some(out) = out.get_mut(row as usize) else { break };
        let window = window(bytes, start.window(NARROW));
        for at in (0..ROW).step_by(L::COUNT) {
            let [count] = lanes.load_fields([window], (!NARROW).then_some(start), fields, at);
            let bend = lanes.read(&fields.bases[at..]) + lanes.read(&fields.steps[at..]) * count;
            lanes.write(lanes.read(&out[at..]) + bend * share, &mut out[at..]);
        }
    }
}

#[inline(always)]
fn normalize<L: Lanes>(lanes: L, turning: &[u32], out: &mut [Row]) {
    for &first in turning {
        let first = first as usize;
        let Some(rows) = out.get_mut(first..=first + 3 * ROWS_IN_PLANE) else { break };
        for at in (0..ROW).step_by(L::COUNT) {
            let rotation = each!(i in 4 => lanes.read(&rows[i * ROWS_IN_PLANE][at..]));
            let rotation = wide::normalize(lanes, rotation);
            each!(i in 4 => lanes.write(rotation[i], &mut rows[i * ROWS_IN_PLANE][at..]));
        }
    }
}

#[inline(always)]
fn window(frame: &[u8], start: usize) -> &Window {
    assert!(start + size_of::<Window>() <= frame.len());
    frame[start..].first_chunk().expect("it has just been checked")
}
