//! Feet, steering and warps.

use sinew::Result;
use sinew::adjust::StrideWarp;
use sinew::glam::Vec3;
use sinew::ik::{Feet, Footing};
use sinew::matching::{Steering, Tags};

use crate::character::Character;
use crate::memory::{Matrix, Maybe, from_matrix};
use crate::names::{Name, NameList};
use crate::status::{Status, answer, invalid};

#[unsafe(no_mangle)]
extern "C" fn feet_add(character: &mut Character, step: Maybe, hold: Maybe, tilt: Maybe) -> Status {
    let mut footing = Footing::default();
    footing.step = *step.unwrap_or(&footing.step);
    footing.hold = *hold.unwrap_or(&footing.hold);
    footing.tilt = *tilt.unwrap_or(&footing.tilt);
    answer(|| {
        let feet = Feet::humanoid(character.asset().skeleton())?.with_footing(footing)?;
        character.feet = Some(character.player.add_stage(feet)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn feet_set_airborne(character: &mut Character, is_airborne: bool) -> Status {
    answer(|| {
        let feet =
            character.feet.ok_or_else(|| invalid("it has no feet; make it with { feet: true }"))?;
        character.player.stage_mut(feet)?.set_airborne(is_airborne);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn stride_add(character: &mut Character) -> Status {
    answer(|| {
        let warp = StrideWarp::humanoid(character.asset().skeleton())?;
        character.stride = Some(character.player.add_stage(warp)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn stride_set_velocity(character: &mut Character, velocity: Option<&Vec3>) -> Status {
    let missing = || invalid("it has no stride warp; make it with { strideWarp: true }");
    answer(|| {
        character
            .player
            .stage_mut(character.stride.ok_or_else(missing)?)?
            .set_velocity(velocity.copied())
    })
}

#[unsafe(no_mangle)]
extern "C" fn stride_pace(asset: &sinew::Asset, clip: Name, speed: f32, out: &mut f32) -> Status {
    answer(|| asset.clip(&clip.text()).map(|clip| *out = StrideWarp::pace(&clip, speed)))
}

fn find_tags(character: &Character, names: &NameList) -> Result<Tags> {
    let texts = names.map(|name| name.map(Name::text));
    character.asset().tags(texts.iter().flatten().map(|text| &**text))
}

/// `capsule` has the position and the velocity of one that leads.
#[unsafe(no_mangle)]
extern "C" fn character_steer(
    character: &mut Character,
    place: &Matrix,
    velocity: &Vec3,
    facing: Option<&Vec3>,
    tags: Option<&NameList>,
    capsule: Option<&Vec3>,
    capsule_velocity: Option<&Vec3>,
) -> Status {
    answer(|| {
        let mut steering =
            facing.into_iter().copied().fold(Steering::velocity(*velocity), Steering::facing);
        if let Some(tags) = tags {
            steering = steering.tags(find_tags(character, tags)?);
        }
        if let Some((&position, &velocity)) = capsule.zip(capsule_velocity) {
            steering = steering.following(position, velocity);
        }
        character.player.steer(from_matrix(place), steering)
    })
}

/// Gives the three points of the wanted path and of the chosen one, and answers whether it matches.
#[unsafe(no_mangle)]
extern "C" fn character_paths(character: &Character, out: &mut [[Vec3; 3]; 2]) -> Status {
    let Some(matching) = character.player.matching() else { return 0 };
    *out = [matching.query.path, matching.chosen].map(|path| path.map(|point| point.position));
    1
}

#[unsafe(no_mangle)]
extern "C" fn character_warp_to(
    character: &mut Character,
    range: Name,
    place: &Matrix,
    position: &Vec3,
    facing: Option<&Vec3>,
) -> Status {
    answer(|| {
        character.player.warp_to(&range.text(), from_matrix(place), *position, facing.copied())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_clear_warps(character: &mut Character) {
    character.player.clear_warps();
}

#[unsafe(no_mangle)]
extern "C" fn character_is_warping(character: &Character) -> Status {
    character.player.is_warping().into()
}
