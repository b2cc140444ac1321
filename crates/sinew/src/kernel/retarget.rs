//! From a pose of the standard skeleton to one of any humanoid.
//!
//! A *turn* is a rotation away from the T-pose, in a space that faces +Z. The standard skeleton's rotations are
//! turns, each relative to its parent's. A joint's own rotation is `before`, its turn relative to its parent's,
//! and `after`.

use arrayvec::ArrayVec;
use glam::{Mat3, Quat, Vec3, Vec4};

use super::lanes::Rows;
use super::planes::{read_lane, write_lane};
use super::{BLOCK, Block, Lanes, Marks, Plane, Planes, dispatch, wide};
use crate::limits;
use crate::math::quat;

/// The blocks of the standard skeleton.
pub(crate) const STANDARD_BLOCKS: usize = 4;

/// The standard's rotations, one joint at a time.
type Turns = [Rows; STANDARD_BLOCKS];

#[derive(Clone, Debug)]
pub(crate) struct Retargeting {
    /// How the joints stand that it does not turn, with marks that take in all that is written.
    pub still_pose: Planes,
    pub blocks: Vec<BlockMap>,
    /// Parents first. They are counted from 2, after model space and the point between the legs.
    pub frames: Vec<Frame>,
    /// From the standard's hips to the point between the legs.
    pub scale: f32,
    pub shift: Vec3,
    /// It reads no more of the standard's blocks.
    pub source_blocks: usize,
}

/// How the joints of one block follow. Its lanes are counted from its first.
#[derive(Clone, Debug, Default)]
pub(crate) struct BlockMap {
    /// It is zero in a lane that does not turn.
    pub before: [Plane; 4],
    pub after: [Plane; 4],
    /// A bit for each lane that turns.
    pub turning: u16,
    /// Lanes whose relative turn is one of the standard's rotations, each with that lane.
    pub copies: Vec<[u16; 2]>,
    /// Lanes whose relative turn is a product.
    pub products: Vec<(u16, Vec<Factor>)>,
    pub placed: Vec<Placed>,
}

/// A share of one of the standard's rotations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Factor {
    pub lane: u16,
    pub share: f32,
    /// If it has one, only the twist about this axis counts.
    pub axis: Option<Vec3>,
    pub is_inverse: bool,
}

/// A joint whose place and turn are worked out, since a placed joint needs them.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub place: Point,
    /// Relative to the turn of the frame that holds `place`.
    pub turn: Vec<Factor>,
}

/// A point that moves with a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    pub frame: usize,
    /// In the T-pose.
    pub offset: Vec3,
}

/// A joint that its parent does not carry: the hips, or a loose limb.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub lane: u16,
    pub own: Point,
    pub parent: Point,
    /// To the parent's axes in the T-pose.
    pub into_parent: Mat3,
}

/// The place and the turn of each frame.
type Frames = ArrayVec<(Vec3, Quat), { limits::DRIVES + 2 }>;

impl Retargeting {
    /// `source` has at least `source_blocks`. From so many `blocks` on, `out` is not needed.
    pub fn apply(&self, source: &[Block], blocks: usize, rest: &Planes, out: &mut Planes) {
        let marks = self.still_pose.marks.min(Marks::all(blocks));
        out.mark(marks, rest);
        let out = &mut out.blocks[..marks.end()];
        dispatch!(at most 8 lanes => {
            let mut turns = Turns::default();
            for (block, turns) in source.iter().zip(&mut turns).take(self.source_blocks) {
                for at in lanes.steps() {
                    lanes.store_rows(lanes.load_all(&block.rotation, at), turns, at);
                }
            }
            let mut frames = Frames::new();
            self.find_frames(read_lane(&source[0].translation, 0).into(), &turns, &mut frames);
            let mut relative = [[0.0; 4]; BLOCK];
            for (index, (out, still)) in out.iter_mut().zip(&self.still_pose.blocks).enumerate() {
                if index < marks.moved {
                    out.translation = still.translation;
                }
                if index < marks.scaled {
                    out.scale = still.scale;
                }
                if index < marks.turned {
                    let map = &self.blocks[index];
                    map.find_turns(&turns, &mut relative);
                    map.place(&frames, &mut relative, out);
                    map.turn(lanes, &relative, still, out);
                }
            }
        });
    }

    /// The same for poses in which the standard's joints that `is_held` stand as in `source`. It gives the
    /// same bits with less work.
    pub fn holding(&self, is_held: impl Fn(u16) -> bool, source: &[Block], rest: &Planes) -> Self {
        let mut held = self.clone();
        let mut pose = rest.clone();
        self.apply(source, usize::MAX, rest, &mut pose);
        let are_held = |factors: &[Factor]| factors.iter().all(|factor| is_held(factor.lane));
        for (index, map) in held.blocks.iter_mut().enumerate() {
            let copies = map.copies.extract_if(.., |&mut [_, from]| is_held(from));
            let products = map.products.extract_if(.., |(_, factors)| are_held(factors));
            for lane in copies.map(|[lane, _]| lane).chain(products.map(|(lane, _)| lane)) {
                map.turning &= !(1 << lane);
                write_lane(&mut map.before, lane.into(), [0.0; 4]);
                let lane = index * BLOCK + usize::from(lane);
                held.still_pose.set_rotation(lane, pose.rotation(lane));
            }
        }
        held.source_blocks =
            held.source_lanes().max().map_or(1, |lane| usize::from(lane) / BLOCK + 1);
        held
    }

    fn source_lanes(&self) -> impl Iterator<Item = u16> {
        let copies = self.blocks.iter().flat_map(|map| &map.copies).map(|&[_, from]| from);
        let products = self.blocks.iter().flat_map(|map| &map.products).map(|(_, factors)| factors);
        let factors = products.chain(self.frames.iter().map(|frame| &frame.turn)).flatten();
        copies.chain(factors.map(|factor| factor.lane))
    }

    #[inline(always)]
    fn find_frames(&self, hips: Vec3, turns: &Turns, frames: &mut Frames) {
        frames.push((Vec3::ZERO, Quat::IDENTITY));
        frames.push((hips * self.scale + self.shift, rotation(turns, 0)));
        for frame in &self.frames {
            let (place, above) = frame.place.locate(frames);
            let turn = quat::mul(above, product(&frame.turn, turns));
            let is_unit = frame.turn.iter().all(|factor| factor.share == 1.0);
            frames.push((place, if is_unit { turn } else { quat::normalize(turn) }));
        }
    }
}

impl BlockMap {
    #[inline(always)]
    fn find_turns(&self, turns: &Turns, relative: &mut [[f32; 4]; BLOCK]) {
        for &[lane, from] in &self.copies {
            relative[usize::from(lane) % BLOCK] = rotation(turns, from).into();
        }
        for (lane, factors) in &self.products {
            relative[usize::from(*lane) % BLOCK] = product(factors, turns).into();
        }
    }

    #[inline(always)]
    fn place(&self, frames: &Frames, relative: &mut [[f32; 4]; BLOCK], out: &mut Block) {
        for joint in &self.placed {
            let lane = usize::from(joint.lane) % BLOCK;
            let (place, turn) = joint.own.locate(frames);
            let (parent_place, parent_turn) = joint.parent.locate(frames);
            let back = parent_turn.conjugate();
            let translation = joint.into_parent * quat::rotate(back, place - parent_place);
            write_lane(&mut out.translation, lane, translation.into());
            relative[lane] = quat::mul(back, turn).into();
        }
    }

    /// Makes rotations of the relative turns. The other lanes get those of `still`.
    #[inline(always)]
    fn turn<L: Lanes>(
        &self,
        lanes: L,
        relative: &[[f32; 4]; BLOCK],
        still: &Block,
        out: &mut Block,
    ) {
        for at in lanes.steps() {
            let mut rotation = lanes.load_all(&still.rotation, at);
            if lanes.holds(self.turning, at) {
                let before = lanes.load_all(&self.before, at);
                let turned = wide::quat_mul(before, lanes.gather_rows(|lane| &relative[at + lane]));
                let turned = wide::quat_mul(turned, lanes.load_all(&self.after, at));
                let is_turning = (lanes.splat(0.5), wide::quat_dot(before, before));
                rotation =
                    wide::if_less(lanes, is_turning, wide::normalize(lanes, turned), rotation);
            }
            lanes.store_all(rotation, &mut out.rotation, at);
        }
    }
}

impl Point {
    /// Its place, and its frame's turn.
    #[inline(always)]
    fn locate(self, frames: &Frames) -> (Vec3, Quat) {
        let (origin, turn) = frames[self.frame];
        (
            if self.offset == Vec3::ZERO {
                origin
            } else {
                origin + quat::rotate(turn, self.offset)
            },
            turn,
        )
    }
}

#[inline(always)]
fn rotation(turns: &Turns, lane: u16) -> Quat {
    let lane = usize::from(lane);
    Quat::from_array(*turns[lane / BLOCK % STANDARD_BLOCKS].lane(lane % BLOCK))
}

/// It is not of unit length.
#[inline(always)]
fn product(factors: &[Factor], turns: &Turns) -> Quat {
    let Some((first, others)) = factors.split_first() else { return Quat::IDENTITY };
    let mut product = first.value(turns);
    for factor in others {
        product = quat::mul(product, factor.value(turns));
    }
    product
}

impl Factor {
    #[inline(always)]
    fn value(&self, turns: &Turns) -> Quat {
        let mut value = rotation(turns, self.lane);
        if let Some(axis) = self.axis {
            value =
                quat::normalize(Quat::from_vec4((axis * value.xyz().dot(axis)).extend(value.w)));
        }
        if self.share != 1.0 {
            let share = if value.w < 0.0 { -self.share } else { self.share };
            value = Quat::from_vec4(Vec4::from(value) * share + Vec4::W * (1.0 - self.share));
        }
        if self.is_inverse { value.conjugate() } else { value }
    }
}
