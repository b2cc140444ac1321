//! States, and what they play.

use arrayvec::ArrayVec;
use glam::Vec2;

use super::{FloatId, RangeId};
use crate::limits;

/// What a clip does at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repeat {
    /// It holds its last pose.
    Once,
    /// It starts over.
    #[default]
    Loop,
    /// It turns round.
    PingPong,
}

/// What a state plays.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Plays {
    /// Nothing: the layers below show.
    Nothing,
    /// The clip of this name.
    Clip(String),
    /// Several clips in step, mixed by one or two floats.
    Space(BlendSpace),
    /// What [motion matching](crate::matching) finds in the database of this name. `END` always holds.
    Matching(String),
}

impl Plays {
    /// The names of the clips.
    pub fn clips(&self) -> impl Iterator<Item = &str> {
        let (one, points) = match self {
            Self::Nothing | Self::Matching(_) => (None, &[][..]),
            Self::Clip(name) => (Some(name.as_str()), &[][..]),
            Self::Space(space) => (None, &space.points[..]),
        };
        one.into_iter().chain(points.iter().map(|point| point.clip.as_str()))
    }
}

/// One state of a layer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct State {
    /// Unique in its layer.
    pub name: String,
    /// What it plays.
    pub plays: Plays,
    /// What that does at its end. It loops by default.
    pub repeat: Repeat,
    /// From -1,000 to 1,000; 1 by default.
    pub speed: f32,
    /// Whether its clips are played with left and right swapped. Off by default.
    pub mirrored: bool,
    /// The names of the nested machines that it is in, from the outermost.
    pub nesting: Vec<String>,
    /// Where marker ranges are in its clip, or in a blend space's first. A range that is not listed
    /// is where that clip has it.
    pub windows: Vec<Window>,
}

/// A span of a state's clip, in which a condition on a marker range holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Window {
    /// The range.
    pub range: RangeId,
    /// In seconds.
    pub start: f32,
    /// In seconds, after the start.
    pub end: f32,
}

impl State {
    fn new(name: impl Into<String>, plays: Plays) -> Self {
        Self {
            name: name.into(),
            plays,
            repeat: Repeat::Loop,
            speed: 1.0,
            mirrored: false,
            nesting: Vec::new(),
            windows: Vec::new(),
        }
    }

    /// A state that lets the layers below show.
    pub fn nothing(name: impl Into<String>) -> Self {
        Self::new(name, Plays::Nothing)
    }

    /// A state that plays a clip.
    pub fn clip(name: impl Into<String>, clip: impl Into<String>) -> Self {
        Self::new(name, Plays::Clip(clip.into()))
    }

    /// A state that plays a blend space.
    pub fn space(name: impl Into<String>, space: BlendSpace) -> Self {
        Self::new(name, Plays::Space(space))
    }

    /// A state that is [steered](crate::Player::steer) through a matching database. Transitions to it are inertial.
    pub fn matching(name: impl Into<String>, database: impl Into<String>) -> Self {
        Self::new(name, Plays::Matching(database.into()))
    }

    /// Plays to the end, and holds the last pose.
    pub fn once(self) -> Self {
        Self { repeat: Repeat::Once, ..self }
    }

    /// Turns round at each end.
    pub fn ping_pong(self) -> Self {
        Self { repeat: Repeat::PingPong, ..self }
    }

    /// Sets the speed. A negative one plays backwards.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Plays with left and right swapped.
    pub fn mirrored(self) -> Self {
        Self { mirrored: true, ..self }
    }

    /// Says where a marker range is, in seconds, in place of the clip's ranges of that name.
    pub fn window(mut self, range: RangeId, seconds: std::ops::Range<f32>) -> Self {
        self.windows.push(Window { range, start: seconds.start, end: seconds.end });
        self
    }
}

/// Below about 5 cm/s, a standing clip's own pace counts for more than matching the speed.
const CRAWL_SQUARED: f64 = 0.0025;

/// A clip's place in a [`BlendSpace`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BlendPoint {
    /// The clip's name.
    pub clip: String,
    /// The floats' values at which it plays alone. With one float, the second is 0.
    pub position: [f32; 2],
    /// The times in the clip, in seconds, to keep in step with the other clips'. If empty, they are
    /// those of its markers that [`BlendSpace::sync`] names.
    pub sync: Vec<f32>,
}

/// Clips laid out along one float or two, which share one cycle: their lengths, averaged by weight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct BlendSpace {
    /// The first float.
    pub x: FloatId,
    /// The second, if there are two.
    pub y: Option<FloatId>,
    /// The clips. The first one's time is the cycle's.
    pub points: Vec<BlendPoint>,
    /// The names of the markers that all clips pass together, such as `left` and `right`. Without
    /// any, the clips keep the same share of their lengths.
    pub sync: Vec<String>,
    /// Whether the floats are the character's velocity, and the cycle [follows it](Self::matching_speed).
    pub matches_speed: bool,
    /// What the positions are.
    pub placing: Placing,
}

/// What the positions of a [`BlendSpace`] are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placing {
    /// Points, among which the nearest count.
    #[default]
    Points,
    /// Velocities, among which the direction counts first, and then the speed.
    Velocities,
    /// None yet: the clips are to be put [at their strides](BlendSpace::at_strides).
    Pending,
}

impl BlendSpace {
    /// A space along one float.
    pub fn line(x: FloatId) -> Self {
        Self {
            x,
            y: None,
            points: Vec::new(),
            sync: Vec::new(),
            matches_speed: false,
            placing: Placing::Points,
        }
    }

    /// A space over two floats.
    pub fn plane(x: FloatId, y: FloatId) -> Self {
        Self { y: Some(y), ..Self::line(x) }
    }

    /// Adds a clip to a line.
    pub fn at(self, x: f32, clip: impl Into<String>) -> Self {
        self.at_xy(x, 0.0, clip)
    }

    /// Adds a clip to a plane.
    pub fn at_xy(mut self, x: f32, y: f32, clip: impl Into<String>) -> Self {
        self.points.push(BlendPoint { clip: clip.into(), position: [x, y], sync: Vec::new() });
        self
    }

    /// Sets the clips, and leaves it to the asset to put each at the velocity of its [stride](crate::Clip::stride): along a
    /// line its speed, negative if it goes backwards, and on a plane its X and Z for a character that faces +Z. The space
    /// [matches speed](Self::matching_speed), and without sync markers keeps the clips' feet in step.
    pub fn at_strides(self, clips: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let empty =
            Self { points: Vec::new(), matches_speed: true, placing: Placing::Pending, ..self };
        clips
            .into_iter()
            .enumerate()
            .fold(empty, |space, (index, clip)| space.at(index as f32, clip))
    }

    /// Keeps the clips in step by their markers of these names.
    pub fn synced_by(self, markers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { sync: markers.into_iter().map(Into::into).collect(), ..self }
    }

    /// Takes the floats for the character's speed over the ground, and each clip's position for its own.
    /// The cycle then lasts as long as its blended stride takes at that speed, so that feet do not slide
    /// between the clips or beyond them. It changes by at most 16 times. A clip at 0, such as an idle, keeps
    /// its own pace as the character comes to a stop.
    pub fn matching_speed(self) -> Self {
        Self { matches_speed: true, ..self }
    }

    /// The length of the cycle, from those of the clips. Generated code has the same arithmetic.
    pub(crate) fn cycle(&self, lengths: impl Iterator<Item = f64>, floats: &[f32]) -> f64 {
        let position = self.position(floats);
        let [x, y] = position.to_array().map(f64::from);
        let mut mean = 0.0;
        let mut stride = 0.0;
        let mut still = 0.0;
        for ((weight, length), point) in
            self.weights(position).into_iter().zip(lengths).zip(&self.points)
        {
            let [clip_x, clip_y] = point.position.map(f64::from);
            let share = f64::from(weight) * length;
            let stands = clip_x == 0.0 && clip_y == 0.0;
            mean += share;
            stride += share * (clip_x * x + clip_y * y);
            still += if stands { f64::from(weight) * CRAWL_SQUARED } else { 0.0 };
        }
        match self.matches_speed {
            true if stride > 0.0 => {
                ((stride + still * mean) / (x * x + y * y + still)).clamp(mean / 16.0, mean * 16.0)
            }
            true if still == 0.0 => mean * 16.0,
            _ => mean,
        }
    }

    /// Where the floats put the space.
    pub(crate) fn position(&self, floats: &[f32]) -> Vec2 {
        Vec2::new(floats[self.x.index()], self.y.map_or(0.0, |y| floats[y.index()]))
    }

    /// Each clip's weight, by gradient bands (Johansen 2009): a clip's influence falls to 0 on the way
    /// to each other clip, and the least counts. On a line, that is linear between neighbours.
    pub(crate) fn weights(&self, position: Vec2) -> ArrayVec<f32, { limits::BLEND_CLIPS }> {
        let places = self.points.iter().map(|point| Vec2::from(point.position));
        let influence = |place: Vec2| {
            let ways = places.clone().filter(|&other| other != place).map(|other| other - place);
            ways.map(|way| 1.0 - (position - place).dot(way) / way.dot(way))
                .fold(1.0, f32::min)
                .max(0.0)
        };
        let mut weights: ArrayVec<_, _> = match self.placing {
            Placing::Velocities => super::polar::influences(places, position),
            _ => places.clone().map(influence).collect(),
        };
        // Far outside the clips, rounding can leave none with any influence.
        if weights.iter().all(|&weight| weight == 0.0) {
            weights[0] = 1.0;
        }
        let total: f32 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        weights
    }
}
