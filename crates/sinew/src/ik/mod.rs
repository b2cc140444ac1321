//! Inverse kinematics: turning joints so that a hand, a foot or a gaze gets where it should.
//!
//! | Solver | For |
//! |---|---|
//! | [`TwoBone`] | An arm or a leg: exact, and the fastest |
//! | [`Chain`] | Any number of bones, with [limits](Limit): a tail, a spine, a tentacle |
//! | [`Tree`] | Several tips that share joints: two hands and a spine |
//! | [`LookAt`] | A gaze, spread over neck and spine |
//! | [`Aim`] | A weapon's barrel, by the spine |
//! | [`Feet`] | Standing on uneven ground |
//! | [`reach`] | A chain of plain points |
//!
//! [Give one to a player](crate::Player::add_ik), or solve on a pose of your own:
//!
//! ```
//! # use sinew::{glam::*, ik::*, pose::*, *};
//! # let mut skeleton = Skeleton::builder();
//! # let shoulder = skeleton.add("Shoulder", None, Transform::IDENTITY);
//! # let elbow = skeleton.add("Elbow", Some(shoulder), Transform::from_translation(Vec3::X));
//! # let hand = skeleton.add("Hand", Some(elbow), Transform::from_translation(Vec3::X));
//! # let skeleton = skeleton.build()?;
//! let arm = Chain::new(&skeleton, shoulder, hand)?;
//! let (mut pose, mut model) = (Pose::new(&skeleton), ModelPose::new(&skeleton));
//! let mut scratch = Scratch::new(&skeleton);
//!
//! let mut body = Body::new(&mut pose, &mut model, &mut scratch)?;
//! let outcome = arm.solve(&mut body, &Goal::at(Vec3::new(1.0, 1.0, 0.0)).pole(Vec3::Z))?;
//! assert!(outcome.reached && model.joint(elbow).translation().z > 0.7);
//! # Ok::<(), Error>(())
//! ```

mod aim;
mod bend;
mod body;
mod chain;
mod collarbone;
mod feet;
mod goal;
mod limit;
mod links;
mod look_at;
mod points;
mod solver;
mod tree;
pub(crate) mod turn;
mod two_bone;

pub use aim::Aim;
pub use body::{Body, Scratch};
pub use chain::Chain;
pub use feet::{Feet, Footing, Ground};
pub(crate) use feet::{Leg, find_legs};
pub use goal::{Effort, Goal, Outcome};
pub use limit::Limit;
pub use look_at::LookAt;
pub use points::reach;
pub use solver::Solver;
pub use tree::Tree;
pub use two_bone::TwoBone;
