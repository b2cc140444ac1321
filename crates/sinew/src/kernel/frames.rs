//! A clip's [`Tracks`] in the form that is sampled.

use super::planes::without_noise;
use super::rows::{ROWS_IN_BLOCK, ROWS_IN_PLANE, Row, Rows, row_of, targets_in};
use super::track::{Target, Tracks};
use super::{Marks, Planes, ROTATION};
use crate::sort;

/// Each row before the marks moves, is constant, or is at rest.
#[derive(Clone, Debug)]
pub(crate) struct Packed {
    pub(super) marks: Marks,
    pub(super) moving: Rows,
    /// What is added to rows in the middle of each interval.
    pub(super) bends: Option<Rows>,
    /// In rising order, as are the next two.
    pub(super) constant: Box<[(u32, Row)]>,
    pub(super) resting: Box<[u32]>,
    /// The first row of each eight rotations that change.
    pub(super) turning: Box<[u32]>,
}

impl Packed {
    pub fn new(tracks: &Tracks, rest: &Planes) -> Self {
        let mut still = rest.clone();
        let mut differing = Vec::new();
        for &(target, value) in &tracks.constants {
            let Target { lane, component } = target;
            let value = if ROTATION.contains(&component) { without_noise(value) } else { value };
            if value != rest.component(lane, component) {
                *still.component_mut(lane, component) = value;
                differing.push(target);
            }
        }
        let fill = |target: Target| still.component(target.lane, target.component);
        let lengths: Vec<_> = tracks.segments.iter().map(|intervals| intervals + 1).collect();
        let moving = Rows::new(&tracks.moving, &lengths, fill);
        let bends = (!tracks.bends.is_empty())
            .then(|| Rows::new(&tracks.bends, &[tracks.intervals()], |_| 0.0));

        let changing = || tracks.moving.iter().chain(&tracks.bends).map(|track| track.target);
        let mut marks = Marks::default();
        for Target { lane, component } in changing().chain(differing.iter().copied()) {
            marks.include(lane, component);
        }
        let differing = sort::distinct(differing.into_iter().map(row_of));
        let is_marked = |&row: &u32| {
            let component = row as usize % ROWS_IN_BLOCK / ROWS_IN_PLANE;
            row as usize / ROWS_IN_BLOCK < *{ marks }.of(component)
        };
        let rows = (0..(marks.end() * ROWS_IN_BLOCK) as u32).filter(is_marked);
        let rows = rows.filter(|&row| !moving.has(row));
        let (constant, resting): (Vec<_>, Vec<_>) =
            rows.partition(|row| differing.binary_search(row).is_ok());
        let turning = changing().filter(|target| ROTATION.contains(&target.component));
        let turning =
            sort::distinct(turning.map(|target| row_of(Target { component: 0, ..target })));
        Self {
            marks,
            moving,
            bends,
            constant: constant.into_iter().map(|row| (row, targets_in(row).map(fill))).collect(),
            resting: resting.into(),
            turning: turning.into_iter().collect(),
        }
    }

    /// The tracks that this was made from, without those that are at rest.
    pub fn unpack(&self, rest: &Planes) -> Tracks {
        let segments = self.moving.lengths().map(|frames| frames - 1).collect();
        let mut tracks = Tracks { segments, ..Tracks::default() };
        self.moving.unpack().for_each(|track| tracks.push(track));
        for &(row, values) in &self.constant {
            tracks.constants.extend(targets_in(row).into_iter().zip(values));
        }
        tracks.constants.retain(|&(at, value)| value != rest.component(at.lane, at.component));
        let bends = self.bends.iter().flat_map(|bends| bends.unpack());
        tracks.bends.extend(bends.filter(|track| track.constant() != Some(0.0)));
        tracks.sort();
        tracks
    }

    pub fn is_bent(&self) -> bool {
        self.bends.is_some()
    }

    /// The lanes that change, with repeats.
    pub fn changing_lanes(&self) -> impl Iterator<Item = usize> {
        let bent = self.bends.iter().flat_map(|bends| bends.changing(Some(0.0)));
        self.moving.changing(None).chain(bent).map(|target| target.lane)
    }

    pub fn size_in_bytes(&self) -> usize {
        self.moving.size_in_bytes()
            + self.bends.as_ref().map_or(0, Rows::size_in_bytes)
            + size_of_val(&*self.constant)
            + size_of_val(&*self.resting)
            + size_of_val(&*self.turning)
    }
}
