//! Working out how a humanoid follows the standard skeleton.

use glam::{Quat, Vec3};

use crate::kernel::retarget::{
    BlockMap, Factor, Frame, Placed, Point, Retargeting, STANDARD_BLOCKS,
};
use crate::kernel::{BLOCK, ROTATION, TRANSLATION, write_lane};
use crate::math::{Mat3x4, quat};
use crate::rig::standard::{self, ANKLE_HEIGHT, LEG, NECK, SPINE};
use crate::rig::{Drive, Humanoid, Role, Segment, standard_skeleton};
use crate::{JointId, Skeleton, Transform};

/// The hips, and the upper joint of each leg.
pub(super) type Pelvis = [JointId; 3];

pub(super) fn build(
    skeleton: &Skeleton,
    humanoid: &Humanoid,
    [hips, legs @ ..]: Pelvis,
) -> Retargeting {
    let mut builder = Builder::new(skeleton, humanoid, hips, legs);
    skeleton.joints().for_each(|joint| builder.add(joint));
    builder.map
}

struct Builder<'a> {
    skeleton: &'a Skeleton,
    humanoid: &'a Humanoid,
    hips: JointId,
    /// The rest is by joint. The T-pose, facing +Z.
    matrices: Vec<Mat3x4>,
    carriers: Vec<Option<JointId>>,
    /// The joint itself if it has a drive, and else the nearest that has one and carries it.
    drivers: Vec<Option<JointId>>,
    /// A driver's turn, from the standard's hips down.
    turns: Vec<Vec<Factor>>,
    /// A driver's place among the frames, once it is needed.
    frames: Vec<Option<usize>>,
    /// The point between the legs, in the T-pose.
    middle: Vec3,
    map: Retargeting,
}

impl<'a> Builder<'a> {
    fn new(
        skeleton: &'a Skeleton,
        humanoid: &'a Humanoid,
        hips: JointId,
        legs: [JointId; 2],
    ) -> Self {
        let upright = Transform::from_rotation(humanoid.upright).to_matrix();
        let mut matrices: Vec<Mat3x4> = Vec::new();
        for (joint, local) in skeleton.joints().zip(&humanoid.t_pose) {
            let above = skeleton.parent(joint).map_or(upright, |parent| matrices[parent.index()]);
            matrices.push(above * local.to_matrix());
        }
        let mut turns = vec![Vec::new(); skeleton.len()];
        for &(joint, drive) in &humanoid.drives {
            turns[joint.index()] = factors(drive);
        }
        turns[hips.index()] = factors(Drive::Role(Role::Hips));
        let carriers = humanoid.all_carriers(skeleton);
        let mut drivers = vec![None; skeleton.len()];
        for joint in humanoid.order(skeleton) {
            let inherited = carriers[joint.index()].and_then(|carrier| drivers[carrier.index()]);
            drivers[joint.index()] =
                if turns[joint.index()].is_empty() { inherited } else { Some(joint) };
        }
        let [left, right] = legs.map(|joint| matrices[joint.index()].translation());
        let middle = (left + right) * 0.5;
        let map = held_in_t_pose(skeleton, humanoid, middle);
        let frames = vec![None; skeleton.len()];
        Self { skeleton, humanoid, hips, matrices, carriers, drivers, turns, frames, middle, map }
    }

    fn add(&mut self, joint: JointId) {
        let parent = self.skeleton.parent(joint);
        let lane = self.skeleton.layout().lane(joint);
        let block = lane / BLOCK;
        let in_block = (lane % BLOCK) as u16;
        let above = parent
            .map_or(Transform::from_rotation(self.humanoid.upright).to_matrix(), |parent| {
                self.matrices[parent.index()]
            });
        if joint == self.hips || self.carriers[joint.index()] != parent {
            let own = self.point(Some(joint));
            let parent = self.point(parent);
            let into_parent = above.inverse().unwrap_or_default().linear();
            self.map.blocks[block].placed.push(Placed { lane: in_block, own, parent, into_parent });
            self.map.still_pose.marks.include(lane, TRANSLATION.start);
        } else {
            match relative(self.turn(parent), self.turn(Some(joint)))[..] {
                [] => return,
                [Factor { lane: from, share: 1.0, axis: None, is_inverse: false }] => {
                    self.map.blocks[block].copies.push([in_block, from]);
                }
                ref factors => self.map.blocks[block].products.push((in_block, factors.to_vec())),
            }
        }
        let axes = rotation_of(above);
        let after = quat::mul(axes, self.humanoid.t_pose[joint.index()].rotation);
        let map = &mut self.map.blocks[block];
        write_lane(&mut map.before, lane, axes.conjugate().into());
        write_lane(&mut map.after, lane, after.into());
        map.turning |= 1 << in_block;
        self.map.still_pose.marks.include(lane, ROTATION.start);
    }

    fn turn(&self, joint: Option<JointId>) -> &[Factor] {
        let driver = joint.and_then(|joint| self.drivers[joint.index()]);
        driver.map_or(&[], |driver| &self.turns[driver.index()])
    }

    /// A joint's place, or the origin.
    fn point(&mut self, joint: Option<JointId>) -> Point {
        let place = joint.map_or(Vec3::ZERO, |joint| self.matrices[joint.index()].translation());
        self.carried_by(joint, place)
    }

    fn carried_by(&mut self, joint: Option<JointId>, place: Vec3) -> Point {
        match joint.and_then(|joint| self.drivers[joint.index()]) {
            None => Point { frame: 0, offset: place },
            Some(driver) if driver == self.hips => Point { frame: 1, offset: place - self.middle },
            Some(driver) => {
                let offset = place - self.matrices[driver.index()].translation();
                Point { frame: self.frame(driver), offset }
            }
        }
    }

    /// It recurses no deeper than there are drives.
    fn frame(&mut self, driver: JointId) -> usize {
        if let Some(known) = self.frames[driver.index()] {
            return known;
        }
        let carrier = self.carriers[driver.index()];
        let place = self.carried_by(carrier, self.matrices[driver.index()].translation());
        let turn = relative(self.turn(carrier), self.turn(Some(driver)));
        self.map.frames.push(Frame { place, turn });
        *self.frames[driver.index()].insert(self.map.frames.len() + 1)
    }
}

/// One that moves no joint yet.
fn held_in_t_pose(skeleton: &Skeleton, humanoid: &Humanoid, middle: Vec3) -> Retargeting {
    let layout = skeleton.layout();
    let mut t_pose = layout.rest.clone();
    for (joint, &transform) in skeleton.joints().zip(&humanoid.t_pose) {
        let lane = layout.lane(joint);
        let rest = skeleton.rest(joint);
        if transform.translation != rest.translation {
            t_pose.set_translation(lane, transform.translation);
        }
        if transform.rotation != rest.rotation {
            t_pose.set_rotation(lane, transform.rotation);
        }
        if transform.scale != rest.scale {
            t_pose.set_scale(lane, transform.scale);
        }
    }
    let blocks = t_pose.blocks.len();
    let scale = humanoid.leg / LEG;
    Retargeting {
        still_pose: t_pose,
        blocks: vec![BlockMap::default(); blocks],
        frames: Vec::new(),
        source_blocks: STANDARD_BLOCKS,
        scale,
        shift: middle.with_y(humanoid.ankle_height - ANKLE_HEIGHT * scale),
    }
}

/// A drive's turn, from the standard's hips down.
fn factors(drive: Drive) -> Vec<Factor> {
    let of_role = |role: Role| standard::joint(&role.to_string());
    let (joint, extra) = match drive {
        Drive::Role(role) => (of_role(role), None),
        Drive::Spine(share) => along_chain(&SPINE, share),
        Drive::Neck(share) => along_chain(&NECK, share),
        Drive::UpperTwist(limb, side, share) => {
            let upper = of_role(drive.role());
            let axis = Some(limb.along(side));
            (upper, Some(Factor { share: 1.0 - share, axis, is_inverse: true, ..whole(upper) }))
        }
        Drive::LowerTwist(limb, side, share) => {
            let end = of_role(Role::Limb(limb, side, Segment::End));
            (
                of_role(drive.role()),
                Some(Factor { share, axis: Some(limb.along(side)), ..whole(end) }),
            )
        }
    };
    let lineage = std::iter::successors(Some(joint), |&joint| standard_skeleton().parent(joint));
    let mut factors: Vec<_> = lineage.map(whole).collect();
    factors.reverse();
    factors.extend(extra.filter(|extra| extra.share > 0.0));
    factors
}

fn along_chain(chain: &[&str], share: f32) -> (JointId, Option<Factor>) {
    let place = share * (chain.len() - 1) as f32;
    let index = place as usize;
    let next = chain.get(index + 1).map(|name| whole(standard::joint(name)));
    (standard::joint(chain[index]), next.map(|next| Factor { share: place - index as f32, ..next }))
}

fn whole(joint: JointId) -> Factor {
    let lane = standard_skeleton().layout().lane(joint) as u16;
    Factor { lane, share: 1.0, axis: None, is_inverse: false }
}

/// What is left of `turn` once `above` is undone.
fn relative(above: &[Factor], turn: &[Factor]) -> Vec<Factor> {
    let shared = above.iter().zip(turn).take_while(|(a, b)| a == b).count();
    let undo = |factor: &Factor| Factor { is_inverse: !factor.is_inverse, ..*factor };
    above[shared..].iter().rev().map(undo).chain(turn[shared..].iter().copied()).collect()
}

/// A turn looks the same in mirrored axes as in their opposites, which are a rotation.
fn rotation_of(matrix: Mat3x4) -> Quat {
    let axes = matrix.linear();
    let sign = axes.x_axis.cross(axes.y_axis).dot(axes.z_axis).signum();
    Transform::from_matrix(Mat3x4::new(axes * sign, Vec3::ZERO)).rotation
}
