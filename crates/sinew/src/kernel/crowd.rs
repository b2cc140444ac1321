//! From poses to palettes, with a character in each lane.
//!
//! One character's hierarchy is a chain of waits; sixteen side by side are plain arithmetic. The
//! operations and their order are those of [`hierarchy`](super::hierarchy) and [`palette`], so the bits
//! are too.

use super::lanes::unrolled;
use super::palette::{self, Products};
use super::planes::read_lane;
use super::route::{Route, Step, Stop};
use super::{BLOCK, Block, Lanes, Marks, Plane, Planes, dispatch, each, wide};
use crate::math::Mat3x4;

/// What all characters share.
#[derive(Clone, Copy)]
pub(crate) struct Rig<'a> {
    pub products: &'a Products,
    pub pivots: &'a [[Plane; 3]],
    /// The offsets of the sockets.
    pub sockets: &'a [Mat3x4],
    /// It stops at each product, and then at each socket.
    pub route: &'a Route,
    /// Whether the poses are in model space already.
    pub in_model_space: bool,
}

/// How a bone is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Rows3x4,
    Columns4x4,
    DualQuat,
}

impl Format {
    pub fn floats(self) -> usize {
        match self {
            Self::Rows3x4 => 12,
            Self::Columns4x4 => 16,
            Self::DualQuat => 8,
        }
    }
}

/// Where the results go.
pub(crate) struct Output<'a> {
    pub format: Format,
    pub palettes: &'a mut [f32],
    /// Only bones that stretch are written.
    pub stretch: &'a mut [f32],
    pub sockets: &'a mut [f32],
}

/// One character's first float in each of the output's lists.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Offsets {
    pub palette: usize,
    pub stretch: usize,
    pub sockets: usize,
}

/// Memory for one register of characters.
#[derive(Clone, Debug)]
pub(crate) struct Scratch {
    rotation: Vec<Plane>,
    translation: Vec<Plane>,
    scale: Vec<Plane>,
    model: Vec<Plane>,
}

impl Scratch {
    /// For any of these routes over poses of so many `blocks`.
    pub fn new<'a>(blocks: usize, routes: impl Iterator<Item = &'a Route>) -> Self {
        let planes = |count| vec![Plane::default(); count];
        let places = routes.map(|route| route.places).max().unwrap_or(1);
        Self {
            rotation: planes(blocks * BLOCK * 4),
            translation: planes(blocks * BLOCK * 3),
            scale: planes(blocks * BLOCK * 3),
            model: planes(places * 12),
        }
    }
}

/// Takes up to a block of characters. Returns a bit for each that has a bone that stretches.
pub(crate) fn palettes(
    rig: Rig<'_>,
    poses: &[Planes],
    offsets: &[Offsets],
    scratch: &mut Scratch,
    out: Output<'_>,
) -> u16 {
    // Each arm is compiled for its own format.
    match out.format {
        Format::Rows3x4 => {
            dispatch!(lanes => run::<_, 12>(lanes, rig, poses, offsets, scratch, out))
        }
        Format::Columns4x4 => {
            dispatch!(lanes => run::<_, 16>(lanes, rig, poses, offsets, scratch, out))
        }
        Format::DualQuat => {
            dispatch!(lanes => run::<_, 8>(lanes, rig, poses, offsets, scratch, out))
        }
    }
}

/// A bone has `N` floats.
#[inline(always)]
fn run<L: Lanes, const N: usize>(
    lanes: L,
    rig: Rig<'_>,
    poses: &[Planes],
    offsets: &[Offsets],
    scratch: &mut Scratch,
    Output { palettes, stretch, sockets, .. }: Output<'_>,
) -> u16 {
    let (bone_stops, socket_stops) = rig.route.stops.split_at(rig.products.list.len());
    let mut stretched = Plane::default();
    // A bone that has copies goes here first, since the output may be slow to read.
    let mut shared = [[0.0; N]; BLOCK];
    for first in (0..poses.len()).step_by(L::COUNT) {
        // The lanes left over repeat the last character.
        let character = |lane: usize| usize::min(first + lane % L::COUNT, poses.len() - 1);
        let mut joints = Joints::new(
            lanes,
            rig,
            each!(lane in BLOCK, &poses[0] => &poses[character(lane)]),
            scratch,
        );
        let offsets = each!(lane in BLOCK, offsets[0] => offsets[character(lane)]);
        let starts = each!(lane in BLOCK, 0 => offsets[lane].palette);
        let mut stretches = lanes.splat(0.0);
        for ((product, runs), &stop) in rig.products.iter().zip(bone_stops) {
            let joint = joints.reach(stop);
            let offset = &product.offset;
            if N == 8 {
                let m = each!(i in 3 => row_times(lanes, joint, i, offset));
                let alone = runs.is_empty().then_some(product.bone);
                for bone in runs.iter().cloned().flatten().chain(alone) {
                    let bone = usize::from(bone);
                    let pivot = read_lane(&rig.pivots[bone / BLOCK], bone);
                    let split = palette::split(lanes, m, wide::splat(lanes, pivot));
                    let rows = [split.real, split.dual];
                    scatter::<L, 2>(
                        lanes,
                        &starts,
                        &mut palettes[bone * N..],
                        #[inline(always)]
                        |i| rows[i],
                    );
                    if let Some(m) = split.stretch {
                        let starts = each!(lane in BLOCK, 0 => offsets[lane].stretch);
                        scatter::<L, 3>(
                            lanes,
                            &starts,
                            &mut stretch[bone * 12..],
                            #[inline(always)]
                            |i| m[i],
                        );
                        stretches = stretches + split.stretches;
                    }
                }
            } else if runs.is_empty() {
                write_bone::<L, N>(
                    lanes,
                    joint,
                    offset,
                    &starts,
                    &mut palettes[usize::from(product.bone) * N..],
                );
            } else {
                let starts_in_shared = each!(lane in BLOCK, 0 => lane * N);
                write_bone::<L, N>(
                    lanes,
                    joint,
                    offset,
                    &starts_in_shared,
                    shared.as_flattened_mut(),
                );
                for (bone, &start) in shared.iter().zip(&starts[..L::COUNT]) {
                    palette::fill(lanes, palettes[start..].as_chunks_mut().0, runs, bone);
                }
            }
        }
        lanes.store(stretches, &mut stretched, first);
        for (socket, (offset, &stop)) in rig.sockets.iter().zip(socket_stops).enumerate() {
            let starts = each!(lane in BLOCK, 0 => offsets[lane].sockets);
            write_bone::<L, 12>(
                lanes,
                joints.reach(stop),
                offset,
                &starts,
                &mut sockets[socket * 12..],
            );
        }
    }
    (0..poses.len()).fold(0, |bits, lane| bits | u16::from(stretched.0[lane] > 0.0) << lane)
}

/// Writes each character's `joint` times `offset`, as a matrix of `N` floats.
#[inline(always)]
fn write_bone<L: Lanes, const N: usize>(
    lanes: L,
    joint: &[f32],
    offset: &Mat3x4,
    starts: &[usize; BLOCK],
    out: &mut [f32],
) {
    if N == 12 {
        return scatter::<L, 3>(
            lanes,
            starts,
            out,
            #[inline(always)]
            |i| row_times(lanes, joint, i, offset),
        );
    }
    scatter::<L, 4>(
        lanes,
        starts,
        out,
        #[inline(always)]
        |j| {
            let [x, y, z] = each!(i in 3 => row_times(lanes, joint, i, offset)[j]);
            [x, y, z, lanes.splat(f32::from(j == 3))]
        },
    );
}

#[inline(always)]
fn row_times<L: Lanes>(lanes: L, joint: &[f32], row: usize, offset: &Mat3x4) -> [L::F; 4] {
    wide::row_times(get(lanes, joint, row), each!(i in 3 => wide::splat(lanes, offset.rows[i])))
}

/// Writes `ROWS` times four floats for each character. Each four are written before the next are asked
/// for, so that they stay in registers.
#[inline(always)]
fn scatter<L: Lanes, const ROWS: usize>(
    lanes: L,
    starts: &[usize; BLOCK],
    out: &mut [f32],
    four: impl Fn(usize) -> [L::F; 4],
) {
    let last = out.len().checked_sub(ROWS * 4).expect("the output has room for every item");
    unrolled!(lane below L::COUNT => { assert!(starts[lane] <= last); });
    each!(row in 4 => if row < ROWS {
        let rows = lanes.to_rows(four(row));
        unrolled!(lane below L::COUNT => {
            lanes.write_row(&rows, lane, &mut out[starts[lane]..][..ROWS * 4][row * 4..]);
        });
    });
}

/// The joints of one register of characters, on their way along the route.
struct Joints<'a, L> {
    lanes: L,
    rig: Rig<'a>,
    rotation: &'a [f32],
    /// These two end where all characters are at rest.
    translation: &'a [f32],
    scale: &'a [f32],
    model: &'a mut [f32],
    steps_done: usize,
}

impl<'a, L: Lanes> Joints<'a, L> {
    #[inline(always)]
    fn new(lanes: L, rig: Rig<'a>, poses: [&Planes; BLOCK], scratch: &'a mut Scratch) -> Self {
        let mut marks = Marks::default();
        for pose in &poses[..L::COUNT] {
            marks = marks.max(pose.marks);
        }
        let visited = &rig.route.visited[..];
        let blocks = each!(lane in BLOCK, &[][..] => &poses[lane].blocks[..visited.len()]);
        let Scratch { rotation, translation, scale, model } = scratch;
        let model = bytemuck::cast_slice_mut(model);
        put_matrix(lanes, each!(i in 3 => wide::splat(lanes, Mat3x4::IDENTITY.rows[i])), model, 0);
        Self {
            lanes,
            rig,
            rotation: gather(lanes, &blocks, visited, |block| &block.rotation, rotation),
            translation: gather(
                lanes,
                &blocks,
                &visited[..marks.moved],
                |block| &block.translation,
                translation,
            ),
            scale: gather(lanes, &blocks, &visited[..marks.scaled], |block| &block.scale, scale),
            model,
            steps_done: 0,
        }
    }

    /// Goes on to a stop, and gives the registers of its joint.
    #[inline(always)]
    fn reach(&mut self, stop: Stop) -> &[f32] {
        let steps = &self.rig.route.steps[self.steps_done..stop.steps.into()];
        self.steps_done = stop.steps.into();
        for step in steps {
            self.take(step);
        }
        &self.model[usize::from(stop.place) * 12 * L::COUNT..][..12 * L::COUNT]
    }

    #[inline(always)]
    fn take(&mut self, step: &Step) {
        let lanes = self.lanes;
        let local = self.in_parent(step);
        if self.rig.in_model_space {
            return put_matrix(lanes, local, self.model, step.place.into());
        }
        let [parent, place] =
            [step.parent, step.place].map(|place| usize::from(place) * 12 * L::COUNT);
        assert!(parent.max(place) + 12 * L::COUNT <= self.model.len());
        // A row at a time, so that the local matrix stays in registers.
        each!(i in 3 => {
            let row = wide::row_times(get(lanes, &self.model[parent..], i), local);
            each!(j in 4 => lanes.write(row[j], &mut self.model[place + (i * 4 + j) * L::COUNT..]));
        });
    }

    #[inline(always)]
    fn in_parent(&self, step: &Step) -> wide::Mat3x4<L::F> {
        let lanes = self.lanes;
        let lane = usize::from(step.lane);
        let vector = lane * 3 * L::COUNT..(lane + 1) * 3 * L::COUNT;
        let mut m = wide::rotation_matrix(lanes, get(lanes, self.rotation, lane));
        let scale: Option<[_; 3]> = match (self.scale.get(vector.clone()), step.scale) {
            (Some(scale), _) => Some(get(lanes, scale, 0)),
            (None, Some(rest)) => Some(wide::splat(lanes, rest)),
            (None, None) => None,
        };
        if let Some(scale) = scale {
            m = each!(i in 3 => each!(j in 3 => m[i][j] * scale[j]));
        }
        let translation = match self.translation.get(vector) {
            Some(translation) => get(lanes, translation, 0),
            None => wide::splat(lanes, step.translation),
        };
        each!(i in 3 => [m[i][0], m[i][1], m[i][2], translation[i]])
    }
}

/// Turns one part of each character's joints into `N` registers for each joint that is `visited`.
#[inline(always)]
fn gather<'a, L: Lanes, const N: usize>(
    lanes: L,
    characters: &[&[Block]; BLOCK],
    visited: &[u16],
    part: impl Fn(&Block) -> &[Plane; N],
    out: &'a mut [Plane],
) -> &'a [f32] {
    let joint = N * L::COUNT;
    let out = &mut bytemuck::cast_slice_mut(out)[..visited.len() * BLOCK * joint];
    for (block, (out, &visited)) in out.chunks_exact_mut(BLOCK * joint).zip(visited).enumerate() {
        if visited == 0 {
            continue;
        }
        let planes = each!(lane in BLOCK, part(&characters[0][block]) => part(&characters[lane % L::COUNT][block]));
        for (four, out) in out.chunks_exact_mut(4 * joint).enumerate() {
            if visited >> (four * 4) & 0b1111 == 0 {
                continue;
            }
            for i in 0..N {
                let joints = lanes.gather_rows(
                    #[inline(always)]
                    |lane| &planes[lane][i].0.as_chunks().0[four % 4],
                );
                each!(j in 4 => lanes.write(joints[j], &mut out[j * joint + i * L::COUNT..]));
            }
        }
    }
    out
}

/// Item `index` of a list whose items are `N` registers.
#[inline(always)]
fn get<L: Lanes, const N: usize>(lanes: L, list: &[f32], index: usize) -> [L::F; N] {
    let item = &list[index * N * L::COUNT..][..N * L::COUNT];
    each!(i in N, lanes.splat(0.0) => lanes.read(&item[i * L::COUNT..]))
}

#[inline(always)]
fn put_matrix<L: Lanes>(lanes: L, matrix: wide::Mat3x4<L::F>, list: &mut [f32], index: usize) {
    let item = &mut list[index * 12 * L::COUNT..][..12 * L::COUNT];
    each!(i in 3 => each!(j in 4 => lanes.write(matrix[i][j], &mut item[(i * 4 + j) * L::COUNT..])));
}
