use super::bezier;
use crate::{Error, Result};

/// An easing curve, as CSS defines them: it turns the share of time passed into the share of the
/// way gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ease([f32; 4]);

impl Ease {
    /// Constant speed.
    pub const LINEAR: Self = Self([0.0, 0.0, 1.0, 1.0]);
    /// CSS's `ease`: a quick start and a long, soft end.
    pub const EASE: Self = Self([0.25, 0.1, 0.25, 1.0]);
    /// CSS's `ease-in`: a soft start.
    pub const IN: Self = Self([0.42, 0.0, 1.0, 1.0]);
    /// CSS's `ease-out`: a soft end.
    pub const OUT: Self = Self([0.0, 0.0, 0.58, 1.0]);
    /// CSS's `ease-in-out`: soft at both ends.
    pub const IN_OUT: Self = Self([0.42, 0.0, 0.58, 1.0]);

    /// Smoothstep, which starts and ends at rest.
    pub(crate) const SMOOTH: Self = Self([1.0 / 3.0, 0.0, 2.0 / 3.0, 1.0]);

    /// CSS's `cubic-bezier(x1, y1, x2, y2)`. A `y` outside 0 to 1 overshoots.
    ///
    /// # Errors
    /// An `x` is outside 0 to 1, or a `y` is not finite.
    pub fn cubic_bezier(x1: f32, y1: f32, x2: f32, y2: f32) -> Result<Self> {
        if let Some(x) = [x1, x2].into_iter().find(|x| !(0.0..=1.0).contains(x)) {
            return Err(Error::number("an easing curve's x", x, "from 0 to 1"));
        }
        if let Some(y) = [y1, y2].into_iter().find(|y| !y.is_finite()) {
            return Err(Error::number("an easing curve's y", y, "finite"));
        }
        Ok(Self([x1, y1, x2, y2]))
    }

    /// The four numbers of [`cubic_bezier`](Self::cubic_bezier).
    #[must_use]
    pub fn points(self) -> [f32; 4] {
        self.0
    }

    /// The share of the way gone after the share `t` of the time, which is clamped to 0 to 1.
    #[must_use]
    #[inline]
    pub fn apply(self, t: f32) -> f32 {
        let t = t.clamp(0.0, 1.0);
        if self == Self::LINEAR {
            return t;
        }
        if self == Self::SMOOTH {
            return t * t * (3.0 - 2.0 * t);
        }
        self.solve(t)
    }

    fn solve(self, t: f32) -> f32 {
        let [x1, y1, x2, y2] = self.0.map(f64::from);
        bezier::evaluate([0.0, y1, y2, 1.0], bezier::solve(x1, x2, t.into())) as f32
    }
}

impl Default for Ease {
    fn default() -> Self {
        Self::LINEAR
    }
}
