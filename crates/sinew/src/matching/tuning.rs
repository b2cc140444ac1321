//! How a database's characters behave.

use crate::Result;
use crate::error::ensure;

/// The settings of a [`Database`](super::Database). The defaults suit a person at any size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuning {
    /// The seconds in which a character is expected to get half way to a new velocity. 0.12 by default.
    pub response: f32,
    /// The seconds of a switch. 0.22 by default.
    pub blend: f32,
    /// How much the path counts beside the pose. More obeys better, and less is smoother. 1 by default.
    pub path: f32,
    /// How far a take is sped up, slowed down and turned to follow the path, up to 2. At 0 it plays as it was
    /// captured. 1 by default.
    pub assist: f32,
    /// How far a character may be from a capsule that [leads](super::Steering::following), in lengths of its
    /// leg. 0.2 by default.
    pub leash: f32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { response: 0.12, blend: 0.22, path: 1.0, assist: 1.0, leash: 0.2 }
    }
}

impl Tuning {
    pub(crate) fn check(&self) -> Result<()> {
        let ranges = [
            ("response", self.response, 0.01..=10.0),
            ("blend", self.blend, 0.0..=10.0),
            ("path", self.path, 0.01..=100.0),
            ("assist", self.assist, 0.0..=2.0),
            ("leash", self.leash, 0.0..=100.0),
        ];
        for (name, value, range) in ranges {
            ensure!(
                range.contains(&value),
                "its {name} is {value}, but must be from {} to {}",
                range.start(),
                range.end()
            );
        }
        Ok(())
    }
}
