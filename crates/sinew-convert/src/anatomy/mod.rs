//! What a skeleton's joints are to a body: limbs, sides, and the pose that it is measured from.

mod body;
mod carriers;
mod copies;
mod humanoid;
mod limbs;
mod loose;
mod reference;
mod twists;

pub(crate) use body::Body;
pub(crate) use copies::originals;
pub(crate) use humanoid::Humanoid;
pub(crate) use reference::{Reference, nearest_axis, to_model};
pub(crate) use sinew::names::{other_side, without_namespace};
pub(crate) use sinew::rig::{Limb, Role, Segment, Side};
pub(crate) use twists::twist_joints;
