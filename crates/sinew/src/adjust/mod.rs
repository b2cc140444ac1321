//! What changes a pose after its clips are blended: overrides, stages and IK solvers.
//!
//! A game adds a [`Stage`] of its own with [`Player::add_stage`](crate::Player::add_stage):
//!
//! ```
//! # use sinew::{adjust::*, glam::*, ik::Body, *};
//! /// Keeps a wheel turning.
//! #[derive(Clone)]
//! struct Spin { wheel: JointId, angle: f32 }
//!
//! impl Stage for Spin {
//!     fn advance(&mut self, step: Time) { self.angle += step.seconds() as f32 }
//!     fn apply(&self, body: &mut Body<'_>) -> Result<()> { body.turn(self.wheel, Quat::from_rotation_x(self.angle)) }
//!     fn save(&self, out: &mut StateWriter<'_>) { out.put(self.angle) }
//!     fn restore(&mut self, input: &mut StateReader<'_>) { self.angle = input.get() }
//! }
//! # let mut skeleton = Skeleton::builder();
//! # let wheel = skeleton.add("Wheel", None, Transform::IDENTITY);
//! # let mut player = Player::new(&Asset::builder(&skeleton.build()?).build()?);
//! player.add_stage(Spin { wheel, angle: 0.0 })?;
//! # Ok::<(), Error>(())
//! ```

pub(crate) mod constraints;
mod face;
mod feet;
mod goals;
mod overrides;
mod ragdoll;
mod springs;
mod stage;
mod state;
mod stride_warp;

pub(crate) use face::{Face, Look};
pub(crate) use goals::AttachedSolver;
pub use goals::IkId;
pub(crate) use overrides::{Override, Overrides};
pub use ragdoll::{BodyLink, BodyTarget, Ragdoll};
pub(crate) use springs::Swing;
pub(crate) use stage::AttachedStage;
pub use stage::{Stage, StageId, World};
pub use state::{Field, StateReader, StateWriter};
pub use stride_warp::StrideWarp;

use crate::math::Mat3x4;
use crate::{Asset, Time};

/// All of one character's.
#[derive(Clone, Debug)]
pub(crate) struct Adjustments {
    pub overrides: Overrides,
    /// Most characters have none, and then take no memory for them.
    in_model_space: Option<Box<InModelSpace>>,
}

/// The adjustments that need the pose in model space.
#[derive(Clone, Debug, Default)]
pub(crate) struct InModelSpace {
    pub solvers: Vec<AttachedSolver>,
    pub stages: Vec<AttachedStage>,
    /// From model space to the world.
    pub place: Mat3x4,
    pub face: Face,
    pub swing: Swing,
}

impl Adjustments {
    /// With room for so many overridden joints.
    pub fn new(asset: &Asset, overrides: usize) -> Self {
        let in_model_space = asset.secondary().map(|secondary| {
            let face =
                Face { expressions: vec![None; secondary.expressions.len()].into(), target: None };
            Box::new(InModelSpace { face, swing: Swing::new(secondary), ..InModelSpace::default() })
        });
        Self { overrides: Overrides::new(overrides), in_model_space }
    }

    /// It is there if the asset has springs, constraints or a face.
    #[inline]
    pub fn in_model_space(&self) -> Option<&InModelSpace> {
        self.in_model_space.as_deref()
    }

    /// Allocates the first time.
    pub fn in_model_space_mut(&mut self) -> &mut InModelSpace {
        self.in_model_space.get_or_insert_default()
    }

    #[inline]
    pub fn solvers(&self) -> &[AttachedSolver] {
        self.in_model_space.as_ref().map_or(&[], |all| &all.solvers)
    }

    pub fn solvers_mut(&mut self) -> &mut [AttachedSolver] {
        self.in_model_space.as_mut().map_or(&mut [], |all| &mut all.solvers)
    }

    #[inline]
    pub fn stages(&self) -> &[AttachedStage] {
        self.in_model_space.as_ref().map_or(&[], |all| &all.stages)
    }

    #[inline]
    pub fn stages_mut(&mut self) -> &mut [AttachedStage] {
        self.in_model_space.as_mut().map_or(&mut [], |all| &mut all.stages)
    }

    pub fn place(&self) -> Mat3x4 {
        self.in_model_space.as_ref().map_or(Mat3x4::IDENTITY, |all| all.place)
    }

    #[inline]
    pub fn has_goals(&self) -> bool {
        self.solvers().iter().any(|attached| !attached.goals.is_empty())
    }

    /// Whether anything needs the pose in model space.
    #[inline]
    pub fn needs_body(&self) -> bool {
        self.has_goals() || !self.stages().is_empty()
    }

    #[inline]
    pub fn advance(&mut self, step: Time) {
        if let Some(all) = &mut self.in_model_space {
            all.stages.iter_mut().for_each(|attached| attached.stage.advance(step));
            all.swing.advance(step);
        }
    }
}
