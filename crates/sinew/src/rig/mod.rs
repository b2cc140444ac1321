//! What an asset knows of its joints beyond their hierarchy: which way it faces, which joint is which, and
//! what moves by itself.
//!
//! The converter fills in a [`Rig`] from a VRM, a recipe and the joints' names. In code:
//!
//! ```
//! # use sinew::{glam::*, rig::*, *};
//! # let mut skeleton = Skeleton::builder();
//! # let tail = skeleton.add("Tail", None, Transform::IDENTITY);
//! # let skeleton = skeleton.build()?;
//! let mut rig = Rig::default();
//! rig.springs.push(Spring::new(tail, Vec3::NEG_Z * 0.3));
//! let fox = Asset::builder(&skeleton).rig(rig).build()?;
//! # Ok::<(), Error>(())
//! ```

mod constraint;
mod face;
mod humanoid;
mod ragdoll;
mod role;
mod spring;
pub(crate) mod standard;

pub use constraint::{Constraint, ConstraintKind};
pub use face::{Expression, GAZE_CURVES, Gaze, GazeRange, Suppression, expression_curve};
use glam::{Quat, Vec3};
pub use humanoid::{Drive, Humanoid};
pub use ragdoll::RigidBody;
pub use role::{Limb, Role, Segment};
pub use spring::{Collider, Shape, Spring};
pub use standard::standard_skeleton;

use crate::error::ensure;
use crate::math::quat;
pub use crate::names::Side;
use crate::{JointId, Result, Skeleton, limits};

/// An asset's [rig](crate::Asset::rig). By default it faces +Z and has nothing else.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rig {
    /// The way that it faces in model space: level, and of unit length.
    pub forward: Vec3,
    /// A humanoid's joints.
    pub roles: Vec<(Role, JointId)>,
    /// What it takes to play a library's clips and to hold props.
    pub humanoid: Option<Humanoid>,
    /// At most one for each joint.
    pub springs: Vec<Spring>,
    /// What springs keep out of.
    pub colliders: Vec<Collider>,
    /// They are applied in this order, after IK and before springs.
    pub constraints: Vec<Constraint>,
    /// Named sets of morphs.
    pub expressions: Vec<Expression>,
    /// How the eyes follow a direction.
    pub gaze: Option<Gaze>,
    /// Its [ragdoll](crate::adjust::Ragdoll), with at most one body for each joint.
    pub bodies: Vec<RigidBody>,
}

impl Default for Rig {
    fn default() -> Self {
        Self {
            forward: Vec3::Z,
            roles: Vec::new(),
            humanoid: None,
            springs: Vec::new(),
            colliders: Vec::new(),
            constraints: Vec::new(),
            expressions: Vec::new(),
            gaze: None,
            bodies: Vec::new(),
        }
    }
}

impl Rig {
    /// The joint that has a role.
    #[must_use]
    pub fn joint(&self, role: Role) -> Option<JointId> {
        self.roles.iter().find_map(|&(other, joint)| (other == role).then_some(joint))
    }

    /// The rotation about Y that makes the model face along a direction. Steered with this, all models behave
    /// alike, whichever way their files face. A direction with no level part counts as +Z.
    #[must_use]
    #[doc(alias = "facing", alias = "heading")]
    pub fn rotation_to_face(&self, direction: Vec3) -> Quat {
        quat::mul(yaw_to(direction), yaw_to(self.forward).conjugate())
    }

    /// The joints that springs, constraints and the gaze turn.
    pub fn driven_joints(&self) -> impl Iterator<Item = JointId> {
        let eyes = self.gaze.iter().flat_map(|gaze| gaze.eyes).flatten();
        let constrained = self.constraints.iter().map(|constraint| constraint.joint);
        self.springs.iter().map(|spring| spring.joint).chain(constrained).chain(eyes)
    }

    /// Refuses what does not fit a skeleton with so many `morphs`.
    pub(crate) fn check(&self, skeleton: &Skeleton, morphs: usize) -> Result<()> {
        let is_level = self.forward.y == 0.0 && self.forward.is_normalized();
        ensure!(
            is_level,
            "the rig faces {}, which is not level or not of unit length",
            self.forward
        );
        for &(role, joint) in &self.roles {
            ensure!(role.index().is_some(), "there is no role {role}");
            skeleton.check_joint(joint)?;
        }
        self.humanoid.iter().try_for_each(|humanoid| humanoid.check(skeleton))?;
        limits::check("colliders", self.colliders.len(), limits::COLLIDERS)?;
        self.colliders.iter().try_for_each(|collider| collider.check(skeleton))?;
        let mut has_spring = vec![false; skeleton.len()];
        for spring in &self.springs {
            spring.check(skeleton, self.colliders.len())?;
            let is_second = std::mem::replace(&mut has_spring[spring.joint.index()], true);
            ensure!(!is_second, "joint {:?} has two springs", skeleton.name(spring.joint));
        }
        limits::check("constraints", self.constraints.len(), limits::CONSTRAINTS)?;
        self.constraints.iter().try_for_each(|constraint| constraint.check(skeleton))?;
        limits::check("expressions", self.expressions.len(), limits::EXPRESSIONS)?;
        self.expressions.iter().try_for_each(|expression| expression.check(morphs))?;
        limits::check("bodies", self.bodies.len(), limits::BODIES)?;
        for (index, body) in self.bodies.iter().enumerate() {
            body.check(index, skeleton)?;
            let is_first = self.bodies[..index].iter().all(|other| other.joint != body.joint);
            ensure!(is_first, "joint {:?} has two bodies", skeleton.name(body.joint));
        }
        self.gaze.iter().try_for_each(|gaze| gaze.check(skeleton))
    }
}

/// From +Z to a direction, about Y.
pub(crate) fn yaw_to(direction: Vec3) -> Quat {
    let Vec3 { x, z, .. } = direction.with_y(0.0).normalize_or(Vec3::Z);
    // Each form is the more exact on its half of the circle.
    let (sine, cosine) = if z >= 0.0 { (x, 1.0 + z) } else { (1.0 - z, x) };
    quat::normalize(Quat::from_xyzw(0.0, sine, 0.0, cosine))
}

/// Whether it is a length, or a force, that no arithmetic on it can overflow.
fn is_modest(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(1e6)).all()
}
