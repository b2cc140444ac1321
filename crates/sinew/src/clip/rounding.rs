//! Choosing which way each component of a frame is rounded.
//!
//! The errors of a chain's joints add up at its tip, and in a few frames they happen to point one way.
//! Rounding one or two components the other way there costs no bits, and lets all frames have coarser steps.

use glam::{Quat, Vec3};

use super::measure::{Miss, worst_miss};
use super::quantise::Run;
use super::raw::{Components, RawTrack};
use crate::Transform;
use crate::kernel::{Padded, Planes, ROTATION, TRANSLATION, hierarchy};
use crate::math::{Mat3x4, quat};

/// The most components of one frame that are rounded the other way.
const MOST_CHANGES: usize = 12;

/// How far off a point may be, at `shell` from its joint.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub metres: f32,
    pub shell: f32,
}

/// A pose in parent and in model space.
struct Posed {
    pose: Planes,
    model: Vec<Padded>,
}

pub(super) struct Rounding<'a> {
    parents: &'a [u16],
    metres: f32,
    shells: Vec<f32>,
    exact: Posed,
    rounded: Posed,
    /// For each lane, the indices of its runs.
    runs_of: Vec<Vec<usize>>,
}

/// One component of a run, with its count on the other side.
#[derive(Clone, Copy, PartialEq)]
struct Change {
    run: usize,
    component: usize,
    count: u32,
}

impl<'a> Rounding<'a> {
    pub fn new(rest: &Planes, parents: &'a [u16], tolerance: Tolerance) -> Self {
        let slots = parents.len() + 1;
        let posed = || Posed { pose: rest.clone(), model: vec![Mat3x4::IDENTITY.into(); slots] };
        let shells = vec![tolerance.shell; slots];
        Self {
            parents,
            metres: tolerance.metres,
            shells,
            exact: posed(),
            rounded: posed(),
            runs_of: Vec::new(),
        }
    }

    pub fn set_constant(&mut self, part: &RawTrack, value: Components) {
        self.exact.set(part, part.values[0]);
        self.rounded.set(part, value);
    }

    /// Brings one frame of a segment that starts at `first` within the tolerance. If it cannot, gives the runs
    /// that add most to the miss. Each call has runs of the same parts.
    pub fn settle(
        &mut self,
        runs: &mut [Run<'_>],
        first: usize,
        frame: usize,
    ) -> Result<(), Vec<usize>> {
        if self.runs_of.is_empty() {
            self.runs_of = vec![Vec::new(); self.parents.len()];
            runs.iter()
                .enumerate()
                .for_each(|(index, run)| self.runs_of[run.part.lane].push(index));
        }
        for run in &*runs {
            self.exact.set(run.part, run.part.values[first + frame]);
            self.rounded.set(run.part, run.value(frame));
        }
        hierarchy::to_model(&self.exact.pose, self.parents, &mut self.exact.model);
        let mut changes_left = MOST_CHANGES;
        loop {
            hierarchy::to_model(&self.rounded.pose, self.parents, &mut self.rounded.model);
            let miss = worst_miss(&self.rounded.model, &self.exact.model, &self.shells);
            if miss.distance <= self.metres {
                return Ok(());
            }
            let change = self.best_change(runs, frame, miss).filter(|_| changes_left > 0);
            let Some(Change { run, component, count }) = change else {
                return Err(self.causes(runs, first + frame, miss));
            };
            runs[run].counts[frame][component] = count;
            self.rounded.set(runs[run].part, runs[run].value(frame));
            changes_left -= 1;
        }
    }

    /// The change that brings the point that misses nearest, if any brings it nearer.
    fn best_change(&self, runs: &[Run<'_>], frame: usize, miss: Miss) -> Option<Change> {
        let mut best = None;
        let mut least = miss.offset.length_squared();
        self.for_each_run_above(runs, miss, |run, effect| {
            for (change, value) in changes(runs, run, frame) {
                let left = (miss.offset + effect(value)).length_squared();
                if left < least {
                    least = left;
                    best = Some(change);
                }
            }
        });
        best
    }

    /// The runs whose errors in this frame of the clip add at least half as much to the miss as any does.
    fn causes(&self, runs: &[Run<'_>], frame: usize, miss: Miss) -> Vec<usize> {
        let mut shares = Vec::new();
        self.for_each_run_above(runs, miss, |run, effect| {
            shares.push((run, -effect(runs[run].part.values[frame]).dot(miss.offset)));
        });
        let most = shares.iter().fold(0.0, |most: f32, &(_, share)| most.max(share));
        shares.into_iter().filter(|&(_, share)| share > most / 2.0).map(|(run, _)| run).collect()
    }

    /// Visits each run that moves the point that misses, with how far another value of it would move that.
    fn for_each_run_above(
        &self,
        runs: &[Run<'_>],
        miss: Miss,
        mut visit: impl FnMut(usize, &dyn Fn(Components) -> Vec3),
    ) {
        let mut slot = miss.slot;
        let mut point = miss.point;
        while let Some(lane) = slot.checked_sub(1) {
            slot = self.parents[lane].into();
            let parent = Mat3x4::from(self.rounded.model[slot]);
            let local = self.rounded.pose.get(lane);
            let in_parent = local.transform_point(point);
            for &run in &self.runs_of[lane] {
                visit(run, &|value| {
                    let moved = with_part(local, runs[run].part, value).transform_point(point);
                    parent.transform_vector(moved - in_parent)
                });
            }
            point = in_parent;
        }
    }
}

/// Each way to round one component of a run otherwise, with the value that it gives.
fn changes(
    runs: &[Run<'_>],
    index: usize,
    frame: usize,
) -> impl Iterator<Item = (Change, Components)> {
    let run = &runs[index];
    (0..4).filter(|&component| run.coarse != Some(component)).filter_map(move |component| {
        let quantiser = run.quantisers[component];
        let count = quantiser.across(run.counts[frame][component], run.wanted[frame][component])?;
        let mut value = run.value(frame);
        value[component] = quantiser.value(count);
        Some((Change { run: index, component, count }, value))
    })
}

impl Posed {
    fn set(&mut self, part: &RawTrack, value: Components) {
        let value = if part.is_rotation() {
            quat::normalize(Quat::from_array(value)).into()
        } else {
            value
        };
        for (target, value) in part.targets().zip(value) {
            *self.pose.component_mut(target.lane, target.component) = value;
        }
    }
}

fn with_part(transform: Transform, part: &RawTrack, value: Components) -> Transform {
    if part.components == ROTATION {
        Transform { rotation: quat::normalize(Quat::from_array(value)), ..transform }
    } else if part.components == TRANSLATION {
        Transform { translation: Vec3::from_slice(&value), ..transform }
    } else {
        Transform { scale: Vec3::from_slice(&value), ..transform }
    }
}
