//! Telling a player what to play.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::curve::Ease;
use sinew::player::{Layer, LayerMut};
use sinew::pose::{Mask, Pose};
use sinew::{Asset, Play, Player};

use crate::animation::{SINEW_REPEAT_LOOP, ease};
use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::character::{SinewCharacter, layer_of};
use crate::clip::SinewClip;
use crate::mask::SinewMask;
use crate::plain::SINEW_NONE;
use crate::pose::SinewPose;
use crate::skeleton::joint_of;
use crate::status::*;

/// How to play a clip.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewPlay {
    /// Set by `sinew_play_defaults`.
    pub size: u32,
    /// `SINEW_REPEAT_*`; a loop by default.
    pub repeat: u32,
    /// Seconds of cross-fade; 0 is a cut. Negative, as by default, takes the clips' own times.
    pub fade: f32,
    /// The fade's pace, as the four numbers of CSS's cubic-bezier; linear by default.
    pub ease: [f32; 4],
    /// 1 by default. A negative one plays backwards.
    pub speed: f32,
    /// Seconds into the clip. Negative, as by default, is its start, or its end if it runs backwards.
    pub start: f32,
    /// Unless it is 0, a level-2 clip computes the poses between its frames.
    pub interpolate: u32,
    /// Unless it is 0, the fade is inertial: only the new clip is sampled, and the old pose keeps its momentum.
    /// It needs a `fade` that is not negative.
    pub inertial: u32,
    /// Unless it is 0, left and right are swapped.
    pub mirror: u32,
}

impl Options for SinewPlay {}

impl Default for SinewPlay {
    fn default() -> Self {
        Self {
            size: 0,
            repeat: SINEW_REPEAT_LOOP,
            fade: -1.0,
            ease: Ease::LINEAR.points(),
            speed: 1.0,
            start: -1.0,
            interpolate: 0,
            inertial: 0,
            mirror: 0,
        }
    }
}

pub(crate) unsafe fn play(how: *const SinewPlay) -> Result<Play> {
    let asked = options(how)?;
    let ways = [Play::once(), Play::looping(), Play::ping_pong()];
    let how = pick("way to repeat", ways, asked.repeat)?.speed(asked.speed).ease(ease(asked.ease)?);
    let how = match asked.inertial {
        0 if asked.fade < 0.0 => how,
        0 => how.fade(asked.fade),
        _ => how.inertial(asked.fade),
    };
    let how = if asked.start < 0.0 { how } else { how.start_at(asked.start) };
    let how = if asked.mirror == 0 { how } else { how.mirrored() };
    Ok(if asked.interpolate == 0 { how } else { how.interpolated() })
}

/// A layer replaces what is below it.
pub const SINEW_LAYER_OVERRIDE: u32 = 0;
/// It adds how its clips differ from a reference pose.
pub const SINEW_LAYER_ADDITIVE: u32 = 1;
/// It replaces rotations in model space, so an attack points where it was animated to.
pub const SINEW_LAYER_MODEL_SPACE: u32 = 2;

/// How a layer goes over those below. Its mask is the first of the four kinds that is given; by default it
/// has none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewLayer {
    /// Set by `sinew_layer_defaults`.
    pub size: u32,
    /// `SINEW_LAYER_*`; an override by default.
    pub mode: u32,
    /// From 0 to 1; 1 by default.
    pub weight: f32,
    /// A mask of this joint and all below it, or `SINEW_NONE`.
    pub mask_top: u32,
    /// A mask that is stored in the asset, or null.
    pub mask_name: *const c_char,
    /// A mask with a weight for each joint, or null.
    pub mask_weights: *const f32,
    /// The length of `mask_weights`.
    pub mask_weight_count: usize,
    /// For an additive layer, the clip that has the reference pose; null for the rest pose.
    pub reference: *const SinewClip,
    /// The time of that pose.
    pub reference_seconds: f64,
    /// A mask of the game's own, or null.
    pub mask: *const SinewMask,
    /// For an additive layer, a reference pose in place of the clip's, or null.
    pub reference_pose: *const SinewPose,
}

impl Options for SinewLayer {}

impl Default for SinewLayer {
    fn default() -> Self {
        Self {
            size: 0,
            mode: SINEW_LAYER_OVERRIDE,
            weight: 1.0,
            mask_top: SINEW_NONE,
            mask_name: std::ptr::null(),
            mask_weights: std::ptr::null(),
            mask_weight_count: 0,
            reference: std::ptr::null(),
            reference_seconds: 0.0,
            mask: std::ptr::null(),
            reference_pose: std::ptr::null(),
        }
    }
}

impl SinewLayer {
    unsafe fn mask(&self, asset: &Asset) -> Result<Option<Mask>> {
        let none = Mask::none(asset.skeleton());
        let joints = asset.skeleton().joints();
        Ok(Some(if self.mask_top != SINEW_NONE {
            none.with_subtree(joint_of(asset, self.mask_top)?, 1.0)?
        } else if !self.mask_name.is_null() {
            asset.mask(text("mask_name", self.mask_name)?)?
        } else if !self.mask_weights.is_null() {
            let weights = list("mask_weights", self.mask_weights, self.mask_weight_count)?;
            if weights.len() < joints.len() {
                let message =
                    format!("the mask has {} weights for {} joints", weights.len(), joints.len());
                return Err(Failure(SINEW_ERROR_SHORT_BUFFER, message));
            }
            joints
                .zip(weights)
                .try_fold(none, |mask, (joint, &weight)| mask.with_joint(joint, weight))?
        } else {
            return Ok(self.mask.as_ref().map(|own| own.mask.clone()));
        }))
    }

    pub(crate) unsafe fn build(&self, name: &str, asset: &Asset) -> Result<Layer> {
        let layer =
            self.mask(asset)?.into_iter().fold(Layer::new(name).weight(self.weight), Layer::mask);
        Ok(match pick("layer mode", 0..3, self.mode)? {
            SINEW_LAYER_ADDITIVE if !self.reference_pose.is_null() => {
                layer.additive((*self.reference_pose).0.clone())
            }
            SINEW_LAYER_ADDITIVE => {
                let mut pose = Pose::new(asset.skeleton());
                self.reference
                    .as_ref()
                    .map_or(Ok(()), |clip| clip.0.sample(self.reference_seconds, &mut pose))?;
                layer.additive(pose)
            }
            SINEW_LAYER_MODEL_SPACE => layer.model_space(),
            _ => layer,
        })
    }
}

pub(crate) fn layer_mut(player: Option<&mut SinewCharacter>, layer: u32) -> Result<LayerMut<'_>> {
    let player = &mut need!(player).player;
    Ok(player.layer_mut(layer_of(player, layer)?))
}

/// Starts options that loop a clip from its start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_play_defaults(out: *mut SinewPlay, size: usize) -> SinewStatus {
    guard(|| defaults(out, size))
}

/// Starts options for a layer that overrides every joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_layer_defaults(out: *mut SinewLayer, size: usize) -> SinewStatus {
    guard(|| defaults(out, size))
}

/// Makes a player with one layer, showing the rest pose.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_player_create(
    asset: Option<&SinewAsset>,
    out: Option<&mut MaybeUninit<Box<SinewCharacter>>>,
) -> SinewStatus {
    guard(|| give(need!(out), SinewCharacter::new(Player::new(&need!(asset).asset))))
}

/// Adds a layer on top of the others, and gives its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_player_add_layer(
    player: Option<&mut SinewCharacter>,
    name: *const c_char,
    layer: *const SinewLayer,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        let player = &mut need!(player).player;
        let out = need!(out);
        let layer = options(layer)?.build(text("name", name)?, player.asset())?;
        give_index(out, player.add_layer(layer)?.index())
    })
}

/// Fades a layer to a clip from its start, and clears its queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_player_play(
    player: Option<&mut SinewCharacter>,
    layer: u32,
    clip: Option<&SinewClip>,
    how: *const SinewPlay,
) -> SinewStatus {
    guard(|| Ok(layer_mut(player, layer)?.play(&need!(clip).0, play(how)?)?))
}

/// The same, unless the clip is playing already. It can be called every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_player_change(
    player: Option<&mut SinewCharacter>,
    layer: u32,
    clip: Option<&SinewClip>,
    how: *const SinewPlay,
) -> SinewStatus {
    guard(|| Ok(layer_mut(player, layer)?.change(&need!(clip).0, play(how)?)?))
}

/// Plays a clip when the one before it next ends or loops.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_player_queue(
    player: Option<&mut SinewCharacter>,
    layer: u32,
    clip: Option<&SinewClip>,
    how: *const SinewPlay,
) -> SinewStatus {
    guard(|| Ok(layer_mut(player, layer)?.queue(&need!(clip).0, play(how)?)?))
}

/// Fades a layer to nothing.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_player_stop(
    player: Option<&mut SinewCharacter>,
    layer: u32,
    seconds: f32,
) -> SinewStatus {
    guard(|| Ok(layer_mut(player, layer)?.stop(seconds)?))
}

/// Cuts to a time in a layer's clip, with no events or root motion on the way.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_player_seek(
    player: Option<&mut SinewCharacter>,
    layer: u32,
    seconds: f64,
) -> SinewStatus {
    guard(|| Ok(layer_mut(player, layer)?.seek(seconds)?))
}

/// Changes the speed of a layer's clip.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_player_set_clip_speed(
    player: Option<&mut SinewCharacter>,
    layer: u32,
    speed: f32,
) -> SinewStatus {
    guard(|| Ok(layer_mut(player, layer)?.set_clip_speed(speed)?))
}
