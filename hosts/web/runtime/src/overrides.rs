//! Bone control.

use sinew::glam::{Quat, Vec3};

use crate::character::Character;
use crate::memory::Rotation;
use crate::names::Name;
use crate::status::{Status, answer};

fn quat(rotation: Option<&Rotation>) -> Option<Quat> {
    rotation.copied().map(Quat::from_array)
}

#[unsafe(no_mangle)]
extern "C" fn override_translation(
    character: &mut Character,
    joint: Name,
    value: Option<&Vec3>,
) -> Status {
    answer(|| {
        character.player.override_translation(joint.joint(character.asset())?, value.copied())
    })
}

#[unsafe(no_mangle)]
extern "C" fn override_rotation(
    character: &mut Character,
    joint: Name,
    value: Option<&Rotation>,
) -> Status {
    answer(|| character.player.override_rotation(joint.joint(character.asset())?, quat(value)))
}

#[unsafe(no_mangle)]
extern "C" fn override_scale(
    character: &mut Character,
    joint: Name,
    value: Option<&Vec3>,
) -> Status {
    answer(|| character.player.override_scale(joint.joint(character.asset())?, value.copied()))
}

#[unsafe(no_mangle)]
extern "C" fn add_rotation(
    character: &mut Character,
    joint: Name,
    value: Option<&Rotation>,
) -> Status {
    answer(|| character.player.add_rotation(joint.joint(character.asset())?, quat(value)))
}

#[unsafe(no_mangle)]
extern "C" fn clear_overrides(character: &mut Character) {
    character.player.clear_overrides();
}
