//! Ragdolls, with the game's own physics.

use std::mem::MaybeUninit;

use sinew::Transform;
use sinew::adjust::{Ragdoll, StageId};

use crate::arguments::*;
use crate::character::SinewCharacter;
use crate::clip::SinewClip;
use crate::plain::*;
use crate::status::*;

/// One of a ragdoll's capsules, as the last pose has it before the ragdoll has its say.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewBody {
    /// The index of its joint.
    pub joint: u32,
    /// The body that it hangs on, or `SINEW_NONE`.
    pub parent: u32,
    /// The centres of its ends, in its own space.
    pub ends: [SinewVec3; 2],
    /// In metres.
    pub radius: f32,
    /// In kilograms.
    pub mass: f32,
    /// Of its origin, in the world.
    pub translation: SinewVec3,
    /// In the world.
    pub rotation: SinewQuat,
    /// Of that origin.
    pub velocity: SinewVec3,
    /// About the world's axes, in radians a second.
    pub angular_velocity: SinewVec3,
    /// The frame of what joins it to its parent, in the parent's space.
    pub in_parent: SinewTransform,
    /// The same in its own.
    pub in_body: SinewTransform,
    /// The least and the greatest angle about each of that frame's axes, widened to hold the pose.
    pub limits: [[f32; 2]; 3],
}

impl SinewCharacter {
    fn ragdoll_id(&self) -> Result<StageId<Ragdoll>> {
        self.ragdoll.ok_or_else(|| invalid("the character has no ragdoll; add one first"))
    }
}

/// Gives the character its asset's ragdoll, and tells the number of bodies. Keep its place up to date.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_add_ragdoll(
    character: Option<&mut SinewCharacter>,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let out = need!(out);
        let ragdoll = Ragdoll::new(character.asset())?;
        character.change_stages(|stages| stages.ragdoll = Some(ragdoll))?;
        give_index(out, character.asset().rig().bodies.len())
    })
}

/// Tells of a body, once a pose has been computed. Parents come first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_body(
    character: Option<&SinewCharacter>,
    body: u32,
    out: *mut SinewBody,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let ragdoll = character.player.stage(character.ragdoll_id()?)?;
        let shape = pick("body", ragdoll.bodies(), body)?;
        let target = ragdoll.target(body as usize)?;
        let link = ragdoll.link(body as usize)?;
        let [in_parent, in_body] = link
            .map_or([Transform::IDENTITY; 2], |link| [link.in_parent, link.in_body])
            .map(Into::into);
        let info = SinewBody {
            joint: shape.joint.index() as u32,
            parent: shape.parent.map_or(SINEW_NONE, u32::from),
            ends: shape.ends.map(Into::into),
            radius: shape.radius,
            mass: shape.mass,
            translation: target.translation.into(),
            rotation: target.rotation.into(),
            velocity: target.velocity.into(),
            angular_velocity: target.angular_velocity.into(),
            in_parent,
            in_body,
            limits: link.map_or(shape.limits, |link| link.limits),
        };
        fill(out, size, info)
    })
}

/// Says where the physics has a body, in the world, and how much of that shows, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_body(
    character: Option<&mut SinewCharacter>,
    body: u32,
    translation: Option<&SinewVec3>,
    rotation: Option<&SinewQuat>,
    weight: f32,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let ragdoll = character.player.stage_mut(character.ragdoll_id()?)?;
        Ok(ragdoll.set_body(
            body as usize,
            (*need!(translation)).into(),
            (*need!(rotation)).into(),
            weight,
        )?)
    })
}

/// Fades from the bodies back to the animation.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_release_ragdoll(
    character: Option<&mut SinewCharacter>,
    seconds: f32,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        Ok(character.player.stage_mut(character.ragdoll_id()?)?.release(seconds)?)
    })
}

/// Plays the one of `clips` that starts most like the fallen bodies, gives its index, and moves `place` to lie as they do.
/// The bodies fade out over `seconds`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_get_up(
    character: Option<&mut SinewCharacter>,
    clips: *const *const SinewClip,
    count: usize,
    place: Option<&mut SinewTransform>,
    seconds: f32,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let (place, out) = (need!(place), need!(out));
        let clip =
            |clip: &*const SinewClip| Ok(clip.as_ref().ok_or_else(|| null("a clip"))?.0.clone());
        let clips = list("clips", clips, count)?.iter().map(clip).collect::<Result<Vec<_>>>()?;
        let mut moved = Transform::from(*place);
        let index =
            character.player.get_up(character.ragdoll_id()?, &clips, &mut moved, seconds)?;
        *place = moved.into();
        give_index(out, index)
    })
}
