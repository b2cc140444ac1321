//! Motion matching.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::matching::{Steering, Tags, Waypoint};
use sinew::math::Mat3x4;
use sinew::player::Matching;

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::character::SinewCharacter;
use crate::plain::*;
use crate::player::layer_mut;
use crate::status::*;

/// Where a character will be.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SinewWaypoint {
    /// Its place.
    pub position: SinewVec3,
    /// The way that it faces.
    pub facing: SinewVec3,
}

/// Where a matched character should go, in the world.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SinewSteering {
    /// Set by `sinew_steering_defaults`.
    pub size: u32,
    /// Unless it is 0, `path` counts in place of `velocity` and `facing`.
    pub has_path: u32,
    /// From `sinew_asset_tags`. 0 by default, for the takes with none.
    pub tags: u64,
    /// In metres a second.
    pub velocity: SinewVec3,
    /// With no length, as by default, the character turns to where it goes.
    pub facing: SinewVec3,
    /// The game's own prediction, for 1/3, 2/3 and 1 s ahead.
    pub path: [SinewWaypoint; 3],
    /// The place of the game's capsule at the end of the coming update.
    pub capsule: SinewVec3,
    /// Its velocity.
    pub capsule_velocity: SinewVec3,
    /// Unless it is 0, that capsule leads, and root motion keeps the character near it.
    pub follows_capsule: u32,
    /// Zero. It keeps later fields out of the padding.
    pub reserved: u32,
}

impl Options for SinewSteering {}

/// The paths of a matched character, in model space.
#[repr(C)]
pub struct SinewPaths {
    /// What it is steered along.
    pub wanted: [SinewWaypoint; 3],
    /// Where the take that plays goes by itself.
    pub chosen: [SinewWaypoint; 3],
}

impl From<Waypoint> for SinewWaypoint {
    fn from(waypoint: Waypoint) -> Self {
        Self { position: waypoint.position.into(), facing: waypoint.facing.into() }
    }
}

impl From<SinewWaypoint> for Waypoint {
    fn from(waypoint: SinewWaypoint) -> Self {
        Self { position: waypoint.position.into(), facing: waypoint.facing.into() }
    }
}

pub(crate) fn matching_of(character: &SinewCharacter) -> Result<Matching<'_>> {
    character.player.matching().ok_or_else(|| invalid("the character is not matching"))
}

/// Starts steering that has a character stand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_steering_defaults(
    out: *mut SinewSteering,
    size: usize,
) -> SinewStatus {
    guard(|| defaults(out, size))
}

/// The number that stands for a set of takes' tags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_tags(
    asset: Option<&SinewAsset>,
    names: *const *const c_char,
    count: usize,
    out: Option<&mut MaybeUninit<u64>>,
) -> SinewStatus {
    guard(|| {
        let names = list("names", names, count)?
            .iter()
            .map(|&name| text("a tag", name))
            .collect::<Result<Vec<_>>>()?;
        give(need!(out), need!(asset).asset.tags(names)?.to_bits())
    })
}

/// Has a layer go over to motion matching in one of the asset's databases. It can be called every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_player_play_matching(
    player: Option<&mut SinewCharacter>,
    layer: u32,
    database: *const c_char,
) -> SinewStatus {
    guard(|| Ok(layer_mut(player, layer)?.play_matching(text("database", database)?)?))
}

/// Says where a matched character should go, from where it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_steer(
    character: Option<&mut SinewCharacter>,
    to_world: Option<&SinewMatrix>,
    steering: *const SinewSteering,
) -> SinewStatus {
    guard(|| {
        let asked: SinewSteering = options(steering)?;
        let path = asked.path.map(Into::into);
        let mut steering = if asked.has_path == 0 {
            Steering::velocity(asked.velocity.into())
        } else {
            Steering::path(path)
        };
        if sinew::glam::Vec3::from(asked.facing) != sinew::glam::Vec3::ZERO {
            steering = steering.facing(asked.facing.into());
        }
        if asked.follows_capsule != 0 {
            steering = steering.following(asked.capsule.into(), asked.capsule_velocity.into());
        }
        Ok(need!(character)
            .player
            .steer(Mat3x4::from(*need!(to_world)), steering.tags(Tags::from_bits(asked.tags)))?)
    })
}

/// Tells the paths of a character that is matching.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_paths(
    character: Option<&SinewCharacter>,
    out: Option<&mut MaybeUninit<SinewPaths>>,
) -> SinewStatus {
    guard(|| {
        let matching = matching_of(need!(character))?;
        give(
            need!(out),
            SinewPaths {
                wanted: matching.query.path.map(Into::into),
                chosen: matching.chosen.map(Into::into),
            },
        )
    })
}
