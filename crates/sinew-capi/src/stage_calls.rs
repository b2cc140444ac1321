//! Adding a game's own stages to a character, and what they may ask.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use sinew::adjust::World as SinewWorld;

use crate::arguments::*;
use crate::character::SinewCharacter;
use crate::own_stage::{OwnStage, SinewStage};
use crate::plain::*;
use crate::status::*;

/// Starts options for a stage with no callbacks and no state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_stage_defaults(out: *mut SinewStage, size: usize) -> SinewStatus {
    guard(|| defaults(out, size))
}

/// Adds a stage, and gives its index. Stages need clips at level 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_add_stage(
    character: Option<&mut SinewCharacter>,
    stage: *const SinewStage,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        let (character, out) = (need!(character), need!(out));
        let stage = OwnStage::new(&options(stage)?, character.asset())?;
        character.change_stages(|stages| stages.own.push(stage))?;
        give_index(out, character.own_stages.len() - 1)
    })
}

/// Lends what a stage remembers, to read or to change.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_stage_state(
    character: Option<&mut SinewCharacter>,
    stage: u32,
    out: Option<&mut MaybeUninit<*mut c_void>>,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let id = *pick("stage", &character.own_stages, stage)?;
        give(need!(out), character.player.stage_mut(id)?.state.as_mut_ptr().cast::<c_void>())
    })
}

/// Removes all of the game's own stages.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_clear_stages(
    character: Option<&mut SinewCharacter>,
) -> SinewStatus {
    guard(|| need!(character).change_stages(|stages| stages.own.clear()))
}

/// From the character's model space to the world.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_place(
    world: Option<&SinewWorld<'_>>,
    out: Option<&mut MaybeUninit<SinewMatrix>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(world).place()))
}

/// The velocity in model space at which the feet of what the character plays stand still.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_stride_velocity(
    world: Option<&SinewWorld<'_>>,
    out: Option<&mut MaybeUninit<SinewVec3>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(world).stride_velocity()))
}

/// Asks the character's ground query. If a ray down from a point in the world meets the ground, it writes where
/// and the normal there, and gives true.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_ground_below(
    world: Option<&mut SinewWorld<'_>>,
    from: Option<&SinewVec3>,
    point: Option<&mut MaybeUninit<SinewVec3>>,
    normal: Option<&mut MaybeUninit<SinewVec3>>,
    out: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    guard(|| {
        let (point, normal, out) = (need!(point), need!(normal), need!(out));
        let ground = need!(world).ground_below((*need!(from)).into());
        if let Some(ground) = ground {
            point.write(ground.point.into());
            normal.write(ground.normal.into());
        }
        give(out, ground.is_some())
    })
}
