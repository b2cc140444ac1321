//! A weight for each joint.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::pose::Mask;
use sinew::{Asset, JointId, Skeleton};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::plain::*;
use crate::skeleton::joint_in;
use crate::status::*;

/// A weight from 0 to 1 for each joint of a skeleton, for blends and layers.
pub struct SinewMask {
    pub(crate) mask: Mask,
    skeleton: Skeleton,
}

impl SinewMask {
    fn new(mask: Mask, asset: &Asset) -> Self {
        Self { mask, skeleton: asset.skeleton().clone() }
    }

    fn edit(
        &mut self,
        joint: u32,
        change: impl FnOnce(Mask, JointId) -> sinew::Result<Mask>,
    ) -> Result {
        self.mask = change(self.mask.clone(), joint_in(&self.skeleton, joint)?)?;
        Ok(())
    }
}

/// The name of one of the masks that are stored in an asset.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_mask_name(
    asset: Option<&SinewAsset>,
    mask: u32,
    out: Option<&mut MaybeUninit<SinewText>>,
) -> SinewStatus {
    guard(|| give(need!(out), pick("mask", need!(asset).asset.masks(), mask)?.0))
}

/// A copy of the stored mask of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_find_mask(
    asset: Option<&SinewAsset>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<Box<SinewMask>>>,
) -> SinewStatus {
    guard(|| {
        let asset = &need!(asset).asset;
        give(need!(out), SinewMask::new(asset.mask(text("name", name)?)?, asset))
    })
}

/// Makes a mask with every joint at 1 if `is_full`, and else at 0.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_mask_create(
    asset: Option<&SinewAsset>,
    is_full: bool,
    out: Option<&mut MaybeUninit<Box<SinewMask>>>,
) -> SinewStatus {
    guard(|| {
        let asset = &need!(asset).asset;
        let mask = if is_full { Mask::all(asset.skeleton()) } else { Mask::none(asset.skeleton()) };
        give(need!(out), SinewMask::new(mask, asset))
    })
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_mask_destroy(mask: Option<Box<SinewMask>>) {
    drop(mask);
}

/// Sets one joint's weight. It allocates, as the next function does.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_mask_set_joint(
    mask: Option<&mut SinewMask>,
    joint: u32,
    weight: f32,
) -> SinewStatus {
    guard(|| need!(mask).edit(joint, |mask, joint| mask.with_joint(joint, weight)))
}

/// Sets the weight of a joint and all below it, easing in over so many generations, which may be 0.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_mask_set_subtree(
    mask: Option<&mut SinewMask>,
    top: u32,
    weight: f32,
    generations: u16,
) -> SinewStatus {
    guard(|| need!(mask).edit(top, |mask, top| mask.with_feathered(top, weight, generations)))
}

/// One joint's weight.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_mask_weight(
    mask: Option<&SinewMask>,
    joint: u32,
    out: Option<&mut MaybeUninit<f32>>,
) -> SinewStatus {
    guard(|| {
        let SinewMask { mask, skeleton } = need!(mask);
        give(need!(out), mask.weight(joint_in(skeleton, joint)?))
    })
}
