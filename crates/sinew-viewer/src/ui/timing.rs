//! How long frames take.

use std::time::{Duration, Instant};

pub struct Timing {
    /// The GPU's name.
    pub adapter: String,
    last: Instant,
    was_running: bool,
    /// Smoothed seconds from frame to frame; `None` while frames are drawn only on demand.
    frame: Option<f32>,
    /// Smoothed seconds spent on poses and palettes.
    posing: Option<f32>,
}

impl Timing {
    /// A stall, such as a dragged window, does not make the motion jump further than this.
    const LONGEST_STEP: f32 = 0.25;

    pub fn new(adapter: String) -> Self {
        Self { adapter, last: Instant::now(), was_running: false, frame: None, posing: None }
    }

    /// Starts a frame, and returns the seconds to play.
    pub fn tick(&mut self, running: bool) -> f32 {
        let seconds = std::mem::replace(&mut self.last, Instant::now()).elapsed().as_secs_f32();
        let was_running = std::mem::replace(&mut self.was_running, running);
        self.frame = (running && was_running).then(|| smooth(self.frame, seconds));
        if running && !was_running { 0.0 } else { seconds.min(Self::LONGEST_STEP) }
    }

    pub fn count_posing(&mut self, time: Duration) {
        self.posing = Some(smooth(self.posing, time.as_secs_f32()));
    }

    pub fn describe(&self) -> String {
        let frame = self.frame.map_or("paused".into(), |own| format!("frame {:.1} ms", 1e3 * own));
        format!("{frame}  ·  posing {:.2} ms", 1e3 * self.posing.unwrap_or(0.0))
    }
}

fn smooth(mean: Option<f32>, new: f32) -> f32 {
    mean.map_or(new, |mean| mean + 0.15 * (new - mean))
}
