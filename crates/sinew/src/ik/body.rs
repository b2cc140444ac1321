//! The pose that solvers work on.

use glam::{Quat, Vec3, Vec4};

use super::bend::Bone;
use super::{Goal, turn};
use crate::error::ensure;
use crate::kernel::{BLOCK, hierarchy};
use crate::math::{Mat3x4, quat};
use crate::pose::{ModelPose, Pose};
use crate::{JointId, Result, Skeleton, Time, Transform};

/// Memory for solvers. It grows when it must, which one made for the skeleton never does.
#[derive(Debug, Default)]
pub struct Scratch {
    pub(super) bones: Vec<Bone>,
    /// Rotations as they were before a solve.
    before: Vec<Quat>,
    /// A tree's targets.
    pub(super) targets: Vec<Vec3>,
    /// One for each leg.
    pub(super) goals: Vec<Goal>,
    /// For each block, a bit for each lane that is kept up to date in model space. Empty, if all are.
    watched: Vec<u16>,
}

impl Scratch {
    /// Room for any solver on this skeleton.
    #[must_use]
    pub fn new(skeleton: &Skeleton) -> Self {
        Self::with_room(skeleton.len())
    }

    fn with_room(joints: usize) -> Self {
        Self {
            bones: Vec::with_capacity(joints),
            before: Vec::with_capacity(joints),
            targets: Vec::with_capacity(joints),
            goals: Vec::with_capacity(joints / 3),
            watched: Vec::with_capacity(joints.div_ceil(BLOCK)),
        }
    }

    /// Keeps all joints up to date in model space, as at first.
    pub(crate) fn watch_all(&mut self) {
        self.watched.clear();
    }

    /// Keeps only the joints that are named to [`watch`](Self::watch).
    pub(crate) fn watch_none(&mut self, skeleton: &Skeleton) {
        self.watched.clear();
        self.watched.resize(skeleton.len().div_ceil(BLOCK), 0);
    }

    /// Adds a joint and those above it. One of another skeleton adds nothing.
    #[inline]
    pub(crate) fn watch(&mut self, skeleton: &Skeleton, joint: JointId) {
        let layout = skeleton.layout();
        let mut slot = skeleton.joint_at(joint.index()).map_or(0, |joint| layout.slot(joint));
        while let Some(lane) = slot.checked_sub(1).filter(|&lane| !has(&self.watched, lane)) {
            self.watched[lane / BLOCK] |= 1 << (lane % BLOCK);
            slot = layout.parents[lane].into();
        }
    }
}

#[inline]
fn has(watched: &[u16], lane: usize) -> bool {
    watched.get(lane / BLOCK).is_none_or(|bits| bits >> (lane % BLOCK) & 1 == 1)
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::with_room(self.bones.capacity())
    }
}

/// One pose in both parent and model space. A solver changes the first, and recomputes the part of the
/// second that lies below the joints it turned.
#[derive(Debug)]
pub struct Body<'a> {
    pose: &'a mut Pose,
    model: &'a mut ModelPose,
    pub(super) scratch: &'a mut Scratch,
    pub(crate) elapsed: Time,
}

/// A joint's place in a pose, and its parent's slot in model space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    lane: u16,
    parent: u16,
}

impl Place {
    pub fn joint(self, skeleton: &Skeleton) -> JointId {
        skeleton.layout().joints[usize::from(self.lane)]
    }

    pub fn of(skeleton: &Skeleton, joint: JointId) -> Self {
        let lane = skeleton.layout().lane(joint);
        Self { lane: lane as u16, parent: skeleton.layout().parents[lane] }
    }

    /// `top` and all below it, parents first.
    pub fn subtree(skeleton: &Skeleton, top: JointId) -> Vec<Self> {
        let mut inside = vec![false; skeleton.len()];
        let joints = skeleton.joints().filter(|&joint| {
            inside[joint.index()] =
                joint == top || skeleton.parent(joint).is_some_and(|parent| inside[parent.index()]);
            inside[joint.index()]
        });
        joints.map(|joint| Self::of(skeleton, joint)).collect()
    }
}

impl<'a> Body<'a> {
    /// `model` is what [`Pose::to_model`] made of `pose`.
    ///
    /// # Errors
    /// They are of different skeletons.
    pub fn new(
        pose: &'a mut Pose,
        model: &'a mut ModelPose,
        scratch: &'a mut Scratch,
    ) -> Result<Self> {
        pose.skeleton().check_same(model.skeleton(), || "the model-space pose".into())?;
        Ok(Self::of_one_skeleton(pose, model, scratch))
    }

    pub(crate) fn of_one_skeleton(
        pose: &'a mut Pose,
        model: &'a mut ModelPose,
        scratch: &'a mut Scratch,
    ) -> Self {
        Self { pose, model, scratch, elapsed: Time::ZERO }
    }

    /// The joints in parent space.
    #[must_use]
    pub fn pose(&self) -> &Pose {
        self.pose
    }

    /// The joints in model space.
    #[must_use]
    pub fn model(&self) -> &ModelPose {
        self.model
    }

    /// The time of the character's updates since a closure last adjusted it in these buffers or this
    /// crowd. Where another character has used them in between, it is the time since its pose was last
    /// due. It is zero for a body from [`new`](Self::new).
    #[must_use]
    pub fn elapsed(&self) -> Time {
        self.elapsed
    }

    /// Sets a joint in parent space, and brings model space up to date.
    ///
    /// # Errors
    /// The joint is another skeleton's, or the transform is not finite or has no rotation.
    pub fn set_joint(&mut self, joint: JointId, transform: Transform) -> Result<()> {
        self.pose.skeleton().check_joint(joint)?;
        let sound = transform.is_finite() && transform.rotation.length_squared() > 1e-12;
        ensure!(sound, "{transform:?} is not finite, or its rotation is zero");
        self.pose.set_joint(
            joint,
            Transform { rotation: quat::normalize(transform.rotation), ..transform },
        );
        self.refresh_watched();
        Ok(())
    }

    /// Sets every joint in parent space, and brings model space up to date.
    ///
    /// # Errors
    /// The pose is of another skeleton, or is not finite.
    pub fn set_pose(&mut self, pose: &Pose) -> Result<()> {
        ensure!(pose.planes.is_finite(), "the pose has a joint that is not finite");
        self.pose.copy_from(pose)?;
        self.refresh_watched();
        Ok(())
    }

    /// Sets joints in parent space, to what `change` makes of the pose as it is in model space.
    pub(crate) fn edit(&mut self, change: impl FnOnce(&mut Pose, &ModelPose)) {
        change(self.pose, self.model);
        self.refresh_watched();
    }

    /// Turns a joint, with all below it, by a further rotation about the axes of model space.
    ///
    /// # Errors
    /// As for [`set_joint`](Self::set_joint).
    pub fn turn(&mut self, joint: JointId, rotation: Quat) -> Result<()> {
        self.pose.skeleton().check_joint(joint)?;
        let sound = rotation.is_finite() && rotation.length_squared() > 1e-12;
        ensure!(sound, "{rotation:?} is not finite, or is zero");
        let place = Place::of(self.pose.skeleton(), joint);
        let rotation = self.turned(place, quat::normalize(rotation));
        self.set_joint(joint, Transform { rotation, ..self.local(place) })
    }

    #[inline]
    pub(super) fn check(&self, skeleton: &Skeleton) -> Result<()> {
        self.pose.skeleton().check_same(skeleton, || "the IK solver".into())
    }

    #[inline]
    pub(super) fn matrix(&self, place: Place) -> Mat3x4 {
        self.model.slots[usize::from(place.lane) + 1].into()
    }

    #[inline]
    pub(super) fn parent_matrix(&self, place: Place) -> Mat3x4 {
        self.model.slots[usize::from(place.parent)].into()
    }

    #[inline]
    pub(super) fn position(&self, place: Place) -> Vec3 {
        self.matrix(place).translation()
    }

    #[inline]
    pub(super) fn local(&self, place: Place) -> Transform {
        self.pose.planes.get(place.lane.into())
    }

    #[inline]
    pub(super) fn rotation(&self, place: Place) -> Quat {
        self.pose.planes.rotation(place.lane.into())
    }

    /// Model space is out of date for the joint and those below until they are refreshed.
    #[inline]
    pub(super) fn set_rotation(&mut self, place: Place, rotation: Quat) {
        self.pose.planes.set_rotation(place.lane.into(), rotation);
    }

    pub(super) fn set_translation(&mut self, place: Place, translation: Vec3) {
        self.pose.planes.set_translation(place.lane.into(), translation);
    }

    /// A joint's rotation after a further turn in model space.
    #[inline(always)]
    pub(super) fn turned(&self, place: Place, turn: Quat) -> Quat {
        quat::normalize(quat::mul(
            turn::rotation_in(self.parent_matrix(place).linear(), turn),
            self.rotation(place),
        ))
    }

    /// Turns a joint to a rotation in model space.
    pub(super) fn orient(&mut self, place: Place, rotation: Quat) {
        let now = turn::rotation_of(self.matrix(place));
        self.set_rotation(
            place,
            self.turned(place, quat::mul(quat::normalize(rotation), now.conjugate())),
        );
    }

    /// Recomputes a joint in model space, from its parent.
    #[inline(always)]
    pub(super) fn refresh(&mut self, place: Place) {
        let local = self.local(place);
        // As `Mat3x4` multiplies, a row at a time.
        let [x, y, z] = local.to_matrix().rows;
        let [x, y, z] = [Vec4::from(x), Vec4::from(y), Vec4::from(z)];
        let above = self.parent_matrix(place);
        for (out, row) in self.model.slots[usize::from(place.lane) + 1].0.iter_mut().zip(above.rows)
        {
            *out = ((x * row[0] + y * row[1]) + (z * row[2] + Vec4::new(0.0, 0.0, 0.0, row[3])))
                .into();
        }
    }

    /// `places` has parents first, and model space is up to date for all but them.
    pub(super) fn refresh_below(&mut self, places: &[Place]) {
        let watched = std::mem::take(&mut self.scratch.watched);
        // A joint by itself takes four times as long as in the kernel.
        let is_much = watched.is_empty() && places.len() * 4 > self.pose.skeleton().len();
        if is_much {
            self.refresh_watched();
        } else {
            let stale = places.iter().filter(|place| has(&watched, place.lane.into()));
            stale.for_each(|&place| self.refresh(place));
        }
        self.scratch.watched = watched;
    }

    pub(super) fn refresh_all(&mut self, places: &[Place]) {
        places.iter().for_each(|&place| self.refresh(place));
    }

    /// Recomputes model space.
    pub(crate) fn refresh_watched(&mut self) {
        let (skeleton, model) = self.model.parts();
        let parents = &skeleton.layout().parents;
        match &self.scratch.watched[..] {
            [] => hierarchy::to_model(&self.pose.planes, parents, model),
            watched => hierarchy::some_to_model(&self.pose.planes, parents, watched, model),
        }
    }

    /// Keeps these joints' rotations, if `weight` will need them.
    pub(super) fn remember(&mut self, places: &[Place], weight: f32) {
        self.scratch.before.clear();
        if weight < 1.0 {
            self.scratch
                .before
                .extend(places.iter().map(|place| self.pose.planes.rotation(place.lane.into())));
        }
    }

    /// Keeps only `weight` of the change since the joints were remembered, and refreshes them.
    pub(super) fn weaken(&mut self, places: &[Place], weight: f32) {
        for (index, &place) in places.iter().enumerate().take(self.scratch.before.len()) {
            let before = self.scratch.before[index];
            self.set_rotation(
                place,
                if weight == 0.0 {
                    before
                } else {
                    quat::slerp(before, self.rotation(place), weight)
                },
            );
            self.refresh(place);
        }
    }
}
