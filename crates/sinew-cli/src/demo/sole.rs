//! A stage that keeps the whole of one of the mannequin's soles out of the ground.

use sinew::adjust::{Stage, StateReader, StateWriter, World};
use sinew::glam::Vec3;
use sinew::ik::{Body, Goal, TwoBone};
use sinew::{JointId, Result, Skeleton, Transform};

/// Points of the sole in metres: the heel from the ankle, then the ball and the tip from the toe joint.
const HEEL: Vec3 = Vec3::new(0.0, -0.085, -0.04);
const TOES: [Vec3; 2] = [Vec3::new(0.0, -0.02, 0.0), Vec3::new(0.0, -0.02, 0.05)];

/// Feet know only joints, and halfway between two clips a heel can be lower than in either.
#[derive(Clone)]
pub struct Sole {
    leg: TwoBone,
    ankle: JointId,
    toe: JointId,
    /// How far its lowest point is under the ground.
    depth: f32,
}

impl Sole {
    pub fn new(skeleton: &Skeleton, side: &str) -> Result<Self> {
        let joint = |name: &str| skeleton.joint(&format!("{name}.{side}"));
        let ankle = joint("Foot")?;
        let leg = TwoBone::new(skeleton, joint("Thigh")?, joint("Shin")?, ankle)?;
        Ok(Self { leg, ankle, toe: joint("Toe")?, depth: 0.0 })
    }
}

impl Stage for Sole {
    fn sense(&mut self, body: &Body<'_>, world: &mut World<'_>) -> Result<()> {
        let [ankle, toe] =
            [self.ankle, self.toe].map(|joint| world.place() * body.model().joint(joint));
        let points = TOES
            .map(|point| toe.transform_point(point))
            .into_iter()
            .chain([ankle.transform_point(HEEL)]);
        let depths = points.filter_map(|point| Some(world.ground_below(point)?.point.y - point.y));
        self.depth = depths.fold(0.0, f32::max);
        Ok(())
    }

    fn apply(&self, body: &mut Body<'_>) -> Result<()> {
        let ankle = Transform::from_matrix(body.model().joint(self.ankle));
        let lifted = Goal::at(ankle.translation + Vec3::Y * self.depth).rotation(ankle.rotation);
        self.leg.solve(body, &lifted).map(drop)
    }

    fn save(&self, out: &mut StateWriter<'_>) {
        out.put(self.depth);
    }

    fn restore(&mut self, input: &mut StateReader<'_>) {
        self.depth = input.get();
    }
}
