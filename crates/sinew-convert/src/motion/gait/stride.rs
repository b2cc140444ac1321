//! What is stored of a cycle's gait.

use sinew::clip::Stride;
use sinew::glam::Vec3;

use super::{Gait, Walker, seam};
use crate::motion::draft::Draft;

/// In seconds.
const LONGEST_CYCLE: f64 = 20.0;
/// How far a cycle may end from its start, in legs.
const SEAM: f32 = 0.15;
/// A cycle that is slower than this stands, in legs a second.
const STANDING: f32 = 0.05;

impl Walker {
    /// Whether a draft is short, and ends about as it starts.
    pub fn is_cycle(&self, draft: &Draft) -> sinew::Result<bool> {
        let Some(hips) = self.trunk().pop().filter(|_| draft.duration <= LONGEST_CYCLE) else {
            return Ok(false);
        };
        Ok(draft.marks.looping || seam(draft, &self.body, hips)? < self.leg * SEAM)
    }

    /// `None` unless it is a cycle in which a foot is planted.
    pub fn stride(&self, draft: &Draft) -> sinew::Result<Option<Stride>> {
        if self.feet.is_empty() || !self.is_cycle(draft)? {
            return Ok(None);
        }
        let Gait { velocity, contacts, .. } = self.gait(draft)?;
        let start = draft.marks.loop_start as f32;
        let end = draft.duration as f32;
        let stance = |name: &str| match Vec::from_iter(
            contacts.iter().filter(|contact| contact.name == name),
        )[..]
        {
            [only] if only.start <= only.end => Some(only.start.midpoint(only.end)),
            [only] => Some(
                start
                    + (only.start.midpoint(only.end + end - start) - start).rem_euclid(end - start),
            ),
            _ => None,
        };
        let is_going = velocity.length() > self.leg * STANDING;
        let stances =
            stance("left").zip(stance("right")).filter(|(left, right)| is_going && left != right);
        let stances = stances
            .map(|(left, right)| [left, right].map(|seconds| seconds.clamp(0.0, end * 0.9999)));
        let stride = Stride { velocity: if is_going { velocity } else { Vec3::ZERO }, stances };
        Ok((!contacts.is_empty() && velocity.length() < 1e6).then_some(stride))
    }
}
