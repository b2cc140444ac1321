//! Feet on uneven ground.

use std::ffi::c_void;

use sinew::ik::{Body, Feet, Footing, Ground, TwoBone};
use sinew::math::Mat3x4;

use crate::arguments::*;
use crate::character::SinewCharacter;
use crate::plain::*;
use crate::skeleton::joint_of;
use crate::status::*;

/// Casts a ray down from a point in the world. If it meets the ground, it writes where and the normal there,
/// and returns true. It runs on the thread that computes the pose, and must not use the character, its frame
/// or its crowd, nor throw.
pub type SinewGroundQuery = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        from: *const SinewVec3,
        point: *mut SinewVec3,
        normal: *mut SinewVec3,
    ) -> bool,
>;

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

/// Feet, with all that placing them needs.
#[derive(Clone)]
pub(crate) struct Walker {
    feet: Feet,
    ground: SinewGroundQuery,
    user: *mut c_void,
    to_world: Mat3x4,
}

impl Walker {
    pub fn reset(&mut self) {
        self.feet.reset();
    }

    pub fn place(&mut self, body: &mut Body<'_>) -> sinew::Result<()> {
        self.feet.place(body, self.to_world, body.elapsed(), |from| {
            let (mut point, mut normal) = (SinewVec3::default(), sinew::glam::Vec3::Y.into());
            // SAFETY: the game gave the function and its `user` together, and the points are ours.
            let hit =
                unsafe { self.ground?(self.user, &from.into(), &raw mut point, &raw mut normal) };
            hit.then(|| Ground::new(point.into(), normal.into()))
        })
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
/// `ground` and `user` are kept, also by clones. Feet need clips at level 0.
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
        let (character, legs, own) =
            (need!(character), list("legs", legs, leg_count)?, options(footing)?);
        if legs.is_empty() {
            character.walker = None;
            return Ok(());
        }
        let (skeleton, joint) =
            (character.asset().skeleton(), |index| joint_of(character.asset(), index));
        let legs = legs.iter().map(|leg| {
            Ok(TwoBone::new(skeleton, joint(leg.hip)?, joint(leg.knee)?, joint(leg.ankle)?)?)
        });
        let mut footing = Footing::default();
        (footing.step, footing.contact, footing.hold, footing.tilt, footing.fade) =
            (own.step, own.contact, own.hold, own.tilt, own.fade);
        let feet = Feet::new(skeleton, joint(pelvis)?, legs.collect::<Result<Vec<_>>>()?)?
            .with_footing(footing)?;
        character.walker = Some(Box::new(Walker {
            feet,
            ground: Some(need!(ground)),
            user,
            to_world: Mat3x4::IDENTITY,
        }));
        Ok(())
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
        let walker = need!(character)
            .walker
            .as_mut()
            .ok_or_else(|| invalid("the character has no feet to place"))?;
        let to_world = Mat3x4::from(*need!(to_world));
        to_world.inverse().ok_or_else(|| invalid("`to_world` is not finite, or flattens space"))?;
        walker.to_world = to_world;
        walker.feet.set_airborne(airborne);
        Ok(())
    })
}
