//! When feet are on the ground. Lengths go by the leg's, so that any size of rig is judged alike.

use std::ops::Range;

use sinew::Time;
use sinew::glam::Vec3;

use super::travel::LEVEL;
use crate::motion::sampling::percentile;

/// How near the floor a planted foot is, in legs.
const NEAR: f32 = 0.05;
/// How fast a planted foot may move: in legs a second, and as a share of the body's speed.
const SLOW: (f32, f32) = (0.5, 0.5);
/// How near the floor a foot touches it, however it moves.
const TOUCH: f32 = 0.025;
/// The percentile that is taken for the lowest, so that a few stray frames do not count.
const LOW: usize = 15;
/// The same for one foot of a cycle, which in a run is down only briefly.
const LOWEST_STEPS: usize = 5;
/// The most that a walk may hover, in legs.
const HOVER: f32 = 0.3;

/// The way of a foot's ankle and its ball.
pub(crate) struct Sole {
    pub paths: [Vec<Vec3>; 2],
    /// How high each is while the foot stands flat.
    pub standing: [f32; 2],
}

impl Sole {
    /// Which of the two points is nearer the floor in a frame, and how far above its standing height.
    pub fn lowest(&self, frame: usize) -> (usize, f32) {
        let [ankle, ball] = [0, 1].map(|point| self.paths[point][frame].y - self.standing[point]);
        if ankle < ball { (0, ankle) } else { (1, ball) }
    }

    /// The ball's move over the ground, into a frame.
    fn step(&self, frame: usize) -> Vec3 {
        (self.paths[1][frame] - self.paths[1][frame - 1]) * LEVEL
    }

    /// In a cycle on the spot, the way that it goes in the lower half of its round.
    fn way_while_low(&self) -> Vec3 {
        (1..self.paths[1].len()).map(|frame| self.step(frame) * -self.lowest(frame).1).sum()
    }

    /// For a rig with no standing pose.
    pub fn stand_at_lowest(&mut self) {
        let lowest = |path: &Vec<Vec3>| percentile(LOW, path.iter().map(|place| place.y));
        self.standing = self.paths.each_ref().map(lowest);
    }
}

/// How far the floor of some seconds of motion is above that of the standing heights. A rest pose on
/// the floor is believed, unless a long capture disagrees with it a little.
pub(crate) fn floor_of(soles: &[Sole], seconds: f64, leg: f32) -> f32 {
    let Some(first) = soles.first() else { return 0.0 };
    let lower = |frame| soles.iter().map(|sole| sole.lowest(frame).1).fold(f32::MAX, f32::min);
    let seen = percentile(LOW, (0..first.paths[0].len()).map(lower));
    let grounded = (-0.05..0.5).contains(&(first.standing[0].min(first.standing[1]) / leg));
    if !grounded || (seconds > 5.0 && seen.abs() < leg * 0.1) { seen } else { 0.0 }
}

pub(crate) struct Footing {
    /// For each foot and frame, whether it is on the floor, even if it skates.
    pub down: Vec<Vec<bool>>,
    /// Whether it is also at rest on the ground, or between two such frames.
    planted: Vec<Vec<bool>>,
    /// The ground's velocity, which is not zero under a walk on the spot.
    pub ground: Vec3,
}

impl Footing {
    /// As [`new`](Self::new). A walk on the spot that hovers a little above the floor goes by its own lowest steps.
    pub fn on_any_floor(mut soles: Vec<Sole>, body: &[Vec3], times: &[Time], leg: f32) -> Self {
        let footing = Self::new(&soles, body, times, leg);
        if soles.is_empty() || footing.planted.iter().all(|foot| foot.contains(&true)) {
            return footing;
        }
        let back = soles.iter().map(Sole::way_while_low).sum();
        for sole in &mut soles {
            let pushing = (1..times.len()).filter(|&frame| sole.step(frame).dot(back) > 0.0);
            let hover = percentile(LOWEST_STEPS, pushing.map(|frame| sole.lowest(frame).1))
                .clamp(0.0, leg * HOVER);
            sole.standing = sole.standing.map(|height| height + hover);
        }
        Some(Self::going(&soles, body, times, leg, back))
            .filter(|raised| raised.ground != Vec3::ZERO)
            .unwrap_or(footing)
    }

    /// `body` is the way of the hips.
    pub fn new(soles: &[Sole], body: &[Vec3], times: &[Time], leg: f32) -> Self {
        Self::going(soles, body, times, leg, Vec3::ZERO)
    }

    /// A foot that moves against `back` scuffs, and tells nothing of the ground.
    fn going(soles: &[Sole], body: &[Vec3], times: &[Time], leg: f32, back: Vec3) -> Self {
        let on_the_spot = ((body[body.len() - 1] - body[0]) * LEVEL).length() < leg * 0.2;
        let found =
            [TOUCH, NEAR].into_iter().find_map(|near| ground(soles, times, leg * near, back));
        let ground = found.filter(|it| on_the_spot && it.length() > leg * 0.15).unwrap_or_default();
        let mut down = Vec::new();
        let mut planted = Vec::new();
        for sole in soles {
            let is_still = |frame| {
                let (point, height) = sole.lowest(frame);
                let [slip, pace] =
                    [&sole.paths[point], body].map(|path| velocity(path, times, frame) - ground);
                height.abs() < leg * NEAR && slip.length() < leg * SLOW.0 + pace.length() * SLOW.1
            };
            let mut still: Vec<_> = (0..times.len()).map(is_still).collect();
            let touches = |frame| {
                still[frame] || (-NEAR * 2.0..TOUCH).contains(&(sole.lowest(frame).1 / leg))
            };
            let touching: Vec<_> = (0..times.len()).map(touches).collect();
            for run in runs(&touching, true) {
                let first = run.clone().find(|&frame| still[frame]).unwrap_or(0);
                let last = run.rev().find(|&frame| still[frame]).unwrap_or(0);
                still[first..last].fill(true);
            }
            down.push(touching);
            planted.push(still);
        }
        Self { down, planted, ground }
    }

    /// A foot's first and last frame of each contact. In a loop, the last joins the first.
    pub fn spans(&self, foot: usize, loops: bool) -> Vec<(usize, usize)> {
        let runs = runs(&self.planted[foot], true);
        let mut spans: Vec<_> = runs.map(|run| (run.start, run.end - 1)).collect();
        let last = self.planted[foot].len() - 1;
        if let [(0, first_end), .., (last_start, last_end)] = spans[..]
            && loops
            && last_end == last
        {
            spans.pop();
            let end = if first_end == 0 && last_start < last { last } else { first_end };
            spans[0] = (last_start % last, end);
        }
        spans
    }
}

/// The mean velocity of the lowest foot while it is `near` the floor, if it ever is; or zero unless it
/// keeps going that way.
fn ground(soles: &[Sole], times: &[Time], near: f32, back: Vec3) -> Option<Vec3> {
    let steps = (1..times.len()).filter_map(|frame| {
        let height = |sole: &&Sole| sole.lowest(frame - 1).1.max(sole.lowest(frame).1);
        let sole = soles.iter().min_by(|a, b| height(a).total_cmp(&height(b)))?;
        let (path, seconds) = (&sole.paths[sole.lowest(frame).0], times[frame] - times[frame - 1]);
        (height(&sole) < near && sole.step(frame).dot(back) >= 0.0)
            .then(|| ((path[frame] - path[frame - 1]) * LEVEL, seconds.seconds() as f32))
    });
    let (way, seconds) = steps.clone().reduce(|a, b| (a.0 + b.0, a.1 + b.1))?;
    let mean = way / seconds;
    let going = steps
        .clone()
        .filter(|(way, seconds)| way.dot(mean) > mean.length_squared() * seconds * 0.25);
    Some(if going.count() * 4 >= steps.count() * 3 { mean } else { Vec3::ZERO })
}

/// Over the ground, across about a fifteenth of a second so that a capture's jitter does not count.
fn velocity(path: &[Vec3], times: &[Time], frame: usize) -> Vec3 {
    let step = times.get(1).map_or(1.0, |second| second.seconds());
    let reach = (1.0 / 30.0 / step).clamp(1.0, 64.0) as usize;
    let (from, to) = (frame.saturating_sub(reach), (frame + reach).min(path.len() - 1));
    let span = (times[to] - times[from]).seconds() as f32;
    if span > 0.0 { (path[to] - path[from]) * LEVEL / span } else { Vec3::ZERO }
}

/// Each run of frames that are as `wanted`.
pub(crate) fn runs(frames: &[bool], wanted: bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    frames.chunk_by(|a, b| a == b).filter_map(move |run| {
        end += run.len();
        (run[0] == wanted).then_some(end - run.len()..end)
    })
}
