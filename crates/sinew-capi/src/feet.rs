//! Feet on uneven ground.

use std::ffi::c_void;

use sinew::ik::{Feet, Footing, TwoBone};
use sinew::math::Mat3x4;

use crate::arguments::*;
use crate::character::SinewCharacter;
use crate::ground::{SinewGroundQuery, Walker};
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

impl SinewCharacter {
    fn set_feet(
        &mut self,
        feet: Feet,
        asked: SinewFooting,
        ground: SinewGroundQuery,
        user: *mut c_void,
    ) -> Result {
        let mut footing = Footing::default();
        footing.step = asked.step;
        footing.contact = asked.contact;
        footing.hold = asked.hold;
        footing.tilt = asked.tilt;
        footing.fade = asked.fade;
        let feet = feet.with_footing(footing)?;
        let ground = Some(need!(ground));
        self.walker = self.change_stages(|stages| stages.feet = Some(feet))?.map(|feet| Walker {
            feet,
            ground,
            user,
        });
        Ok(())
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

/// Has the character's feet put on the ground in each pose, before its solvers run. No legs turn that off.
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
        let footing = options(footing)?;
        if legs.is_empty() {
            return character.change_stages(|stages| stages.feet = None).map(drop);
        }
        let skeleton = character.asset().skeleton();
        let joint = |index| joint_of(character.asset(), index);
        let legs = legs.iter().map(|leg| {
            Ok(TwoBone::new(skeleton, joint(leg.hip)?, joint(leg.knee)?, joint(leg.ankle)?)?)
        });
        let feet = Feet::new(skeleton, joint(pelvis)?, legs.collect::<Result<Vec<_>>>()?)?;
        character.set_feet(feet, footing, ground, user)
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
        let feet = Feet::humanoid(character.asset().skeleton())?;
        character.set_feet(feet, options(footing)?, ground, user)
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
        let SinewCharacter { player, walker, .. } = need!(character);
        let walker = walker.ok_or_else(|| invalid("the character has no feet to place"))?;
        player.set_place(Mat3x4::from(*need!(to_world)))?;
        player.stage_mut(walker.feet)?.set_airborne(airborne);
        Ok(())
    })
}
