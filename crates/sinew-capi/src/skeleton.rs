//! Joints and bones.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::skin::{Bone, Skin};
use sinew::{Asset, JointId, Skeleton};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::plain::*;
use crate::status::*;

/// A joint of a skeleton that is made in code.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewJoint {
    /// It need not be unique.
    pub name: *const c_char,
    /// The index of an earlier joint, or `SINEW_NONE`.
    pub parent: u32,
    /// In parent space.
    pub rest: SinewTransform,
}

/// A joint that moves vertices. A palette has an entry for each.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewBone {
    /// The joint's index.
    pub joint: u32,
    /// The inverse bind matrix.
    pub offset: SinewMatrix,
}

/// One of an asset's joints.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewJointInfo {
    /// It need not be unique.
    pub name: SinewText,
    /// The index of an earlier joint, or `SINEW_NONE`.
    pub parent: u32,
    /// In parent space.
    pub rest: SinewTransform,
    /// In model space.
    pub rest_in_model: SinewMatrix,
    /// Zero. It keeps later fields out of the padding.
    pub reserved: u32,
}

pub(crate) fn joint_of(asset: &Asset, index: u32) -> Result<JointId> {
    joint_in(asset.skeleton(), index)
}

pub(crate) fn joint_in(skeleton: &Skeleton, index: u32) -> Result<JointId> {
    skeleton.joint_at(index as usize).map_or_else(|| pick("joint", skeleton.joints(), index), Ok)
}

/// Makes an asset of a skeleton alone. Without `bones`, each joint is a bone, bound in the rest pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_create(
    joints: *const SinewJoint,
    joint_count: usize,
    bones: *const SinewBone,
    bone_count: usize,
    out: Option<&mut MaybeUninit<Box<SinewAsset>>>,
) -> SinewStatus {
    guard(|| {
        let (mut builder, mut ids) = (Skeleton::builder(), Vec::new());
        for joint in list("joints", joints, joint_count)? {
            let parent = (joint.parent != SINEW_NONE)
                .then(|| pick("earlier joint", &ids, joint.parent).copied());
            ids.push(builder.add(
                text("name", joint.name)?,
                parent.transpose()?,
                joint.rest.into(),
            ));
        }
        let skeleton = builder.build()?;
        let bone = |own: &SinewBone| {
            Ok(Bone { joint: joint_in(&skeleton, own.joint)?, offset: own.offset.into() })
        };
        let bones: Vec<_> =
            list("bones", bones, bone_count)?.iter().map(bone).collect::<Result<_>>()?;
        let skin =
            if bones.is_empty() { Skin::at_rest(&skeleton) } else { Skin::new(&skeleton, bones)? };
        give(need!(out), Asset::builder(&skeleton).skin(skin).build()?)
    })
}

/// The index of the joint of this name. `Hips` also finds `mixamorig:Hips`, if only one joint fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_find_joint(
    asset: Option<&SinewAsset>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        give_index(need!(out), need!(asset).asset.skeleton().joint(text("name", name)?)?.index())
    })
}

/// Describes a joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_joint(
    asset: Option<&SinewAsset>,
    joint: u32,
    out: *mut SinewJointInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let skeleton = need!(asset).asset.skeleton();
        let joint = joint_in(skeleton, joint)?;
        let info = SinewJointInfo {
            name: skeleton.name(joint).into(),
            parent: or_none(skeleton.parent(joint).map(JointId::index)),
            rest: skeleton.rest(joint).into(),
            rest_in_model: skeleton.rest_in_model(joint).into(),
            reserved: 0,
        };
        fill(out, size, info)
    })
}

/// Describes a bone.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_bone(
    asset: Option<&SinewAsset>,
    bone: u32,
    out: Option<&mut MaybeUninit<SinewBone>>,
) -> SinewStatus {
    guard(|| {
        let Bone { joint, offset } = pick("bone", need!(asset).asset.skin().bones(), bone)?;
        give(need!(out), SinewBone { joint: joint.index() as u32, offset: offset.into() })
    })
}
