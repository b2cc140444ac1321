//! Blending a curve as its clips are blended. It needs no pose.

use super::{Mode, Plan, Step, Steps};
use crate::clip::CurveId;

/// A curve's value at the moment of an inertial transition.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeldCurve {
    pub id: CurveId,
    pub value: f32,
    /// The share of what showed that had the curve.
    pub share: f32,
    pub is_visibility: bool,
}

/// One curve on its way through a plan's steps. A sample without the curve leaves it to the layers
/// below, and masks do not apply.
pub(crate) struct CurveBlend {
    id: CurveId,
    rest: f32,
    /// The result of the layers before the present one.
    below: f32,
    /// What the present layer's samples are measured from.
    origin: f32,
    change: f32,
    total_weight: f32,
    layer_weight: f32,
}

impl CurveBlend {
    pub fn new(id: CurveId, rest: f32) -> Self {
        Self {
            id,
            rest,
            below: rest,
            origin: rest,
            change: 0.0,
            total_weight: 0.0,
            layer_weight: 0.0,
        }
    }

    pub fn value(&self) -> f32 {
        // Only a game's own plan has weights that sum to more than rounding above 1.
        let excess = if self.total_weight > 1.001 { self.total_weight } else { 1.0 };
        self.below + self.change / excess * self.layer_weight
    }
}

impl Steps<'_> for CurveBlend {
    fn push(&mut self, step: Step<'_>) {
        match step {
            Step::Layer(step) => {
                let below = self.value();
                let adds =
                    step.layer.is_some_and(|layer| matches!(layer.mode(), Mode::Additive(_)));
                *self = Self {
                    below,
                    origin: if adds { self.rest } else { below },
                    layer_weight: step.weight,
                    ..Self::new(self.id, self.rest)
                };
            }
            Step::Sample(sample) => {
                self.total_weight += sample.weight;
                if let Some((value, share)) = sample.curve(self.id) {
                    self.change += (value - self.origin) * sample.weight * share;
                }
            }
        }
    }
}

impl Plan<'_> {
    /// A curve's blended value, which is `rest` where no sample has it.
    pub(crate) fn curve(&self, id: CurveId, rest: f32) -> f32 {
        let mut blend = CurveBlend::new(id, rest);
        self.steps().iter().for_each(|&step| blend.push(step));
        blend.value()
    }
}
