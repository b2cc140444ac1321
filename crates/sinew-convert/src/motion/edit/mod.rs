//! Changes to a draft.

mod looping;
mod mirror;
mod recentre;

pub(crate) use looping::close_loop;
pub(crate) use mirror::Mirror;
pub(crate) use recentre::{recentre, recentre_take, roams};
use sinew::pose::Pose;

use crate::motion::draft::Draft;

/// Makes a draft differ from the rest pose as it does from `reference`, so that an additive layer needs
/// no reference of its own.
pub(crate) fn make_additive(draft: &mut Draft, reference: &Pose) -> sinew::Result<()> {
    let mut sum = Pose::new(reference.skeleton());
    draft.rework(reference.skeleton(), |_, pose| {
        sum.reset();
        sum.add(pose, reference, 1.0, None)?;
        pose.copy_from(&sum)
    })
}
