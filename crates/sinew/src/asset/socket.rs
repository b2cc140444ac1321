//! A place on a joint.

use crate::JointId;
use crate::math::Mat3x4;

/// A place on a joint where something is attached: a sword in a hand, a hat on a head.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "attachment")]
pub struct Socket {
    joint: JointId,
    offset: Mat3x4,
}

impl Socket {
    /// A socket at `offset` in the joint's own space.
    #[must_use]
    pub fn new(joint: JointId, offset: impl Into<Mat3x4>) -> Self {
        Self { joint, offset: offset.into() }
    }

    /// The joint that carries it.
    #[must_use]
    pub fn joint(&self) -> JointId {
        self.joint
    }

    /// Its place in the joint's own space.
    #[must_use]
    pub fn offset(&self) -> Mat3x4 {
        self.offset
    }
}

impl From<JointId> for Socket {
    /// The joint itself, as a recipe's sockets are.
    fn from(joint: JointId) -> Self {
        Self::new(joint, Mat3x4::IDENTITY)
    }
}
