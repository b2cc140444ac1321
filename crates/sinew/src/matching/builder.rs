//! Measuring takes.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::basis::Basis;
use super::database::{Database, INTERVAL, MIRRORED, Span, Table};
use super::{Features, PATH_SECONDS, Tuning, Waypoint};
use crate::clip::{RootMotion, SHORTEST_LOOP};
use crate::error::ensure;
use crate::kernel::nearest::{self, Point};
use crate::math::quat;
use crate::pose::Pose;
use crate::rig::{Limb, Rig, Role, Segment, Side};
use crate::{Clip, Error, JointId, Result, Time, limits};

/// The last rows of a span are only played through, so that each switch has somewhere to go.
const TAIL: u32 = 15;

/// A clip with root motion, or a stretch of one, for a [`Database`]. A clip that [is a loop](Clip::is_loop) goes round.
#[derive(Clone, Debug)]
#[must_use]
pub struct Take {
    clip: Clip,
    span: Option<Range<Time>>,
    tags: Vec<String>,
    mirrored: bool,
}

impl Take {
    /// All of a clip, with no tag.
    pub fn new(clip: &Clip) -> Self {
        Self { clip: clip.clone(), span: None, tags: Vec::new(), mirrored: false }
    }

    /// Uses only this stretch, which does not go round.
    pub fn span(self, span: Range<Time>) -> Self {
        Self { span: Some(span), ..self }
    }

    /// Adds a tag, such as `crouch`.
    pub fn tag(mut self, name: impl Into<String>) -> Self {
        self.tags.push(name.into());
        self.tags.sort_unstable();
        self.tags.dedup();
        self
    }

    /// Whether it is also used with left and right swapped.
    pub fn mirrored(self, mirrored: bool) -> Self {
        Self { mirrored, ..self }
    }

    fn loops(&self) -> bool {
        self.span.is_none() && self.clip.is_loop() && self.clip.end() >= SHORTEST_LOOP
    }

    fn times(&self) -> Vec<Time> {
        let start = if self.loops() { self.clip.loop_start() } else { Time::ZERO };
        let Range { start, end } = self.span.clone().unwrap_or(start..self.clip.end());
        let ticks = start.max(Time::ZERO).ticks()..=end.min(self.clip.end()).ticks();
        ticks.step_by(INTERVAL.ticks() as usize).map(Time::from_ticks).collect()
    }

    /// The root motion of the `length` after `from`. At its end it goes round, or else on as it went: a turn that is
    /// never played must not draw the search.
    fn travel(&self, mut from: Time, mut length: Time) -> RootMotion {
        let Some(root) = self.clip.root_track() else { return RootMotion::NONE };
        let end = self.span.as_ref().map_or(self.clip.end(), |span| span.end.min(self.clip.end()));
        let mut motion = RootMotion::NONE;
        while length > Time::ZERO {
            let to = (from + length).min(end);
            motion = motion.then(root.between(from, to));
            length -= to - from;
            from = if self.loops() { self.clip.loop_start() } else { end - INTERVAL };
        }
        motion
    }
}

/// Collects the takes of a [`Database`].
#[derive(Clone, Debug)]
#[must_use]
pub struct DatabaseBuilder {
    name: String,
    joints: [Option<JointId>; 3],
    forward: Vec3,
    tuning: Tuning,
    takes: Vec<Take>,
}

impl DatabaseBuilder {
    pub(super) fn new(name: String, rig: &Rig) -> Self {
        let [left, right] = Side::BOTH.map(|side| Role::Limb(Limb::Leg, side, Segment::End));
        let joints = [left, right, Role::Hips].map(|role| rig.joint(role));
        Self { name, joints, forward: rig.forward, tuning: Tuning::default(), takes: Vec::new() }
    }

    /// Sets the joints that are compared, in place of the rig's hips and its left and right foot.
    pub fn joints(self, hips: JointId, [left, right]: [JointId; 2]) -> Self {
        Self { joints: [left, right, hips].map(Some), ..self }
    }

    /// Sets how its characters behave.
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// Adds a take. Its clip must be among the asset's.
    pub fn take(mut self, take: Take) -> Self {
        self.takes.push(take);
        self
    }

    /// Measures the takes, and sorts their frames for the search.
    ///
    /// # Errors
    /// There is no take, or no hips and feet; a take has no root motion, is not at level 0, or lasts under 0.6 s; or
    /// a setting is out of range.
    pub fn build(self) -> Result<Database> {
        self.measure().map_err(|cause| cause.within("matching database", &self.name))
    }

    fn measure(&self) -> Result<Database> {
        self.tuning.check()?;
        let [Some(left), Some(right), Some(hips)] = self.joints else {
            return Err(Error::Invalid("the character has no hips and two feet to match by; a recipe's `roles` can name them".into()));
        };
        let joints = [left, right, hips];
        let skeleton = self
            .takes
            .first()
            .ok_or_else(|| Error::Invalid("it has no take".into()))?
            .clip
            .skeleton();
        joints.iter().try_for_each(|&joint| skeleton.check_joint(joint))?;
        let leg = skeleton
            .rest_in_model(hips)
            .translation()
            .distance(skeleton.rest_in_model(left).translation());
        ensure!(leg > 0.0, "the character's feet are where its hips are");

        let mut clips: Vec<Clip> = Vec::new();
        let mut tag_sets: Vec<Vec<String>> =
            self.takes.iter().map(|take| take.tags.clone()).collect();
        tag_sets.sort_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)));
        tag_sets.dedup();
        let mut ids = vec![Vec::new(); tag_sets.len()];
        let mut spans = Vec::new();
        let mut rows = Vec::new();
        for take in &self.takes {
            take.clip.check_skeleton(skeleton)?;
            let times = checked_times(take)?;
            limits::check("frames to match", rows.len() + times.len(), limits::MATCHED_FRAMES)?;
            let first = rows.len() as u32;
            rows.extend(self.rows_of(take, &times, joints)?);
            let end = rows.len() as u32;
            let group = tag_sets.iter().position(|tags| *tags == take.tags).unwrap_or(0);
            let entries = first..end - if take.loops() { 1 } else { TAIL };
            ids[group].extend(
                entries.clone().chain(entries.filter(|_| take.mirrored).map(|row| row | MIRRORED)),
            );
            if clips.last() != Some(&take.clip) {
                clips.push(take.clip.clone());
            }
            spans.push(Span {
                clip: clips.len() - 1,
                group,
                start: times[0],
                rows: first..end,
                loops: take.loops(),
            });
        }
        let Self { name, tuning, forward, .. } = self.clone();
        let mut table = Table {
            name,
            tuning,
            joints,
            forward,
            leg,
            spans,
            rows,
            basis: Basis::NONE,
            groups: Vec::new(),
        };
        let all: Vec<_> = ids.iter().flatten().map(|&id| table.features(id).to_array()).collect();
        table.basis = Basis::of(&all, leg, tuning.path);
        for (names, ids) in tag_sets.into_iter().zip(ids) {
            let mut points = table.points(&ids);
            nearest::arrange(&mut points);
            table.add_group(names, &points);
        }
        Database::new(clips.into(), Arc::new(table))
    }

    fn rows_of(&self, take: &Take, times: &[Time], joints: [JointId; 3]) -> Result<Vec<Point>> {
        let mut pose = Pose::new(take.clip.skeleton());
        let places_at = |&time: &Time| {
            take.clip.sample_at(time, &mut pose)?;
            Ok(joints.map(|joint| pose.joint_in_model(Some(joint)).translation()))
        };
        let places = times.iter().map(places_at).collect::<Result<Vec<_>>>()?;
        let row = |index: usize| {
            let seen_from_here = |other: usize| {
                let moved = take
                    .clip
                    .root_track()
                    .map_or(RootMotion::NONE, |root| root.between(times[index], times[other]));
                places[other].map(|place| moved.translation + quat::rotate(moved.rotation(), place))
            };
            let neighbours = [index.saturating_sub(1), (index + 1).min(times.len() - 1)];
            let seconds = (times[neighbours[1]] - times[neighbours[0]]).seconds() as f32;
            let [before, after] = neighbours.map(seen_from_here);
            let [left, right, hips] =
                [0, 1, 2].map(|joint| (after[joint] - before[joint]) / seconds);
            let waypoint = |seconds: f32| {
                let moved =
                    take.travel(times[index], Time::from_seconds(seconds).unwrap_or_default());
                Waypoint {
                    position: moved.translation,
                    facing: quat::rotate(moved.rotation(), self.forward),
                }
            };
            let feet = [places[index][0], places[index][1]];
            Features {
                path: PATH_SECONDS.map(waypoint),
                feet,
                foot_velocities: [left, right],
                hips_velocity: hips,
            }
            .to_array()
        };
        Ok((0..times.len()).map(row).collect())
    }
}

fn checked_times(take: &Take) -> Result<Vec<Time>> {
    let name = take.clip.name();
    take.clip.require_parent_space("motion matching")?;
    ensure!(take.clip.has_root_motion(), "take {name:?} has no root motion");
    let times = take.times();
    ensure!(
        times.len() > if take.loops() { 1 } else { TAIL as usize + 3 },
        "take {name:?} lasts under 0.6 s, which is too short to match unless it is a loop"
    );
    Ok(times)
}
