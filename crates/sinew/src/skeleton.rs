//! The hierarchy of joints, with its rest pose.
//!
//! ```
//! use sinew::glam::Vec3;
//! use sinew::{Skeleton, Transform};
//!
//! let mut arm = Skeleton::builder();
//! let shoulder = arm.add("Shoulder", None, Transform::IDENTITY);
//! let elbow = arm.add("Elbow", Some(shoulder), Transform::from_translation(Vec3::X * 0.3));
//! let arm = arm.build()?;
//! assert_eq!(arm.joint("Elbow")?, elbow);
//! # Ok::<(), sinew::Error>(())
//! ```

use std::sync::Arc;

use glam::Vec3;

use crate::error::ensure;
use crate::kernel::Planes;
use crate::math::{Mat3x4, Transform, quat};
use crate::{Error, Result, limits, names, sort};

/// A joint of a [`Skeleton`], from [`Skeleton::joint`].
///
/// It means nothing to another skeleton: a method given one beyond its own joints panics, unless it
/// returns a `Result`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId(pub(crate) u16);

impl JointId {
    /// The joint's place in the skeleton. A parent's is lower than its children's.
    #[must_use]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Debug)]
struct Joint {
    name: String,
    parent: Option<JointId>,
    rest: Transform,
}

/// Joints, parents first, with a rest pose. Immutable and shared: cloning is cheap.
#[derive(Clone, Debug)]
pub struct Skeleton(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    joints: Vec<Joint>,
    rest_in_model: Vec<Mat3x4>,
    layout: Layout,
    fingerprint: u64,
    size: f32,
}

/// Where the joints lie in a pose: breadth-first, one in each lane.
#[derive(Debug)]
pub(crate) struct Layout {
    lanes: Vec<u16>,
    /// The joint in each lane.
    pub joints: Vec<JointId>,
    /// Each lane's parent, as a slot of model space.
    pub parents: Vec<u16>,
    pub rest: Planes,
}

impl Layout {
    fn new(all: &[Joint]) -> Self {
        let mut depths = Vec::with_capacity(all.len());
        for joint in all {
            depths.push(joint.parent.map_or(0_u16, |parent| depths[parent.index()] + 1));
        }
        let mut joints: Vec<_> = (0..all.len() as u16).map(JointId).collect();
        sort::by_key(&mut joints, |joint| depths[joint.index()]);
        let mut lanes = vec![0; all.len()];
        for (lane, joint) in joints.iter().enumerate() {
            lanes[joint.index()] = lane as u16;
        }
        let in_order = joints.iter().map(|joint| &all[joint.index()]);
        let parents =
            in_order.clone().map(|joint| joint.parent.map_or(0, |p| lanes[p.index()] + 1));
        let (parents, rest) = (parents.collect(), Planes::rest(in_order.map(|joint| joint.rest)));
        Self { lanes, joints, parents, rest }
    }

    pub fn lane(&self, joint: JointId) -> usize {
        self.lanes[joint.index()].into()
    }

    /// Turns whether each lane changes into whether neither it nor any below it does.
    pub fn still_subtrees(&self, mut changes: Vec<bool>) -> Vec<bool> {
        for (lane, &parent) in
            self.parents.iter().enumerate().rev().filter(|&(_, &parent)| parent > 0)
        {
            changes[usize::from(parent) - 1] |= changes[lane];
        }
        changes.into_iter().map(|changes| !changes).collect()
    }

    /// The joint's place in model space, where slot 0 is the roots' parent.
    pub fn slot(&self, joint: JointId) -> usize {
        self.lane(joint) + 1
    }
}

impl Skeleton {
    /// Starts a skeleton with no joints.
    #[must_use]
    pub fn builder() -> SkeletonBuilder {
        SkeletonBuilder::default()
    }

    /// The number of joints.
    #[must_use]
    #[inline]
    pub fn len(&self) -> usize {
        self.0.joints.len()
    }

    /// Whether there are no joints.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.joints.is_empty()
    }

    /// Every joint, parents first.
    pub fn joints(
        &self,
    ) -> impl DoubleEndedIterator<Item = JointId> + ExactSizeIterator + Clone + use<> {
        (0..self.len() as u16).map(JointId)
    }

    /// The first joint of this name. `Hips` also finds `mixamorig:Hips`, if only one joint fits.
    ///
    /// # Errors
    /// No joint has the name; the message suggests the nearest.
    pub fn joint(&self, name: &str) -> Result<JointId> {
        let names = self.0.joints.iter().map(|joint| joint.name.as_str());
        names::find("joint", name, names).map(|index| JointId(index as u16))
    }

    /// The joint at this [index](JointId::index), if there is one.
    #[must_use]
    pub fn joint_at(&self, index: usize) -> Option<JointId> {
        (index < self.len()).then_some(JointId(index as u16))
    }

    /// A joint's name, which need not be unique.
    #[must_use]
    pub fn name(&self, joint: JointId) -> &str {
        &self.0.joints[joint.index()].name
    }

    /// A joint's parent, or `None` for a root.
    #[must_use]
    pub fn parent(&self, joint: JointId) -> Option<JointId> {
        self.0.joints[joint.index()].parent
    }

    /// A joint at rest, in parent space.
    #[must_use]
    pub fn rest(&self, joint: JointId) -> Transform {
        self.0.joints[joint.index()].rest
    }

    /// A joint at rest, in model space.
    #[must_use]
    pub fn rest_in_model(&self, joint: JointId) -> Mat3x4 {
        self.0.rest_in_model[joint.index()]
    }

    /// The diagonal of the box around the joints at rest, in metres. Of several trees, only the one
    /// with the most joints counts: the others are mostly cameras and lights that stand far off.
    #[must_use]
    pub fn size(&self) -> f32 {
        self.0.size
    }

    /// A hash of the joints' names, parents and rest pose. Skeletons with the same fingerprint can
    /// use each other's clips and poses.
    #[must_use]
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        &self.0.layout
    }

    /// Refuses an `item` that was made for `other`, unless that is the same skeleton.
    #[inline]
    pub(crate) fn check_same(&self, other: &Self, item: impl FnOnce() -> String) -> Result<()> {
        if self == other { Ok(()) } else { Err(Error::WrongSkeleton { item: item() }) }
    }

    /// Refuses a joint that this skeleton does not have.
    pub(crate) fn check_joint(&self, joint: JointId) -> Result<()> {
        match self.joint_at(joint.index()) {
            Some(_) => Ok(()),
            None => Err(Error::WrongSkeleton { item: format!("joint {}", joint.index()) }),
        }
    }
}

impl PartialEq for Skeleton {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.fingerprint() == other.fingerprint() && self.len() == other.len())
    }
}

/// Collects the joints of a [`Skeleton`].
#[derive(Clone, Debug, Default)]
pub struct SkeletonBuilder {
    joints: Vec<Joint>,
}

impl SkeletonBuilder {
    /// Adds a joint with its rest transform in parent space. The id is valid in the built skeleton.
    pub fn add(
        &mut self,
        name: impl Into<String>,
        parent: Option<JointId>,
        rest: Transform,
    ) -> JointId {
        self.joints.push(Joint { name: name.into(), parent, rest });
        JointId((self.joints.len() - 1) as u16)
    }

    /// Finishes the skeleton. Rotations are brought to unit length.
    ///
    /// # Errors
    /// There are too many joints, a rest transform is not finite, or a parent is from another builder.
    pub fn build(self) -> Result<Skeleton> {
        let mut joints = self.joints;
        limits::check("joints", joints.len(), limits::JOINTS)?;
        let mut rest_in_model: Vec<Mat3x4> = Vec::with_capacity(joints.len());
        for (index, Joint { name, parent, rest }) in joints.iter_mut().enumerate() {
            ensure!(rest.is_finite(), "joint {name:?} has a rest transform that is not finite");
            ensure!(
                parent.is_none_or(|p| p.index() < index),
                "joint {name:?} comes before its parent"
            );
            // Leaving near-unit rotations alone keeps the bits, and so the fingerprint, on reloading.
            if (quat::dot(rest.rotation, rest.rotation) - 1.0).abs() > 1e-6 {
                rest.rotation = quat::normalize(rest.rotation);
            }
            let above = parent.map_or(Mat3x4::IDENTITY, |parent| rest_in_model[parent.index()]);
            rest_in_model.push(above * rest.to_matrix());
            ensure!(
                rest_in_model[index].is_finite(),
                "joint {name:?} is too far away or too large"
            );
        }
        let layout = Layout::new(&joints);
        let fingerprint = fingerprint(&joints);
        let size = size(&joints, &rest_in_model);
        Ok(Skeleton(Arc::new(Shared { joints, rest_in_model, layout, fingerprint, size })))
    }
}

fn size(joints: &[Joint], rest_in_model: &[Mat3x4]) -> f32 {
    let mut roots = Vec::with_capacity(joints.len());
    let mut trees = vec![(0, Vec3::MAX, Vec3::MIN); joints.len()];
    for (index, joint) in joints.iter().enumerate() {
        let root = joint.parent.map_or(index, |parent| roots[parent.index()]);
        let (count, min, max) = trees[root];
        let position = rest_in_model[index].translation();
        trees[root] = (count + 1, min.min(position), max.max(position));
        roots.push(root);
    }
    trees
        .into_iter()
        .max_by_key(|&(count, ..)| count)
        .map_or(0.0, |(_, min, max)| min.distance(max))
}

fn fingerprint(joints: &[Joint]) -> u64 {
    names::hash(joints.iter().flat_map(|Joint { name, parent, rest }| {
        let floats = (rest.translation.to_array().into_iter())
            .chain(rest.rotation.to_array())
            .chain(rest.scale.to_array());
        (name.bytes().chain([0]))
            .chain(parent.map_or(u16::MAX, |parent| parent.0).to_le_bytes())
            .chain(floats.flat_map(f32::to_le_bytes))
    }))
}
