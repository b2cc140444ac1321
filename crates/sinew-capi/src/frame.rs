//! One character's computed pose.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::ptr::NonNull;

use sinew::ik::Outcome;
use sinew::math::Mat3x4;
use sinew::player::IkId;
use sinew::{Buffers, Error, Frame, JointId, Skeleton};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::character::SinewCharacter;
use crate::ik_body::SinewAdjust;
use crate::plain::*;
use crate::skeleton::joint_in;
use crate::status::*;

/// The memory in which a pose is computed, and then that pose. Give each character its own, or share one on
/// a thread. Used with another asset, it allocates anew.
pub struct SinewFrame {
    /// It borrows from `buffers`.
    frame: Option<Frame<'static>>,
    /// Owned. A box would claim that nothing else points into it.
    buffers: NonNull<Buffers>,
    pub(crate) skeleton: Skeleton,
    solvers: Vec<IkId>,
}

impl SinewFrame {
    /// Takes the pose that `compute` makes of a character in the buffers.
    fn evaluate<C: Deref<Target = SinewCharacter>>(
        &mut self,
        mut character: C,
        compute: impl for<'a> FnOnce(&mut C, &'a mut Buffers) -> sinew::Result<Frame<'a>>,
    ) -> Result {
        self.frame = None;
        // SAFETY: the buffers are ours, and the only borrow of them has just ended.
        let frame = compute(&mut character, unsafe { self.buffers.as_mut() })?;
        // Cloning counts references, which threads would contend for.
        if self.skeleton != *character.asset().skeleton() {
            self.skeleton = character.asset().skeleton().clone();
        }
        self.solvers.clone_from(&character.solvers);
        // SAFETY: a frame points only into its buffers. They are kept, unmoved and unchanged, until it is dropped.
        self.frame = Some(unsafe { std::mem::transmute::<Frame<'_>, Frame<'static>>(frame) });
        Ok(())
    }

    pub(crate) fn get(&self) -> Result<Frame<'_>> {
        self.frame
            .ok_or_else(|| invalid("the frame holds no pose: evaluate a character into it first"))
    }

    fn joint(&self, joint: u32) -> Result<(Frame<'_>, JointId)> {
        Ok((self.get()?, joint_in(&self.skeleton, joint)?))
    }
}

impl Drop for SinewFrame {
    fn drop(&mut self) {
        self.frame = None;
        // SAFETY: it came from a box, and nothing borrows it now.
        drop(unsafe { Box::from_raw(self.buffers.as_ptr()) });
    }
}

/// How a solver fared.
#[repr(C)]
pub struct SinewOutcome {
    /// Whether it had a goal, and ran.
    pub solved: bool,
    /// Whether it came within its tolerance.
    pub reached: bool,
    /// What is left, in metres; for a look-at, in radians.
    pub distance: f32,
}

impl From<Option<Outcome>> for SinewOutcome {
    fn from(outcome: Option<Outcome>) -> Self {
        let Outcome { reached, distance, .. } = outcome.unwrap_or_default();
        Self { solved: outcome.is_some(), reached, distance }
    }
}

/// Makes a frame for an asset's characters, with palettes for a `SINEW_SKINNING_*`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_create(
    asset: Option<&SinewAsset>,
    skinning: u32,
    out: Option<&mut MaybeUninit<Box<SinewFrame>>>,
) -> SinewStatus {
    guard(|| {
        let asset = &need!(asset).asset;
        let skinning = self::skinning(skinning)?;
        let out = need!(out);
        let buffers = NonNull::from(Box::leak(Box::new(Buffers::new(asset, skinning))));
        give(
            out,
            SinewFrame {
                frame: None,
                buffers,
                skeleton: asset.skeleton().clone(),
                solvers: Vec::new(),
            },
        )
    })
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_destroy(frame: Option<Box<SinewFrame>>) {
    drop(frame);
}

/// Computes a character's pose: layers, overrides, feet, IK, springs and the palette. If that fails, the frame is empty.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_evaluate(
    character: Option<&mut SinewCharacter>,
    frame: Option<&mut SinewFrame>,
) -> SinewStatus {
    guard(|| {
        need!(frame).evaluate(need!(character), |character, buffers| {
            let SinewCharacter { player, ground, plan, .. } = &mut **character;
            match plan.as_deref().filter(|plan| plan.is_used()) {
                Some(plan) => plan.evaluate_on(player, buffers, *ground),
                None => player.evaluate_on(buffers, |from| ground.below(from)),
            }
        })
    })
}

/// Computes a pose and changes nothing of the character, so its springs, feet and stages go by what they last
/// sensed. Unless `adjust` is null, it changes the pose after the overrides and before the stages; a character
/// with a plan takes a stage for that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_evaluate_with(
    character: Option<&SinewCharacter>,
    frame: Option<&mut SinewFrame>,
    adjust: SinewAdjust,
    user: *mut c_void,
) -> SinewStatus {
    guard(|| {
        need!(frame).evaluate(need!(character), |character, buffers| {
            let player = &character.player;
            match (character.plan(), adjust) {
                (None, None) => Ok(player.evaluate(buffers)),
                (None, Some(adjust)) => {
                    player.evaluate_with(buffers, |body| from_callback(adjust(user, body)))
                }
                (Some(plan), None) => plan.evaluate(player, buffers),
                (Some(_), Some(_)) => {
                    Err(Error::Invalid("a plan takes no callback; add a stage".into()))
                }
            }
        })
    })
}

/// Lends the palette.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_palette(
    frame: Option<&SinewFrame>,
    out: Option<&mut MaybeUninit<SinewPalette>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(frame).get()?.palette()))
}

/// Lends a weight for each of the asset's morphs.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_morph_weights(
    frame: Option<&SinewFrame>,
    out: Option<&mut MaybeUninit<SinewFloats>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(frame).get()?.morph_weights()))
}

/// Whether to draw one of the asset's meshes in this pose.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_is_visible(
    frame: Option<&SinewFrame>,
    mesh: u32,
    out: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    guard(|| give(need!(out), *pick("mesh", need!(frame).get()?.visibility(), mesh)?))
}

/// A joint in model space.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_joint(
    frame: Option<&SinewFrame>,
    joint: u32,
    out: Option<&mut MaybeUninit<SinewMatrix>>,
) -> SinewStatus {
    guard(|| {
        let (frame, joint) = need!(frame).joint(joint)?;
        give(need!(out), frame.joint(joint))
    })
}

/// A joint in parent space.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_joint_in_parent(
    frame: Option<&SinewFrame>,
    joint: u32,
    out: Option<&mut MaybeUninit<SinewTransform>>,
) -> SinewStatus {
    guard(|| {
        let (frame, joint) = need!(frame).joint(joint)?;
        give(need!(out), frame.joint_in_parent(joint))
    })
}

/// A joint in parent space as the clips left it, before overrides, stages and IK.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_animated(
    frame: Option<&SinewFrame>,
    joint: u32,
    out: Option<&mut MaybeUninit<SinewTransform>>,
) -> SinewStatus {
    guard(|| {
        let (frame, joint) = need!(frame).joint(joint)?;
        give(need!(out), frame.animated(joint))
    })
}

/// The same in model space.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_animated_in_model(
    frame: Option<&SinewFrame>,
    joint: u32,
    out: Option<&mut MaybeUninit<SinewMatrix>>,
) -> SinewStatus {
    guard(|| {
        let (frame, joint) = need!(frame).joint(joint)?;
        give(need!(out), frame.animated_in_model(joint))
    })
}

/// Where an attachment is in model space, if it is at `offset` in a joint's own space.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_socket(
    frame: Option<&SinewFrame>,
    joint: u32,
    offset: Option<&SinewTransform>,
    out: Option<&mut MaybeUninit<SinewMatrix>>,
) -> SinewStatus {
    guard(|| {
        let (frame, joint) = need!(frame).joint(joint)?;
        give(need!(out), frame.joint(joint) * Mat3x4::from(sinew::Transform::from(*need!(offset))))
    })
}

/// How one of the character's solvers fared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_outcome(
    frame: Option<&SinewFrame>,
    solver: u32,
    out: Option<&mut MaybeUninit<SinewOutcome>>,
) -> SinewStatus {
    guard(|| {
        let frame = need!(frame);
        let outcome = frame.get()?.outcome(*pick("solver", &frame.solvers, solver)?);
        give(need!(out), outcome)
    })
}
