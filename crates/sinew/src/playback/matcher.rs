//! Deciding where in its takes a matched character goes on.
//!
//! All is decided at ticks of the character's own clock, so it does not depend on the frame rate.

use glam::Vec3;

use super::demand::Demand;
use super::pilot::{Assist, Pilot};
use super::{CheckedPlay, Context, LayerState, Playback, Source};
use crate::clip::RootMotion;
use crate::curve::Ease;
use crate::machine::{LayerId, Repeat};
use crate::matching::database::{MIRRORED, Table};
use crate::matching::{Database, Features, Waypoint};
use crate::plan::Momentum;
use crate::pose::Pose;
use crate::{Asset, Time};

pub(crate) const TICK: Time = Time::from_ticks(Time::SECOND.ticks() / 10);
/// Ticks from one search to the next, while the steering holds.
pub(crate) const SEARCH_TICKS: u8 = 2;
/// A take is left when it has less than this to go.
const RESERVE: Time = Time::from_ticks(Time::SECOND.ticks() / 4);
/// The rows on each side of the present one that are not switched to.
const NEARBY: u32 = 8;
/// A switch must save this share of what going on costs, up to a bound, and then the margin.
const GAIN: f32 = 0.3;
const MOST_GAIN: f32 = 20.0;
const MARGIN: f32 = 3.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Matcher {
    pub pilot: Pilot,
    /// The layer that is matched, if its flag says so.
    pub layer: u8,
    /// Among the asset's.
    pub database: usize,
    /// The one that the layer plays, unless a snapshot is of another export.
    pub span: usize,
    /// Until the next tick.
    pub wait: Time,
    /// Ticks until the next search.
    pub rests: u8,
    /// Whether its ticks have been set apart from other characters'.
    pub is_staggered: bool,
}

impl Playback {
    /// The matcher, while a layer is matched.
    #[inline]
    pub fn matching(&self) -> Option<&Matcher> {
        let matcher = &self.guides.as_ref()?.matcher;
        self.layers[usize::from(matcher.layer)].is_matched.then_some(matcher)
    }

    /// Goes over from what a layer shows to the frame that fits it best. The asset has that database.
    pub fn start_matching(&mut self, id: LayerId, database: usize, blend: Option<Time>) {
        self.forget_caches();
        let Self { asset, layers, guides: Some(guides), speed, .. } = self else { return };
        let matcher = &mut guides.matcher;
        layers[usize::from(matcher.layer)].is_matched = false;
        let context = Context { asset, reversed: speed.is_backwards() };
        let layer = &mut layers[id.index()];
        let takes = &asset.databases()[database];
        layer.timeline.queue.clear();
        let (shown, velocity) = layer.shown_features(&takes.table, context);
        matcher.layer = id.0;
        matcher.database = database;
        matcher.is_staggered = false;
        matcher.pilot.start(velocity);
        let query = Features { path: matcher.pilot.predict(&takes.table), ..shown };
        let tree = &takes.table.groups[takes.table.group(matcher.pilot.steering.tags)].tree;
        let found = tree.nearest(&takes.normalized(&query), f32::MAX, |_| false);
        matcher.switch(found.map_or(tree.ids[0], |(id, _)| id), blend, layer, context);
        layer.is_matched = true;
    }

    /// Searches and steers, if a tick has come.
    #[inline]
    pub(super) fn match_if_due(&mut self) {
        let Self { asset, layers, guides: Some(guides), speed, .. } = self else { return };
        let matcher = &mut guides.matcher;
        let layer = &mut layers[usize::from(matcher.layer)];
        if layer.is_matched && matcher.wait == Time::ZERO {
            matcher.tick(layer, Context { asset, reversed: speed.is_backwards() });
        }
    }
}

impl Matcher {
    pub fn takes<'a>(&self, asset: &'a Asset) -> &'a Database {
        &asset.databases()[self.database]
    }

    /// Sets its ticks apart from those of its clones, by a hash of where it is. So a crowd's searches are spread over
    /// the frames, and yet each character does just what it would alone.
    pub fn stagger(&mut self, hash: u64) {
        let hash = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 16;
        self.wait = Time::from_ticks(hash as i64 % TICK.ticks());
        self.rests = (hash >> 40) as u8 % SEARCH_TICKS;
        self.is_staggered = true;
    }

    /// Has the next tick come soon, and search. Characters that are told at once still keep apart.
    pub fn hurry(&mut self) {
        self.wait = Time::from_ticks(self.wait.ticks() % (TICK.ticks() / 2));
        self.rests = 0;
    }

    /// The features of what the layer plays, and its frame's id, if that is still the span's clip.
    pub fn present(&self, layer: &LayerState, takes: &Database) -> Option<(Features, u32)> {
        let track = layer.timeline.current()?;
        let span = takes
            .table
            .spans
            .get(self.span)
            .filter(|span| track.source.clip() == Some(&takes.clips[span.clip]))?;
        let mirrored = track.source.mirror().is_some();
        let id = span.row_at(track.clock.time).0 | if mirrored { MIRRORED } else { 0 };
        Some((takes.table.features_at(span, track.clock.time, mirrored), id))
    }

    #[inline(never)]
    fn tick(&mut self, layer: &mut LayerState, context: Context<'_>) {
        let takes = self.takes(context.asset);
        let table = &*takes.table;
        self.wait = TICK;
        self.pilot.catch_up(table);
        let path = self.pilot.predict(table);
        let present = self.present(layer, takes);
        let must_leave = present.is_none() || self.must_leave(layer.exact_time(), table);
        let (mut features, id) = present.unwrap_or_default();
        self.rests = self.rests.checked_sub(1).unwrap_or(SEARCH_TICKS - 1);
        if (must_leave || self.rests == SEARCH_TICKS - 1)
            && let Some(found) = self.search(&features, id, path, must_leave, table)
        {
            self.switch(found, None, layer, context);
            features = table.features(found);
        }
        self.pilot.assist = Assist::new(&features.path, &path, &self.pilot, table);
        layer
            .timeline
            .current_mut()
            .into_iter()
            .for_each(|track| track.clock.speed.value = self.pilot.assist.pace);
    }

    fn must_leave(&self, time: Time, table: &Table) -> bool {
        let span = &table.spans[self.span];
        let is_running_out = !span.loops && !(span.start..span.end() - RESERVE).contains(&time);
        is_running_out || span.group != table.group(self.pilot.steering.tags)
    }

    /// The id of a frame that is worth a switch from the `present` one, which has this `id`.
    fn search(
        &self,
        present: &Features,
        id: u32,
        path: [Waypoint; 3],
        must_leave: bool,
        table: &Table,
    ) -> Option<u32> {
        let query = Features { path, ..*present }.to_array();
        let group = &table.groups[table.group(self.pilot.steering.tags)];
        let demands = Demand::of(&path, group.least_speed, table);
        let cost = table.basis.path_cost(&query, &present.to_array());
        let limit =
            if must_leave { f32::MAX } else { cost - (cost * GAIN).min(MOST_GAIN) - MARGIN };
        if limit <= 0.0 && demands[0].is_met_by(&present.path) {
            return None;
        }
        let tree = &group.tree;
        let point = table.basis.project(&query);
        let is_nearby = |other: u32| (other & !MIRRORED).abs_diff(id & !MIRRORED) <= NEARBY;
        for demand in demands {
            let is_unfit = |id: u32| is_nearby(id) || !demand.is_met_by(&table.features(id).path);
            let can_stay = !must_leave && demand.is_met_by(&present.path);
            let found = tree.nearest(&point, if can_stay { limit } else { f32::MAX }, is_unfit);
            if found.is_some() || can_stay {
                return found.map(|(id, _)| id);
            }
        }
        Some(tree.ids[0])
    }

    fn switch(
        &mut self,
        id: u32,
        blend: Option<Time>,
        layer: &mut LayerState,
        context: Context<'_>,
    ) {
        let takes = self.takes(context.asset);
        let (index, time) = takes.table.locate(id);
        let span = &takes.table.spans[index];
        let mirror = context.asset.mirror_if(id & MIRRORED != 0);
        let source =
            Source::Clip { clip: takes.clips[span.clip].clone(), mirror, interpolated: false };
        let how = CheckedPlay {
            repeat: if span.loops { Repeat::Loop } else { Repeat::Once },
            speed: 1.0,
            start: Some(time),
            fade: blend.or(Time::fade(takes.table.tuning.blend).ok()),
            ease: Ease::LINEAR,
            inertial: true,
        };
        layer.start(source, how, context, false);
        self.span = index;
    }

    /// Lets `step` pass, in which the takes have moved the character. Gives its motion with the help that they get.
    #[inline]
    pub(super) fn pass(&mut self, motion: RootMotion, step: Time, asset: &Asset) -> RootMotion {
        self.wait = (self.wait - step).max(Time::ZERO);
        self.pilot.guide(motion, step, &self.takes(asset).table)
    }
}

impl LayerState {
    /// The feet and hips of all that shows, and the character's velocity. A start must follow.
    fn shown_features(&mut self, table: &Table, context: Context<'_>) -> (Features, Vec3) {
        let skeleton = context.asset.skeleton();
        self.collapse(context.asset, context.reversed);
        let shows = self.momentum().is_some();
        let held = self.held_mut(context.asset);
        let places =
            |pose: &Pose| table.joints.map(|joint| pose.joint_in_model(Some(joint)).translation());
        if !shows {
            let [left, right, _] =
                table.joints.map(|joint| skeleton.rest_in_model(joint).translation());
            return (Features { feet: [left, right], ..Features::default() }, Vec3::ZERO);
        }
        let velocity = held.momentum.travel.map_or(Vec3::ZERO, |(_, motion)| motion.translation);
        let now = places(&held.momentum.pose);
        held.momentum.extrapolate(Momentum::INSTANT, &mut held.scratch.pose);
        let later = places(&held.scratch.pose);
        let [left, right, hips] = [0, 1, 2].map(|joint| {
            (later[joint] - now[joint]) / Momentum::INSTANT.seconds() as f32 + velocity
        });
        let features = Features {
            feet: [now[0], now[1]],
            foot_velocities: [left, right],
            hips_velocity: hips,
            ..Features::default()
        };
        (features, velocity)
    }
}
