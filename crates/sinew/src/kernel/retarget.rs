//! From a pose of the standard skeleton to one of any humanoid.
//!
//! A *turn* is a rotation away from the T-pose, in a space that faces +Z. The standard skeleton's rotations are
//! turns, each relative to its parent's. A joint's own rotation is `before`, its turn relative to its parent's,
//! and `after`.

use arrayvec::ArrayVec;
use glam::{Mat3, Quat, Vec3, Vec4};

use super::planes::{read_lane, write_lane};
use super::{BLOCK, Block, Lanes, Marks, Plane, Planes, dispatch, wide};
use crate::limits;
use crate::math::quat;

/// A pose of the standard skeleton.
pub(crate) type StandardPose = [Block; 4];

#[derive(Debug)]
pub(crate) struct Retargeting {
    /// The T-pose, with marks that take in all that is written.
    pub t_pose: Planes,
    pub before: Vec<[Plane; 4]>,
    pub after: Vec<[Plane; 4]>,
    /// For each block, a bit for each lane that turns.
    pub turning: Vec<u16>,
    /// Lanes whose relative turn is one of the standard's rotations, each with that lane.
    pub copies: Vec<[u16; 2]>,
    /// Lanes whose relative turn is a product.
    pub products: Vec<(u16, Vec<Factor>)>,
    /// Parents first. They are counted from 2, after model space and the point between the legs.
    pub frames: Vec<Frame>,
    pub placed: Vec<Placed>,
    /// From the standard's hips to the point between the legs.
    pub scale: f32,
    pub shift: Vec3,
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
#[derive(Debug)]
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
#[derive(Debug)]
pub(crate) struct Placed {
    pub lane: u16,
    pub own: Point,
    pub parent: Point,
    /// To the parent's axes in the T-pose.
    pub into_parent: Mat3,
}

impl Retargeting {
    /// From so many `blocks` on, `out` is not needed.
    pub fn apply(&self, source: &StandardPose, blocks: usize, rest: &Planes, out: &mut Planes) {
        let marks = self.t_pose.marks.min(Marks::all(blocks));
        out.mark(marks, rest);
        let out = &mut out.blocks[..marks.end()];
        for (index, (out, t_pose)) in out.iter_mut().zip(&self.t_pose.blocks).enumerate() {
            if index < marks.moved {
                out.translation = t_pose.translation;
            }
            if index < marks.scaled {
                out.scale = t_pose.scale;
            }
        }
        let mut set_turn = |lane: u16, turn: Quat| {
            if let Some(block) = out[..marks.turned].get_mut(usize::from(lane) / BLOCK) {
                write_lane(&mut block.rotation, lane.into(), turn.into());
            }
        };
        self.copies.iter().for_each(|&[lane, from]| set_turn(lane, rotation(source, from)));
        self.products.iter().for_each(|(lane, factors)| set_turn(*lane, product(factors, source)));
        self.place(source, out);
        self.turn(&mut out[..marks.turned]);
    }

    fn place(&self, source: &StandardPose, out: &mut [Block]) {
        let middle = Vec3::from(read_lane(&source[0].translation, 0)) * self.scale + self.shift;
        let mut frames = ArrayVec::<(Vec3, Quat), { limits::DRIVES + 2 }>::new();
        frames.extend([(Vec3::ZERO, Quat::IDENTITY), (middle, rotation(source, 0))]);
        let locate = |frames: &[(Vec3, Quat)], point: Point| {
            let (origin, turn) = frames[point.frame];
            (origin + quat::rotate(turn, point.offset), turn)
        };
        for frame in &self.frames {
            let (place, above) = locate(&frames, frame.place);
            frames.push((place, quat::normalize(quat::mul(above, product(&frame.turn, source)))));
        }
        for joint in &self.placed {
            let lane = usize::from(joint.lane);
            let Some(block) = out.get_mut(lane / BLOCK) else { continue };
            let (place, turn) = locate(&frames, joint.own);
            let (parent_place, parent_turn) = locate(&frames, joint.parent);
            let back = parent_turn.conjugate();
            let translation = joint.into_parent * quat::rotate(back, place - parent_place);
            write_lane(&mut block.translation, lane, translation.into());
            write_lane(&mut block.rotation, lane, quat::mul(back, turn).into());
        }
    }

    /// Makes rotations of the relative turns. The other lanes get the T-pose's.
    fn turn(&self, out: &mut [Block]) {
        dispatch!(lanes => {
            for (index, block) in out.iter_mut().enumerate() {
                for at in lanes.steps() {
                    let mut rotation = lanes.load_all(&self.t_pose.blocks[index].rotation, at);
                    if lanes.holds(self.turning[index], at) {
                        let before = lanes.load_all(&self.before[index], at);
                        let turned = wide::quat_mul(before, lanes.load_all(&block.rotation, at));
                        let turned = wide::quat_mul(turned, lanes.load_all(&self.after[index], at));
                        // `before` is zero in a lane that does not turn.
                        let is_turning = (lanes.splat(0.5), wide::quat_dot(before, before));
                        rotation = wide::if_less(lanes, is_turning, wide::normalize(lanes, turned), rotation);
                    }
                    lanes.store_all(rotation, &mut block.rotation, at);
                }
            }
        });
    }
}

#[inline(always)]
fn rotation(source: &StandardPose, lane: u16) -> Quat {
    let lane = usize::from(lane);
    Quat::from_array(read_lane(&source[lane / BLOCK % 4].rotation, lane))
}

/// It is not of unit length.
#[inline(always)]
fn product(factors: &[Factor], source: &StandardPose) -> Quat {
    let values = factors.iter().map(|factor| factor.value(source));
    values.reduce(quat::mul).unwrap_or(Quat::IDENTITY)
}

impl Factor {
    #[inline(always)]
    fn value(&self, source: &StandardPose) -> Quat {
        let mut value = rotation(source, self.lane);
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
