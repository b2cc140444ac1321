//! What a skeleton's joints are to a body: limbs, sides, and the pose that it is measured from.

mod body;
mod humanoid;
mod limbs;
mod reference;
mod role;

pub(crate) use body::Body;
pub(crate) use humanoid::Humanoid;
pub(crate) use reference::{Reference, nearest_axis, to_model};
pub(crate) use role::{Limb, Role, Segment, Side, outwards};
pub(crate) use sinew::names::{other_side, without_namespace};
