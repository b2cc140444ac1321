//! Feet on uneven ground.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use sinew::Asset;
use sinew::adjust::StageId;
use sinew::ik::{Body as SinewIkBody, Feet, Footing, TwoBone};
use sinew::math::Mat3x4;

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::character::SinewCharacter;
use crate::ground::{GroundSource, SinewGroundQuery};
use crate::plain::*;
use crate::skeleton::joint_of;
use crate::status::*;

/// The joints of one leg.
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewLeg {
    pub hip: u32,
    pub knee: u32,
    pub ankle: u32,
}

/// How feet behave. Lengths are shares of the leg's length.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewFooting {
    /// Set by `sinew_footing_defaults`.
    pub size: u32,
    /// Ground farther above or below than this is a wall or a ledge.
    pub step: f32,
    /// A foot within this of its height at rest is down.
    pub contact: f32,
    /// How far a planted foot is held, before it is dragged along.
    pub hold: f32,
    /// The most that a sole tilts, in radians.
    pub tilt: f32,
    /// Seconds to fade in or out.
    pub fade: f32,
}

impl Options for SinewFooting {}

impl Default for SinewFooting {
    fn default() -> Self {
        let Footing { step, contact, hold, tilt, fade, .. } = Footing::default();
        Self { size: 0, step, contact, hold, tilt, fade }
    }
}

/// Feet that belong to no character, for poses of the game's own. They are in no snapshot.
pub struct SinewFeet(Feet);

/// With no legs, they are a humanoid's.
unsafe fn build(
    asset: &Asset,
    pelvis: u32,
    legs: &[SinewLeg],
    footing: *const SinewFooting,
) -> Result<Feet> {
    let skeleton = asset.skeleton();
    let joint = |index| joint_of(asset, index);
    let limb = |leg: &SinewLeg| {
        Ok(TwoBone::new(skeleton, joint(leg.hip)?, joint(leg.knee)?, joint(leg.ankle)?)?)
    };
    let feet = if legs.is_empty() {
        Feet::humanoid(skeleton)?
    } else {
        Feet::new(skeleton, joint(pelvis)?, legs.iter().map(limb).collect::<Result<Vec<_>>>()?)?
    };
    let asked = options(footing)?;
    let mut footing = Footing::default();
    footing.step = asked.step;
    footing.contact = asked.contact;
    footing.hold = asked.hold;
    footing.tilt = asked.tilt;
    footing.fade = asked.fade;
    Ok(feet.with_footing(footing)?)
}

impl SinewCharacter {
    fn set_feet(&mut self, feet: Feet, ground: SinewGroundQuery, user: *mut c_void) -> Result {
        let query = Some(need!(ground));
        self.change_stages(|stages| stages.feet = Some(feet))?;
        self.ground = GroundSource { query, user };
        Ok(())
    }

    fn feet_id(&self) -> Result<StageId<Feet>> {
        self.feet.ok_or_else(|| invalid("the character has no feet; set them first"))
    }
}

/// Starts options that suit a character of any size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_footing_defaults(
    out: *mut SinewFooting,
    size: usize,
) -> SinewStatus {
    guard(|| defaults(out, size))
}

/// Has the character's feet put on the ground in each pose, before its solvers run. No legs turn that off,
/// and forget the ground.
/// `ground` and `user` are kept, also by clones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_feet(
    character: Option<&mut SinewCharacter>,
    pelvis: u32,
    legs: *const SinewLeg,
    leg_count: usize,
    footing: *const SinewFooting,
    ground: SinewGroundQuery,
    user: *mut c_void,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let legs = list("legs", legs, leg_count)?;
        if legs.is_empty() {
            character.ground = GroundSource::NONE;
            return character.change_stages(|stages| stages.feet = None);
        }
        character.set_feet(build(character.asset(), pelvis, legs, footing)?, ground, user)
    })
}

/// The same for a humanoid, whose legs are found by their names, and else by their shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_humanoid_feet(
    character: Option<&mut SinewCharacter>,
    footing: *const SinewFooting,
    ground: SinewGroundQuery,
    user: *mut c_void,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        character.set_feet(build(character.asset(), SINEW_NONE, &[], footing)?, ground, user)
    })
}

/// Tells the feet where the character is in the world, and whether it is in the air. Call it every frame.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_place(
    character: Option<&mut SinewCharacter>,
    to_world: Option<&SinewMatrix>,
    airborne: bool,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let feet = character.feet_id()?;
        character.player.set_place(Mat3x4::from(*need!(to_world)))?;
        character.player.stage_mut(feet)?.set_airborne(airborne);
        Ok(())
    })
}

/// Has the feet go straight to the ground in the next pose. A teleport needs no such call.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_reset_feet(
    character: Option<&mut SinewCharacter>,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        character.player.stage_mut(character.feet_id()?)?.reset();
        Ok(())
    })
}

/// Whether a leg's foot is being held in place. A leg that it lacks is not.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_is_planted(
    character: Option<&SinewCharacter>,
    leg: u32,
    out: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        give(need!(out), character.player.stage(character.feet_id()?)?.is_planted(leg as usize))
    })
}

/// Makes feet that belong to no character. With no legs they are a humanoid's, and `pelvis` does not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_feet_create(
    asset: Option<&SinewAsset>,
    pelvis: u32,
    legs: *const SinewLeg,
    leg_count: usize,
    footing: *const SinewFooting,
    out: Option<&mut MaybeUninit<Box<SinewFeet>>>,
) -> SinewStatus {
    guard(|| {
        let legs = list("legs", legs, leg_count)?;
        give(need!(out), SinewFeet(build(&need!(asset).asset, pelvis, legs, footing)?))
    })
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_feet_destroy(feet: Option<Box<SinewFeet>>) {
    drop(feet);
}

/// Puts a pose's feet on the ground, `seconds` after the last call.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_feet_place(
    feet: Option<&mut SinewFeet>,
    body: Option<&mut SinewIkBody<'_>>,
    to_world: Option<&SinewMatrix>,
    airborne: bool,
    seconds: f64,
    ground: SinewGroundQuery,
    user: *mut c_void,
) -> SinewStatus {
    guard(|| {
        let feet = &mut need!(feet).0;
        let (body, to_world) = (need!(body), *need!(to_world));
        let ground = GroundSource { query: Some(need!(ground)), user };
        feet.set_airborne(airborne);
        Ok(feet.place(body, to_world, seconds, |from| ground.below(from))?)
    })
}

/// As `sinew_character_reset_feet`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_feet_reset(feet: Option<&mut SinewFeet>) -> SinewStatus {
    guard(|| {
        need!(feet).0.reset();
        Ok(())
    })
}

/// As `sinew_character_is_planted`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_feet_is_planted(
    feet: Option<&SinewFeet>,
    leg: u32,
    out: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(feet).0.is_planted(leg as usize)))
}

/// Sets the ground that a character's feet and stages ask for; null is none. Setting feet sets it too. `ground`
/// and `user` are kept, also by clones.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_ground(
    character: Option<&mut SinewCharacter>,
    ground: SinewGroundQuery,
    user: *mut c_void,
) -> SinewStatus {
    guard(|| {
        need!(character).ground = GroundSource { query: ground, user };
        Ok(())
    })
}
