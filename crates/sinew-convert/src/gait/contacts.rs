//! When feet are on the ground. Lengths go by the leg's, so that any size of rig is judged alike.

use sinew::Time;
use sinew::glam::Vec3;

use super::LEVEL;

/// How near the floor a planted foot is, in legs.
const NEAR: f32 = 0.05;
/// How fast a planted foot may move: in legs a second, and as a share of the body's speed.
const SLOW: (f32, f32) = (0.5, 0.5);
/// A foot that leaves the ground for less than this many seconds has not left it.
const BLINK: f64 = 0.07;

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

    /// For a rig with no standing pose.
    pub fn stand_at_lowest(&mut self) {
        self.standing = self.paths.each_ref().map(|own| low(own.iter().map(|at| at.y).collect()));
    }

    fn frames(&self) -> usize {
        self.paths[0].len()
    }
}

/// How far the floor of some seconds of motion is above that of the standing heights. A rest pose on
/// the floor is believed, unless a long capture disagrees with it a little.
pub(crate) fn floor_of(soles: &[Sole], seconds: f64, leg: f32) -> f32 {
    let Some(first) = soles.first() else { return 0.0 };
    let lower = |frame| soles.iter().map(|sole| sole.lowest(frame).1).fold(f32::MAX, f32::min);
    let seen = low((0..first.frames()).map(lower).collect());
    let grounded = (-0.05..0.5).contains(&(first.standing[0].min(first.standing[1]) / leg));
    if !grounded || (seconds > 5.0 && seen.abs() < leg * 0.1) { seen } else { 0.0 }
}

/// Nearly the least, so that a few stray frames do not count.
fn low(values: Vec<f32>) -> f32 {
    ranked(values, 0.15)
}

fn ranked(mut values: Vec<f32>, share: f32) -> f32 {
    let rank = (values.len() as f32 * share) as usize;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(rank, f32::total_cmp).1 }
}

pub(crate) struct Footing {
    /// For each foot and frame, whether it is planted.
    pub planted: Vec<Vec<bool>>,
    /// The ground's velocity, which is not zero under a walk on the spot.
    pub ground: Vec3,
}

impl Footing {
    /// `body` is the way of the hips.
    pub fn new(soles: &[Sole], body: &[Vec3], times: &[Time], leg: f32) -> Self {
        let is_near = |sole: &Sole, frame| sole.lowest(frame).1.abs() < leg * NEAR;
        let pace = |sole: &Sole, frame| velocity(&sole.paths[sole.lowest(frame).0], times, frame);
        let lowest = (0..times.len()).filter_map(|frame| {
            let sole =
                soles.iter().min_by(|a, b| a.lowest(frame).1.total_cmp(&b.lowest(frame).1))?;
            is_near(sole, frame).then(|| pace(sole, frame))
        });
        let paces: Vec<_> = lowest.collect();
        let middle = |axis: usize| ranked(paces.iter().map(|pace| pace[axis]).collect(), 0.5);
        let ground = Vec3::new(middle(0), 0.0, middle(2));
        let ground = if ground.length() > leg * 0.1 { ground } else { Vec3::ZERO };
        let planted = |sole: &Sole| {
            let planted = (0..times.len()).map(|frame| {
                let body = (velocity(body, times, frame) - ground).length();
                let slip = (pace(sole, frame) - ground).length();
                is_near(sole, frame) && slip < leg * SLOW.0 + body * SLOW.1
            });
            without_blinks(planted.collect(), times)
        };
        Self { planted: soles.iter().map(planted).collect(), ground }
    }

    /// A foot's first and last frame of each contact. In a loop, the last joins the first.
    pub fn spans(&self, foot: usize, loops: bool) -> Vec<(usize, usize)> {
        let (planted, mut spans) = (&self.planted[foot], Vec::<(usize, usize)>::new());
        for frame in (0..planted.len()).filter(|&frame| planted[frame]) {
            match spans.last_mut().filter(|span| span.1 + 1 == frame) {
                Some(span) => span.1 = frame,
                None => spans.push((frame, frame)),
            }
        }
        if let [(0, first_end), .., (_, last_end)] = &mut spans[..]
            && loops
            && *last_end + 1 == planted.len()
        {
            *last_end = *first_end;
            spans.remove(0);
        }
        spans
    }
}

/// Over the ground, across about a fifteenth of a second so that a capture's jitter does not count.
fn velocity(path: &[Vec3], times: &[Time], frame: usize) -> Vec3 {
    let step = times.get(1).map_or(1.0, |second| second.seconds());
    let reach = (1.0 / 30.0 / step).clamp(1.0, 64.0) as usize;
    let (from, to) = (frame.saturating_sub(reach), (frame + reach).min(path.len() - 1));
    let span = (times[to] - times[from]).seconds() as f32;
    if span > 0.0 { (path[to] - path[from]) * LEVEL / span } else { Vec3::ZERO }
}

fn without_blinks(mut planted: Vec<bool>, times: &[Time]) -> Vec<bool> {
    let mut last = None;
    for frame in 0..planted.len() {
        if planted[frame] {
            let blink =
                last.filter(|&last: &usize| (times[frame] - times[last]).seconds() <= BLINK);
            planted[blink.unwrap_or(frame)..frame].fill(true);
            last = Some(frame);
        }
    }
    planted
}
