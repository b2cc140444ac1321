use std::sync::Arc;

use super::PaletteBuffer;
use crate::error::ensure;
use crate::kernel::palette::{Bones, Products};
use crate::kernel::{BLOCK, Plane};
use crate::math::Mat3x4;
use crate::pose::ModelPose;
use crate::{JointId, Result, Skeleton, limits, names};

/// A joint that moves vertices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bone {
    /// The joint. Several bones may share one, with different offsets.
    pub joint: JointId,
    /// From the meshes' bind pose to the joint's own space.
    #[doc(alias = "inverse bind matrix")]
    pub offset: Mat3x4,
}

/// The bones of an asset, in the order of its palette. Immutable and shared: cloning is cheap.
#[derive(Clone, Debug)]
pub struct Skin(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    skeleton: Skeleton,
    joints: Vec<JointId>,
    bones: Bones,
    products: Products,
    fingerprint: u64,
}

impl Skin {
    /// A skin of these bones.
    ///
    /// # Errors
    /// There are too many, a joint is not the skeleton's, or an offset is not finite.
    pub fn new(skeleton: &Skeleton, bones: impl IntoIterator<Item = Bone>) -> Result<Self> {
        let bones: Vec<_> = bones.into_iter().collect();
        limits::check("bones", bones.len(), limits::BONES)?;
        for Bone { joint, offset } in &bones {
            skeleton.check_joint(*joint)?;
            ensure!(
                offset.is_finite(),
                "the offset of bone {:?} is not finite",
                skeleton.name(*joint)
            );
        }
        Ok(Self::of_checked(skeleton, &bones))
    }

    /// A skin with a bone for each joint, in the same order, for meshes made in the rest pose.
    #[must_use]
    pub fn at_rest(skeleton: &Skeleton) -> Self {
        let bone = |joint| Bone {
            joint,
            offset: skeleton.rest_in_model(joint).inverse().unwrap_or_default(),
        };
        Self::of_checked(skeleton, &skeleton.joints().map(bone).collect::<Vec<_>>())
    }

    pub(crate) fn of_checked(skeleton: &Skeleton, all: &[Bone]) -> Self {
        let mut pivots = vec![[Plane::default(); 3]; all.len().div_ceil(BLOCK)];
        for (index, bone) in all.iter().enumerate() {
            let pivot = bone.offset.inverse().unwrap_or_default().translation();
            for (plane, component) in pivots[index / BLOCK].iter_mut().zip(pivot.to_array()) {
                plane.0[index % BLOCK] = component;
            }
        }
        let slots = all.iter().map(|bone| skeleton.layout().slot(bone.joint) as u16).collect();
        let bones = Bones { slots, offsets: all.iter().map(|bone| bone.offset).collect(), pivots };
        let fingerprint = names::hash(all.iter().flat_map(|Bone { joint, offset }| {
            let floats = offset.rows.as_flattened().iter().flat_map(|x| x.to_le_bytes());
            floats.chain(joint.0.to_le_bytes())
        }));
        let joints = all.iter().map(|bone| bone.joint).collect();
        let products = Products::of(&bones);
        Self(Arc::new(Shared { skeleton: skeleton.clone(), joints, bones, products, fingerprint }))
    }

    /// The skeleton whose joints the bones are.
    #[must_use]
    #[inline]
    pub fn skeleton(&self) -> &Skeleton {
        &self.0.skeleton
    }

    /// The number of bones.
    #[must_use]
    #[inline]
    pub fn len(&self) -> usize {
        self.0.joints.len()
    }

    /// Whether there are no bones.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.joints.is_empty()
    }

    /// The bones, in the palette's order.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = Bone> + Clone + '_ {
        let pairs = self.0.joints.iter().zip(&self.0.bones.offsets);
        pairs.map(|(&joint, &offset)| Bone { joint, offset })
    }

    /// Applies each bone's offset to its joint, in the format that `palette` was made with.
    ///
    /// # Errors
    /// The pose is of another skeleton.
    pub fn to_palette(&self, model: &ModelPose, palette: &mut PaletteBuffer) -> Result<()> {
        self.0.skeleton.check_same(model.skeleton(), || "the pose".into())?;
        palette.compute(self, self.products(), &model.slots);
        Ok(())
    }

    pub(crate) fn kernel_bones(&self) -> &Bones {
        &self.0.bones
    }

    /// With no joint left out.
    pub(crate) fn products(&self) -> &Products {
        &self.0.products
    }

    /// A hash of the bones.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }
}
