//! Takes, with their features and the trees that are searched.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::basis::Basis;
use super::{DatabaseBuilder, Features, Tags, Tuning};
use crate::error::ensure;
use crate::kernel::nearest::{self, Point, Tree};
use crate::rig::Rig;
use crate::{Clip, JointId, Result, Time, names, sort};

/// From one row of features to the next.
pub(crate) const INTERVAL: Time = Time::from_ticks(Time::SECOND.ticks() / 30);
/// A character that is slower than this stands, in lengths of a leg a second.
pub(crate) const STANDING: f32 = 0.1;
/// A frame's id is its row, with this bit if it is mirrored.
pub(crate) const MIRRORED: u32 = 1 << 31;

/// Takes that a character can be [steered](crate::Player::steer) through. Immutable and shared: cloning is cheap.
#[derive(Clone, Debug)]
pub struct Database {
    pub(crate) clips: Arc<[Clip]>,
    pub(crate) table: Arc<Table>,
}

#[derive(Debug)]
pub(crate) struct Table {
    pub name: String,
    pub tuning: Tuning,
    /// The left ankle, the right one and the hips.
    pub joints: [JointId; 3],
    pub forward: Vec3,
    pub leg: f32,
    /// In the order of their rows, which they cover.
    pub spans: Vec<Span>,
    pub rows: Vec<Point>,
    pub basis: Basis,
    pub groups: Vec<Group>,
}

/// A stretch of one clip.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub clip: usize,
    pub group: usize,
    pub start: Time,
    pub rows: Range<u32>,
    pub loops: bool,
}

/// The frames that may be switched to, of the takes with one set of tags.
#[derive(Debug)]
pub(crate) struct Group {
    pub names: Vec<String>,
    pub tags: Tags,
    pub tree: Tree,
    pub top_speed: f32,
    /// The slowest that they keep going, or 0 if they never do.
    pub least_speed: f32,
}

/// A frame of a database.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Match<'a> {
    /// Its take.
    pub clip: &'a Clip,
    /// Where it is in that.
    pub time: Time,
    /// Whether it is played with left and right swapped.
    pub mirrored: bool,
    /// What is compared of it.
    pub features: Features,
}

impl Database {
    /// Starts a database for a character with this rig.
    pub fn builder(name: impl Into<String>, rig: &Rig) -> DatabaseBuilder {
        DatabaseBuilder::new(name.into(), rig)
    }

    /// The name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.table.name
    }

    /// Its settings.
    #[must_use]
    pub fn tuning(&self) -> Tuning {
        self.table.tuning
    }

    /// Each stretch of a take that is used, with its tags.
    pub fn spans(&self) -> impl Iterator<Item = (&Clip, Range<Time>, &[String])> {
        let Table { spans, groups, .. } = &*self.table;
        spans.iter().map(|span| {
            (&self.clips[span.clip], span.start..span.end(), &groups[span.group].names[..])
        })
    }

    /// The fastest that the takes with these tags go, in metres a second.
    #[must_use]
    pub fn top_speed(&self, tags: Tags) -> f32 {
        self.table.groups[self.table.group(tags)].top_speed
    }

    /// Every frame that a search with these tags can find. Tags that no take has count as the first take's.
    pub fn frames(&self, tags: Tags) -> impl ExactSizeIterator<Item = Match<'_>> {
        self.table.groups[self.table.group(tags)].tree.ids.iter().map(|&id| self.frame(id))
    }

    /// Features as the search has them: the cost of a frame is the square of the distance between two of these.
    #[must_use]
    pub fn normalized(&self, features: &Features) -> [f32; nearest::DIMENSIONS] {
        self.table.basis.project(&features.to_array())
    }

    /// The frame of the least cost, with that cost, if any is under `limit`. It is exact.
    #[must_use]
    pub fn search(&self, query: &Features, tags: Tags, limit: f32) -> Option<(Match<'_>, f32)> {
        let tree = &self.table.groups[self.table.group(tags)].tree;
        tree.nearest(&self.normalized(query), limit, |_| false)
            .map(|(id, cost)| (self.frame(id), cost))
    }

    fn frame(&self, id: u32) -> Match<'_> {
        let (span, time) = self.table.locate(id);
        let clip = &self.clips[self.table.spans[span].clip];
        Match { clip, time, mirrored: id & MIRRORED != 0, features: self.table.features(id) }
    }

    pub(crate) fn is_mirrored(&self) -> bool {
        self.table.groups.iter().flat_map(|group| &group.tree.ids).any(|id| id & MIRRORED != 0)
    }

    /// With the clips of the same names among an asset's.
    pub(crate) fn bound_to(&self, all: &[Clip]) -> Result<Self> {
        let clips = find_clips(self.clips.iter().map(Clip::name), all)?;
        Self::new(clips, self.table.clone())
    }

    /// Refuses clips that the table was not made of.
    pub(crate) fn new(clips: Arc<[Clip]>, table: Arc<Table>) -> Result<Self> {
        for span in &table.spans {
            let clip = &clips[span.clip];
            table.joints.iter().try_for_each(|&joint| clip.skeleton().check_joint(joint))?;
            clip.require_parent_space("motion matching")?;
            ensure!(
                clip.has_root_motion() && span.end() <= clip.end(),
                "clip {:?} is not the take that it was made of; build it again",
                clip.name()
            );
        }
        Ok(Self { clips, table })
    }
}

pub(crate) fn find_clips<'a>(
    wanted: impl Iterator<Item = &'a str>,
    all: &[Clip],
) -> Result<Arc<[Clip]>> {
    wanted
        .map(|name| Ok(all[names::find("clip", name, all.iter().map(Clip::name))?].clone()))
        .collect()
}

impl Span {
    /// The time of its last row.
    pub fn end(&self) -> Time {
        self.time_of(self.rows.end - 1)
    }

    pub fn time_of(&self, row: u32) -> Time {
        self.start + Time::from_ticks(INTERVAL.ticks() * i64::from(row - self.rows.start))
    }

    /// The row at or before a time, and how far it is from there to the next. Both rows are the span's.
    pub fn row_at(&self, time: Time) -> (u32, f32) {
        let ticks = (time.clamp(self.start, self.end()) - self.start).ticks();
        let index = (ticks / INTERVAL.ticks()).min(self.rows.len() as i64 - 2);
        let within = Time::from_ticks(ticks - index * INTERVAL.ticks());
        (self.rows.start + index as u32, within.fraction_of(INTERVAL))
    }
}

impl Table {
    /// The index of the group with these tags, or else the first.
    pub fn group(&self, tags: Tags) -> usize {
        self.groups.iter().position(|group| group.tags == tags).unwrap_or(0)
    }

    /// A frame's span, and its time in the clip.
    pub fn locate(&self, id: u32) -> (usize, Time) {
        let row = id & !MIRRORED;
        let span = self.spans.partition_point(|span| span.rows.end <= row);
        (span, self.spans[span].time_of(row))
    }

    pub fn features(&self, id: u32) -> Features {
        self.on_side(&self.rows[(id & !MIRRORED) as usize], id & MIRRORED != 0)
    }

    /// Between two rows.
    pub fn features_at(&self, span: &Span, time: Time, mirrored: bool) -> Features {
        let (row, t) = span.row_at(time);
        let [from, to] = [row, row + 1].map(|row| &self.rows[row as usize]);
        self.on_side(&std::array::from_fn(|i| from[i] + (to[i] - from[i]) * t), mirrored)
    }

    fn on_side(&self, row: &Point, mirrored: bool) -> Features {
        let features = Features::from_array(row);
        if mirrored { features.mirrored(self.forward) } else { features }
    }

    /// Frames as points of the space that is searched.
    pub fn points(&self, ids: &[u32]) -> Vec<(u32, Point)> {
        ids.iter().map(|&id| (id, self.basis.project(&self.features(id).to_array()))).collect()
    }

    /// `points` are in the order of the tree.
    pub fn add_group(&mut self, names: Vec<String>, points: &[(u32, Point)]) {
        let speed = |&(id, _): &(u32, Point)| self.features(id).path[2].position.length();
        let top_speed = points.iter().map(speed).fold(0.0, f32::max);
        let tags = Tags::of(names.iter().map(String::as_str));
        let least_speed = self.least_speed(points.iter().map(|&(id, _)| id));
        self.groups.push(Group { names, tags, tree: Tree::new(points), top_speed, least_speed });
    }

    /// Among the frames that go on steadily for a second. The few slowest may be sways, and do not count.
    fn least_speed(&self, ids: impl Iterator<Item = u32>) -> f32 {
        let steady_speed = |id: u32| {
            let [near, middle, far] = self.features(id).path.map(|waypoint| waypoint.position);
            let speed = far.length();
            let ways = [near, middle - near, far - middle];
            let is_steady = ways.iter().all(|way| (*way * 3.0).distance(far) < speed * 0.25);
            (is_steady && speed > 2.0 * STANDING * self.leg).then_some(speed)
        };
        let mut speeds: Vec<_> = ids.filter_map(steady_speed).collect();
        sort::by(&mut speeds, f32::total_cmp);
        speeds.get(speeds.len() / 50).copied().unwrap_or(0.0)
    }
}
