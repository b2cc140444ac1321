//! Where the joints are: relative to their parents, or to the character.
//!
//! A [`Player`](crate::Player) does these steps for you. Call them yourself to fit them into your
//! own scheduler. None allocates.
//!
//! ```
//! # use sinew::{glam::*, pose::*, *};
//! # let mut skeleton = Skeleton::builder();
//! # let shoulder = skeleton.add("Shoulder", None, Transform::IDENTITY);
//! # let elbow = skeleton.add("Elbow", Some(shoulder), Transform::from_translation(Vec3::X));
//! # let skeleton = skeleton.build()?;
//! let (mut pose, mut raised) = (Pose::new(&skeleton), Pose::new(&skeleton));
//! raised.set_rotation(shoulder, Quat::from_rotation_z(2.0));
//! pose.blend(&raised, 0.5, None)?;
//!
//! let mut model = ModelPose::new(&skeleton);
//! pose.to_model(&mut model)?;
//! assert!((model.joint(elbow).translation().y - 1.0_f32.sin()).abs() < 1e-6);
//! # Ok::<(), Error>(())
//! ```

mod mask;
mod mirror;
mod model;
mod parent;

pub use mask::Mask;
pub(crate) use mirror::Mirror;
pub use model::ModelPose;
pub use parent::Pose;

use crate::{Error, Result};

/// Refuses a weight that is not from 0 to 1.
pub(crate) fn check_weight(weight: f32) -> Result<f32> {
    if (0.0..=1.0).contains(&weight) {
        Ok(weight)
    } else {
        Err(Error::number("a weight", weight, "from 0 to 1"))
    }
}
