//! Handing a pose to the game's physics, and taking it back. JavaScript calls these only after `ragdoll_add`.

use sinew::adjust::{Ragdoll, StageId};
use sinew::glam::{Quat, Vec3};
use sinew::{Result, Transform};

use crate::character::Character;
use crate::memory::{Matrix, Rotation, from_matrix, to_matrix};
use crate::names::NameList;
use crate::reply::{list, object};
use crate::status::{Status, answer};

fn id(character: &Character) -> StageId<Ragdoll> {
    character.ragdoll.expect("it has a ragdoll")
}

fn rotation(rotation: Quat) {
    object! { x: rotation.x, y: rotation.y, z: rotation.z, w: rotation.w }
}

fn placement(transform: Transform) {
    object! { position: transform.translation, rotation: rotation(transform.rotation) }
}

#[unsafe(no_mangle)]
extern "C" fn ragdoll_add(character: &mut Character) -> Status {
    answer(|| {
        character.ragdoll = Some(character.player.add_stage(Ragdoll::new(character.asset())?)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn ragdoll_bodies(character: &Character) -> Status {
    answer(|| {
        let ragdoll = character.player.stage(id(character))?;
        let state = |index| Ok((ragdoll.target(index)?, ragdoll.link(index)?));
        let states = (0..ragdoll.bodies().len()).map(state).collect::<Result<Vec<_>>>()?;
        list(ragdoll.bodies().iter().zip(states).map(|(body, (target, link))| {
            object! {
                joint: character.asset().skeleton().name(body.joint),
                ends: list(body.ends),
                radius: body.radius,
                mass: body.mass,
                position: target.translation,
                rotation: rotation(target.rotation),
                velocity: target.velocity,
                angularVelocity: target.angular_velocity,
                link: link.map(|link| object! {
                    parent: link.parent,
                    inParent: placement(link.in_parent),
                    inBody: placement(link.in_body),
                    limits: list(link.limits.into_iter().map(list)),
                }),
            }
        }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn ragdoll_set_body(
    character: &mut Character,
    body: usize,
    position: &Vec3,
    rotation: &Rotation,
    weight: f32,
) -> Status {
    let rotation = Quat::from_array(*rotation);
    answer(|| {
        character.player.stage_mut(id(character))?.set_body(body, *position, rotation, weight)
    })
}

#[unsafe(no_mangle)]
extern "C" fn ragdoll_release(character: &mut Character, seconds: f32) -> Status {
    answer(|| character.player.stage_mut(id(character))?.release(seconds))
}

/// Moves `place`, and answers with the index of the clip that it plays.
#[unsafe(no_mangle)]
extern "C" fn ragdoll_get_up(
    character: &mut Character,
    clips: &NameList,
    place: &mut Matrix,
    seconds: f32,
) -> Status {
    answer(|| {
        let clips = clips.iter().flatten().map(|name| character.asset().clip(&name.text()));
        let clips = clips.collect::<Result<Vec<_>>>()?;
        let mut transform = Transform::from_matrix(from_matrix(place));
        let chosen = character.player.get_up(id(character), &clips, &mut transform, seconds)?;
        *place = to_matrix(transform.to_matrix());
        Ok(chosen)
    })
}
