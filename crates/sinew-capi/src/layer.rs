//! Reading and fading a character's layers.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::player::LayerState;

use crate::arguments::*;
use crate::character::{SinewCharacter, layer_of};
use crate::plain::*;
use crate::status::*;

/// What a layer is doing.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewLayerInfo {
    /// The layer's name.
    pub name: SinewText,
    /// The name of the clip last asked for; empty without one.
    pub clip: SinewText,
    /// Where that clip is.
    pub seconds: f32,
    /// The layer's own weight.
    pub weight: f32,
    /// Whether there is no clip, or it has played to its end.
    pub is_finished: bool,
    /// Whether a cross-fade or an inertial transition is running.
    pub is_fading: bool,
    /// Zero. It keeps later fields out of the padding.
    pub reserved: [u8; 6],
    /// Exactly where the clip is.
    pub ticks: i64,
    /// The weight of what showed before an inertial transition, from 1 down to 0.
    pub inertia: f32,
    /// The number of clips that show.
    pub mix_count: u32,
    /// The number of clips that wait their turn.
    pub queue_count: usize,
}

/// One of the clips that show on a layer.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewMix {
    /// The clip's name.
    pub clip: SinewText,
    /// Where it is.
    pub seconds: f32,
    /// Its weight within the layer.
    pub weight: f32,
}

fn state_of(character: Option<&SinewCharacter>, layer: u32) -> Result<&LayerState> {
    let player = &need!(character).player;
    Ok(player.layer(layer_of(player, layer)?))
}

/// The number of layers. Layer 0 is at the bottom.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_layer_count(
    character: Option<&SinewCharacter>,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| give_index(need!(out), need!(character).player.layer_ids().len()))
}

/// The index of the layer of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_find_layer(
    character: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| give_index(need!(out), need!(character).player.layer_id(text("name", name)?)?.index()))
}

/// Tells what a layer is doing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_layer(
    character: Option<&SinewCharacter>,
    layer: u32,
    out: *mut SinewLayerInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let state = state_of(character, layer)?;
        let info = SinewLayerInfo {
            name: state.name().into(),
            clip: state.clip().map_or("", |clip| clip.name()).into(),
            seconds: state.time(),
            weight: state.weight(),
            is_finished: state.is_finished(),
            is_fading: state.is_fading(),
            reserved: [0; 6],
            ticks: state.exact_time().ticks(),
            inertia: state.inertia(),
            mix_count: state.mix().count() as u32,
            queue_count: state.queued().len(),
        };
        fill(out, size, info)
    })
}

/// Moves a layer to a weight from 0 to 1 over `seconds`, which may be 0.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_fade_layer(
    character: Option<&mut SinewCharacter>,
    layer: u32,
    weight: f32,
    seconds: f32,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let layer = layer_of(&character.player, layer)?;
        Ok(character.player.layer_mut(layer).fade_weight(weight, seconds)?)
    })
}

/// One of the clips that show on a layer, as in a fade or a blend space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_mix(
    character: Option<&SinewCharacter>,
    layer: u32,
    index: u32,
    out: *mut SinewMix,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let state = state_of(character, layer)?;
        let (clip, seconds, weight) = pick_counted("clip in the mix", || state.mix(), index)?;
        fill(out, size, SinewMix { clip: clip.name().into(), seconds, weight })
    })
}

/// The name of one of the clips in a layer's queue.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_queued(
    character: Option<&SinewCharacter>,
    layer: u32,
    index: u32,
    out: Option<&mut MaybeUninit<SinewText>>,
) -> SinewStatus {
    guard(|| {
        give(need!(out), pick("queued clip", state_of(character, layer)?.queued(), index)?.name())
    })
}
