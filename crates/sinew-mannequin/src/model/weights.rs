//! Which joints move a point.

use sinew::glam::DVec3;
use sinew::mesh::Influences;

use super::surface::Surface;
use crate::rig::{Joint, Side};

/// Joints with weights that sum to 1.
pub struct Weights(Vec<(Joint, f64)>);

impl Weights {
    pub fn of(joint: Joint) -> Self {
        Self(vec![(joint, 1.0)])
    }

    /// Hands a share of the whole to one more joint.
    pub fn then(mut self, joint: Joint, share: f64) -> Self {
        self.0.iter_mut().for_each(|(_, weight)| *weight *= 1.0 - share);
        self.0.push((joint, share));
        self
    }

    fn influences(self) -> Influences<4> {
        // Other tools drop weights that are too small to see, so none is made.
        let visible = self.0.into_iter().filter(|&(_, weight)| weight > 0.005);
        Influences::strongest(visible.map(|(joint, weight)| (joint.index(), weight as f32)))
            .expect("weights sum to 1")
    }
}

/// A surface in model space, with influences for each point.
pub struct SkinnedSurface {
    pub surface: Surface,
    pub influences: Vec<Influences<4>>,
}

impl SkinnedSurface {
    /// `surface` and `weigh` are in the space of `joint`, as if it were on the left.
    pub fn new(
        surface: Surface,
        joint: Joint,
        side: Side,
        weigh: impl Fn(DVec3) -> Weights,
    ) -> Self {
        let influences = surface.points.iter().map(|&point| weigh(point).influences()).collect();
        Self { surface: surface.on(side).placed(joint.rest_in_model()), influences }
    }
}
