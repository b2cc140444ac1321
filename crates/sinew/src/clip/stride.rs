//! How a cycle goes over the ground.

use glam::Vec3;

use super::Clip;
use crate::Result;
use crate::error::ensure;

/// What the converter has measured of a cycle's planted feet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stride {
    /// The character's velocity in model space at which they stand still, whether or not it has root motion.
    pub velocity: Vec3,
    /// If each foot steps once, the seconds at which the left and the right are half way through their contacts.
    pub stances: Option<[f32; 2]>,
}

impl Clip {
    /// Its stride, if it is a cycle of a character with feet.
    #[must_use]
    pub fn stride(&self) -> Option<Stride> {
        self.0.stride
    }

    /// The clip with this stride.
    ///
    /// # Errors
    /// The velocity is not finite, or a stance is outside the clip.
    pub fn with_stride(&self, stride: Stride) -> Result<Self> {
        let is_inside = |seconds: &f32| (0.0..=self.duration()).contains(seconds);
        ensure!(
            stride.velocity.length() <= 1e6 && stride.stances.iter().flatten().all(is_inside),
            "the stride of clip {:?} is not finite, or has a stance outside the clip",
            self.name()
        );
        Ok(self.changed(|shared| shared.stride = Some(stride)))
    }
}
