//! Bone control.

use sinew::glam::{Quat, Vec3};

use crate::arguments::*;
use crate::character::SinewCharacter;
use crate::plain::*;
use crate::skeleton::joint_of;
use crate::status::*;

/// Replaces a joint's translation in parent space, until null clears it. Overrides need clips at level 0.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_override_translation(
    character: Option<&mut SinewCharacter>,
    joint: u32,
    translation: Option<&SinewVec3>,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let joint = joint_of(character.asset(), joint)?;
        let value = translation.copied().map(Vec3::from);
        Ok(character.player.override_translation(joint, value)?)
    })
}

/// The same for its rotation.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_override_rotation(
    character: Option<&mut SinewCharacter>,
    joint: u32,
    rotation: Option<&SinewQuat>,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let joint = joint_of(character.asset(), joint)?;
        let value = rotation.copied().map(Quat::from);
        Ok(character.player.override_rotation(joint, value)?)
    })
}

/// The same for its scale.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_override_scale(
    character: Option<&mut SinewCharacter>,
    joint: u32,
    scale: Option<&SinewVec3>,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let joint = joint_of(character.asset(), joint)?;
        let value = scale.copied().map(Vec3::from);
        Ok(character.player.override_scale(joint, value)?)
    })
}

/// Turns a joint further about its parent's axes, in place of the turn added before. Null clears it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_add_rotation(
    character: Option<&mut SinewCharacter>,
    joint: u32,
    turn: Option<&SinewQuat>,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let joint = joint_of(character.asset(), joint)?;
        let value = turn.copied().map(Quat::from);
        Ok(character.player.add_rotation(joint, value)?)
    })
}

/// Gives one joint back to its clips.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_clear_override(
    character: Option<&mut SinewCharacter>,
    joint: u32,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        character.player.clear_override(joint_of(character.asset(), joint)?);
        Ok(())
    })
}

/// Gives all joints back to their clips.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_clear_overrides(
    character: Option<&mut SinewCharacter>,
) -> SinewStatus {
    guard(|| {
        need!(character).player.clear_overrides();
        Ok(())
    })
}
