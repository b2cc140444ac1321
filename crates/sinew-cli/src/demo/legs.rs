//! Keeps the mannequin's feet on the terrain.

use sinew::glam::{Mat3, Vec3};
use sinew::ik::{Body, Feet, Goal, TwoBone};
use sinew::math::Mat3x4;
use sinew::{JointId, Result, Skeleton, Transform};

use super::terrain::Terrain;

/// Points of the sole in metres: the heel from the ankle, then the ball and the tip from the toe joint.
const HEEL: Vec3 = Vec3::new(0.0, -0.085, -0.04);
const TOES: [Vec3; 2] = [Vec3::new(0.0, -0.02, 0.0), Vec3::new(0.0, -0.02, 0.05)];

pub struct Legs {
    pub feet: Feet,
    legs: [Leg; 2],
}

struct Leg {
    limb: TwoBone,
    ankle: JointId,
    toe: JointId,
}

impl Legs {
    pub fn new(skeleton: &Skeleton) -> Result<Self> {
        let leg = |side: &str| -> Result<Leg> {
            let joint = |name: &str| skeleton.joint(&format!("{name}.{side}"));
            let (ankle, toe) = (joint("Foot")?, joint("Toe")?);
            Ok(Leg {
                limb: TwoBone::new(skeleton, joint("Thigh")?, joint("Shin")?, ankle)?,
                ankle,
                toe,
            })
        };
        let legs = [leg("L")?, leg("R")?];
        let limbs = legs.iter().map(|leg| leg.limb.clone());
        Ok(Self { feet: Feet::new(skeleton, skeleton.joint("Hips")?, limbs)?, legs })
    }

    /// Places the feet of a character at `position`, `seconds` after the last call.
    pub fn place(
        &mut self,
        body: &mut Body<'_>,
        position: Vec3,
        seconds: f32,
        terrain: &Terrain,
    ) -> Result<()> {
        self.feet.place(body, placement(position), seconds, |above| Some(terrain.under(above)))?;
        self.legs.iter().try_for_each(|leg| leg.lift_clear(body, position, terrain))
    }
}

impl Leg {
    /// Lifts a sole out of the ground: halfway between two clips, a foot can be lower than in either.
    fn lift_clear(&self, body: &mut Body<'_>, position: Vec3, terrain: &Terrain) -> Result<()> {
        let [ankle, toe] =
            [self.ankle, self.toe].map(|joint| Transform::from_matrix(body.model().joint(joint)));
        let sole = TOES
            .map(|point| toe.transform_point(point))
            .into_iter()
            .chain([ankle.transform_point(HEEL)]);
        let depths =
            sole.map(|point| position + point).map(|point| terrain.under(point).point.y - point.y);
        let lifted = ankle.translation + Vec3::Y * depths.fold(0.0, f32::max);
        self.limb.solve(body, &Goal::at(lifted).rotation(ankle.rotation)).map(drop)
    }
}

/// From model space to the world.
pub fn placement(position: Vec3) -> Mat3x4 {
    Mat3x4::new(Mat3::IDENTITY, position)
}
