//! How far the pelvis is lowered.

use super::leg::Step;

/// How fast it follows the legs down and up, for each fade.
const RATES: [f32; 2] = [2.0, 0.7];
/// The fades over which a character's climbing is averaged.
const AVERAGE: f32 = 3.0;

/// It follows by a spring, which keeps it level over a stair that the character jumps onto, and lets it go up a slope with no lag.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pelvis {
    pub rise: f32,
    pub speed: f32,
    /// The character's mean speed upwards.
    pub climb: f32,
}

impl Pelvis {
    /// The character has `risen` so far above ground that stayed where it was.
    pub(super) fn follow(&mut self, goal: f32, risen: f32, step: &Step) {
        if step.pace > 1e9 {
            *self = Self { rise: goal, ..Self::default() };
            return;
        }
        self.climb += (risen * step.rate - self.climb) * (step.pace / AVERAGE).min(1.0);
        let offset = self.rise - goal - (risen - self.climb * step.seconds);
        let rate = RATES[usize::from(offset < 0.0)] / step.footing.fade;
        let decay = libm::expf(-rate * step.seconds);
        let slope = self.speed + offset * rate;
        let offset = (offset + slope * step.seconds) * decay;
        self.rise = goal + offset;
        self.speed = slope * decay - offset * rate;
        // What dies away would end in subnormal numbers, which are slow.
        if offset.abs() + self.speed.abs() + self.climb.abs() < 1e-7 {
            *self = Self { rise: goal, ..Self::default() };
        }
    }
}
