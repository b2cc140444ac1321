//! From poses to palettes, with a character in each lane.
//!
//! One character's hierarchy is a chain of waits; sixteen side by side are plain arithmetic. The
//! operations and their order are those of [`hierarchy`](super::hierarchy) and [`palette`], so the bits
//! are too.

use super::lanes::unrolled;
use super::palette::{self, Bones};
use super::planes::read;
use super::route::{Route, Step, Stop};
use super::{BLOCK, Lanes, Plane, Planes, dispatch, each, wide};
use crate::math::Mat3x4;

/// What all characters share.
#[derive(Clone, Copy)]
pub(crate) struct Rig<'a> {
    pub rest: &'a Planes,
    pub bones: &'a Bones,
    /// The offsets of the sockets.
    pub sockets: &'a [Mat3x4],
    /// It stops at each bone, and then at each socket.
    pub route: &'a Route,
}

/// Up to a block of characters.
#[derive(Clone, Copy)]
pub(crate) struct Group<'a> {
    pub poses: &'a [Planes],
    /// Each one's index in the output, in rising order.
    pub indices: &'a [usize],
    /// Whether the poses are in model space already.
    pub flat: bool,
}

/// Where the results go, character after character.
pub(crate) struct Output<'a> {
    /// Matrices, or else dual quaternions.
    pub palettes: &'a mut [f32],
    pub dual_quats: bool,
    pub sockets: &'a mut [f32],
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
    pub fn new(rest: &Planes, route: &Route) -> Self {
        let planes = |count| vec![Plane::default(); count];
        let lanes = rest.rotation.len() * BLOCK;
        Self {
            rotation: planes(lanes * 4),
            translation: planes(lanes * 3),
            scale: planes(lanes * 3),
            model: planes(route.places * 12),
        }
    }
}

/// Bones that are transposed together: in either format they fill whole registers.
const BATCH: usize = 4;

/// Returns a bit for each character that is left unfinished: those that do not fill a register, and those
/// with a bone that a dual quaternion cannot hold.
pub(crate) fn palettes(
    rig: Rig<'_>,
    group: Group<'_>,
    scratch: &mut Scratch,
    mut out: Output<'_>,
) -> u16 {
    // Each arm is compiled for its own format.
    match out.dual_quats {
        false => dispatch!(lanes => run::<_, 12>(lanes, rig, group, scratch, &mut out)),
        true => dispatch!(lanes => run::<_, 8>(lanes, rig, group, scratch, &mut out)),
    }
}

/// A bone has `N` floats.
#[inline(always)]
fn run<L: Lanes, const N: usize>(
    lanes: L,
    rig: Rig<'_>,
    group: Group<'_>,
    scratch: &mut Scratch,
    out: &mut Output<'_>,
) -> u16 {
    let (bones, sockets) = rig.route.stops.split_at(rig.bones.offsets.len());
    let (mut unfinished, mut batch) = (Plane([1.0; BLOCK]), [Plane::default(); BATCH * 12]);
    let batch: &mut [f32] = bytemuck::cast_slice_mut(&mut batch);
    for (step, poses) in group.poses.chunks_exact(L::COUNT).enumerate() {
        let indices = &group.indices[step * L::COUNT..][..L::COUNT];
        let mut palettes = pick::<L>(out.palettes, indices, bones.len() * N);
        let mut joints = Joints::new(lanes, rig, poses, group.flat, scratch);
        let mut distorted = lanes.splat(0.0);
        for (bone, (stop, offset)) in bones.iter().zip(&rig.bones.offsets).enumerate() {
            if N == 12 {
                joints.reach(
                    *stop,
                    offset,
                    #[inline(always)]
                    |i, row| put(lanes, row, batch, bone % BATCH * 3 + i),
                );
            } else {
                let mut matrix = [[lanes.splat(0.0); 4]; 3];
                joints.reach(
                    *stop,
                    offset,
                    #[inline(always)]
                    |i, row| matrix[i] = row,
                );
                let (pivot, linear) =
                    (wide::splat(lanes, read(&rig.bones.pivots, bone)), wide::linear(matrix));
                let real = wide::matrix_rotation(lanes, linear);
                put(lanes, real, batch, bone % BATCH * 2);
                put(
                    lanes,
                    palette::dual_part(lanes, matrix, pivot, real),
                    batch,
                    bone % BATCH * 2 + 1,
                );
                let distortion = palette::distortion(lanes, linear);
                distorted = lanes.if_less(
                    distortion,
                    lanes.splat(palette::RIGID),
                    distorted,
                    lanes.splat(1.0),
                );
            }
            if bone % BATCH == BATCH - 1 || bone + 1 == bones.len() {
                let done = bone / BATCH * BATCH;
                scatter(lanes, batch, (bone + 1 - done) * N, &mut palettes, done * N);
            }
        }
        lanes.store(distorted, &mut unfinished, step * L::COUNT);
        for (socket, (stop, offset)) in sockets.iter().zip(rig.sockets).enumerate() {
            let mut own = pick::<L>(out.sockets, indices, sockets.len() * 12);
            joints.reach(
                *stop,
                offset,
                #[inline(always)]
                |i, row| put(lanes, row, batch, i),
            );
            scatter(lanes, batch, 12, &mut own, socket * 12);
        }
    }
    (0..group.poses.len()).fold(0, |bits, lane| bits | u16::from(unfinished.0[lane] > 0.0) << lane)
}

/// The joints of one register of characters, on their way along the route.
struct Joints<'a, L> {
    lanes: L,
    rig: Rig<'a>,
    flat: bool,
    rotation: &'a [f32],
    /// These two end where all characters are at rest.
    translation: &'a [f32],
    scale: &'a [f32],
    model: &'a mut [f32],
    steps_done: usize,
}

impl<'a, L: Lanes> Joints<'a, L> {
    #[inline(always)]
    fn new(lanes: L, rig: Rig<'a>, poses: &[Planes], flat: bool, scratch: &'a mut Scratch) -> Self {
        let (mut moved, mut scaled) = (0, 0);
        for pose in poses {
            (moved, scaled) = (pose.moved.max(moved), pose.scaled.max(scaled));
        }
        let rotation = each!(lane in BLOCK, &[][..] => &poses[lane % L::COUNT].rotation[..rig.rest.rotation.len()]);
        let translation =
            each!(lane in BLOCK, &[][..] => &poses[lane % L::COUNT].translation[..moved]);
        let scale = each!(lane in BLOCK, &[][..] => &poses[lane % L::COUNT].scale[..scaled]);
        let model = bytemuck::cast_slice_mut(&mut scratch.model);
        put_matrix(lanes, each!(i in 3 => wide::splat(lanes, Mat3x4::IDENTITY.rows[i])), model, 0);
        Self {
            lanes,
            rig,
            flat,
            rotation: gather(lanes, &rotation, &mut scratch.rotation),
            translation: gather(lanes, &translation, &mut scratch.translation),
            scale: gather(lanes, &scale, &mut scratch.scale),
            model,
            steps_done: 0,
        }
    }

    /// Goes on to a stop, and puts each row of its joint times `offset`.
    #[inline(always)]
    fn reach(&mut self, stop: Stop, offset: &Mat3x4, mut put: impl FnMut(usize, [L::F; 4])) {
        let steps = &self.rig.route.steps[self.steps_done..stop.steps.into()];
        self.steps_done = stop.steps.into();
        for step in steps {
            self.take(step);
        }
        let (lanes, joint) =
            (self.lanes, &self.model[usize::from(stop.place) * 12 * L::COUNT..][..12 * L::COUNT]);
        let offset = each!(i in 3 => wide::splat(lanes, offset.rows[i]));
        each!(i in 3 => put(i, wide::row_times(get(lanes, joint, i), offset)));
    }

    #[inline(always)]
    fn take(&mut self, step: &Step) {
        let (lanes, own) = (self.lanes, self.in_parent(step));
        let matrix = if self.flat {
            own
        } else {
            let parent = &self.model[usize::from(step.parent) * 12 * L::COUNT..][..12 * L::COUNT];
            each!(i in 3 => wide::row_times(get(lanes, parent, i), own))
        };
        put_matrix(lanes, matrix, self.model, step.place.into());
    }

    #[inline(always)]
    fn in_parent(&self, step: &Step) -> wide::Mat3x4<L::F> {
        let (lanes, lane) = (self.lanes, usize::from(step.lane));
        let own = lane * 3 * L::COUNT..(lane + 1) * 3 * L::COUNT;
        let mut m = wide::rotation_matrix(lanes, get(lanes, self.rotation, lane));
        let scale: Option<[_; 3]> = match (self.scale.get(own.clone()), step.scale) {
            (Some(own), _) => Some(get(lanes, own, 0)),
            (None, Some(rest)) => Some(wide::splat(lanes, rest)),
            (None, None) => None,
        };
        if let Some(scale) = scale {
            m = each!(i in 3 => each!(j in 3 => m[i][j] * scale[j]));
        }
        let translation = match self.translation.get(own) {
            Some(own) => get(lanes, own, 0),
            None => wide::splat(lanes, step.translation),
        };
        each!(i in 3 => [m[i][0], m[i][1], m[i][2], translation[i]])
    }
}

/// Turns each character's blocks of joints into `N` registers for each joint.
#[inline(always)]
fn gather<'a, L: Lanes, const N: usize>(
    lanes: L,
    characters: &[&[[Plane; N]]; BLOCK],
    out: &'a mut [Plane],
) -> &'a [f32] {
    let out = &mut bytemuck::cast_slice_mut(out)[..characters[0].len() * BLOCK * N * L::COUNT];
    for (block, out) in out.chunks_exact_mut(BLOCK * N * L::COUNT).enumerate() {
        for (step, out) in out.chunks_exact_mut(L::COUNT * N * L::COUNT).enumerate() {
            for i in 0..N {
                lanes.transpose(
                    #[inline(always)]
                    |character| {
                        lanes.load(&characters[character][block][i], step * L::COUNT % BLOCK)
                    },
                    #[inline(always)]
                    |joint, value| lanes.write(value, &mut out[(joint * N + i) * L::COUNT..]),
                );
            }
        }
    }
    out
}

/// The `size` floats of each of a register's characters.
#[inline(always)]
fn pick<'a, L: Lanes>(
    mut floats: &'a mut [f32],
    indices: &[usize],
    size: usize,
) -> [&'a mut [f32]; BLOCK] {
    let (mut picked, mut next): ([&mut [f32]; BLOCK], _) = (Default::default(), 0);
    unrolled!(lane below L::COUNT => {
        (picked[lane], floats) = floats[(indices[lane] - next) * size..].split_at_mut(size);
        next = indices[lane] + 1;
    });
    _ = (floats, next);
    picked
}

/// Turns `count` registers into that many floats for each character, from `start` on.
#[inline(always)]
fn scatter<L: Lanes>(
    lanes: L,
    registers: &[f32],
    count: usize,
    out: &mut [&mut [f32]; BLOCK],
    start: usize,
) {
    for first in (0..count).step_by(L::COUNT) {
        let (square, start) =
            (&registers[first * L::COUNT..][..L::COUNT * L::COUNT], start + first);
        if first + L::COUNT <= count {
            lanes.transpose(
                #[inline(always)]
                |i| lanes.read(&square[i * L::COUNT..]),
                #[inline(always)]
                |lane, value| lanes.write(value, &mut out[lane][start..]),
            );
            continue;
        }
        let mut rows = [Plane::default(); BLOCK];
        lanes.transpose(
            #[inline(always)]
            |i| lanes.read(&square[i * L::COUNT..]),
            #[inline(always)]
            |lane, value| lanes.store(value, &mut rows[lane], 0),
        );
        for at in (0..count - first).step_by(4) {
            unrolled!(lane below L::COUNT => {
                out[lane][start + at..][..4].copy_from_slice(&rows[lane].0[at..at + 4]);
            });
        }
    }
}

/// Item `index` of a list whose items are `N` registers.
#[inline(always)]
fn get<L: Lanes, const N: usize>(lanes: L, list: &[f32], index: usize) -> [L::F; N] {
    let item = &list[index * N * L::COUNT..][..N * L::COUNT];
    each!(i in N, lanes.splat(0.0) => lanes.read(&item[i * L::COUNT..]))
}

#[inline(always)]
fn put<L: Lanes>(lanes: L, row: [L::F; 4], list: &mut [f32], index: usize) {
    let item = &mut list[index * 4 * L::COUNT..][..4 * L::COUNT];
    each!(i in 4 => lanes.write(row[i], &mut item[i * L::COUNT..]));
}

#[inline(always)]
fn put_matrix<L: Lanes>(lanes: L, matrix: wide::Mat3x4<L::F>, list: &mut [f32], index: usize) {
    let item = &mut list[index * 12 * L::COUNT..][..12 * L::COUNT];
    each!(i in 3 => put(lanes, matrix[i], item, i));
}
