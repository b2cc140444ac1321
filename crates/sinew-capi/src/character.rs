//! What players and controllers have in common.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use sinew::adjust::{Ragdoll, StageId, StrideWarp};
use sinew::clip::RootMotion;
use sinew::ik::Feet;
use sinew::player::{Detail, EventKind, IkId, LayerId};
use sinew::pose::Pose;
use sinew::{Asset, Player, Time};

use crate::arguments::*;
use crate::ground::GroundSource;
use crate::inputs::Inputs;
use crate::own_plan::OwnPlan;
use crate::own_stage::OwnStage;
use crate::plain::*;
use crate::status::*;

/// One character: a player, which plays what it is told, or a controller, which decides. A controller takes
/// a player's calls too.
#[derive(Clone)]
pub struct SinewCharacter {
    pub(crate) player: Player,
    /// A controller's.
    pub(crate) inputs: Option<Arc<Inputs>>,
    pub(crate) solvers: Vec<IkId>,
    pub(crate) ground: GroundSource,
    pub(crate) feet: Option<StageId<Feet>>,
    /// In the order in which the game added them.
    pub(crate) own_stages: Vec<StageId<OwnStage>>,
    pub(crate) plan: Option<Box<OwnPlan>>,
    pub(crate) stride: Option<StageId<StrideWarp>>,
    pub(crate) ragdoll: Option<StageId<Ragdoll>>,
    /// Memory for a pose on its way from C to the player.
    pub(crate) pose: Option<Box<Pose>>,
}

impl SinewCharacter {
    pub(crate) fn new(player: Player) -> Self {
        Self {
            player,
            inputs: None,
            solvers: Vec::new(),
            ground: GroundSource::NONE,
            feet: None,
            own_stages: Vec::new(),
            plan: None,
            stride: None,
            ragdoll: None,
            pose: None,
        }
    }

    pub(crate) fn asset(&self) -> &Asset {
        self.player.asset()
    }
}

pub(crate) fn layer_of(player: &Player, layer: u32) -> Result<LayerId> {
    pick("layer", player.layer_ids(), layer)
}

/// A layer has gone over to this clip.
pub const SINEW_EVENT_CHANGE: u32 = 0;
/// The clip has started over, or turned round.
pub const SINEW_EVENT_LOOP: u32 = 1;
/// The clip, played once, has ended.
pub const SINEW_EVENT_END: u32 = 2;
/// The clip has reached a marker.
pub const SINEW_EVENT_MARKER: u32 = 3;
/// The layer's clip has entered a marker range.
pub const SINEW_EVENT_RANGE_BEGIN: u32 = 4;
/// That range is over. Every begin gets its end, also when the clip is cut short.
pub const SINEW_EVENT_RANGE_END: u32 = 5;

/// Something that happened to a clip in the last update.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewEvent {
    /// `SINEW_EVENT_*`. Ignore kinds that you do not know.
    pub kind: u32,
    /// The layer's index.
    pub layer: u32,
    /// How much the clip showed, from 0 to 1.
    pub weight: f32,
    /// The clip's name.
    pub clip: SinewText,
    /// The marker's or the range's name, or else empty.
    pub marker: SinewText,
}

/// How far an update has moved the character.
#[repr(C)]
pub struct SinewRootMotion {
    /// Along the character's own axes, as they were before.
    pub translation: SinewVec3,
    /// The turn about Y.
    pub yaw: f32,
}

impl From<RootMotion> for SinewRootMotion {
    fn from(motion: RootMotion) -> Self {
        Self { translation: motion.translation.into(), yaw: motion.yaw }
    }
}

/// What a character is doing as a whole.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewCharacterInfo {
    /// Of all its clips and fades.
    pub speed: f32,
    /// The velocity in model space at which the feet of what it plays stand still.
    pub stride_velocity: SinewVec3,
    /// Whether time is stopped.
    pub is_paused: bool,
    /// Whether it takes the calls of `sinew_controller_*`.
    pub is_controller: bool,
    /// Whether its detail asks for a new pose after the last update.
    pub is_pose_due: bool,
    /// Whether its root motion is being bent to a target.
    pub is_warping: bool,
    /// Whether any of its ragdoll's bodies shows.
    pub is_limp: bool,
    /// Whether the asset's own clips make the whole pose, so that their bounds hold it.
    pub shows_only_its_clips: bool,
    /// Zero. It keeps later fields out of the padding.
    pub reserved: [u8; 2],
}

/// How much pose work a character is worth. Clocks, events and root motion never skip.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewDetail {
    /// Set by `sinew_detail_defaults`.
    pub size: u32,
    /// Updates for each pose; 1 by default. With 0 the character is hidden, and its last pose stays.
    pub every: u32,
    /// Any number of the character's own, such as its index, to spread the work over the frames.
    pub turn: u32,
    /// The level to play at, after `sinew_asset_add_level`; 0 by default.
    pub level: u32,
    /// Unless it is 0, IK and feet fade out.
    pub without_ik: u32,
    /// Unless it is 0, fingers, toes and the face stay at rest.
    pub without_small_joints: u32,
}

impl Options for SinewDetail {}

impl Default for SinewDetail {
    fn default() -> Self {
        Self { size: 0, every: 1, turn: 0, level: 0, without_ik: 0, without_small_joints: 0 }
    }
}

/// Copies a character with all its set-up and state. The copies share the asset and the clips.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_clone(
    character: Option<&SinewCharacter>,
    out: Option<&mut MaybeUninit<Box<SinewCharacter>>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(character).clone()))
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_destroy(character: Option<Box<SinewCharacter>>) {
    drop(character);
}

/// Lets time pass, and replaces the events and the root motion. It computes no pose.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_update(
    character: Option<&mut SinewCharacter>,
    seconds: f64,
) -> SinewStatus {
    guard(|| Ok(need!(character).player.update(seconds)?))
}

/// The same by an exact number of ticks.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_advance(
    character: Option<&mut SinewCharacter>,
    ticks: i64,
) -> SinewStatus {
    guard(|| Ok(need!(character).player.advance(Time::from_ticks(ticks))?))
}

/// Tells what it is doing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_info(
    character: Option<&SinewCharacter>,
    out: *mut SinewCharacterInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let player = &character.player;
        let ragdoll = character.ragdoll.map(|id| player.stage(id)).transpose()?;
        let info = SinewCharacterInfo {
            speed: player.speed(),
            stride_velocity: player.stride_velocity().into(),
            is_paused: player.is_paused(),
            is_controller: player.as_controller().is_some(),
            is_pose_due: player.is_pose_due(),
            is_warping: player.is_warping(),
            is_limp: ragdoll.is_some_and(Ragdoll::is_active),
            shows_only_its_clips: player.shows_only_its_clips() && character.plan().is_none(),
            reserved: [0; 2],
        };
        fill(out, size, info)
    })
}

/// The number of events in the last update.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_event_count(
    character: Option<&SinewCharacter>,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| give_index(need!(out), need!(character).player.events().len()))
}

/// One of them, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_event(
    character: Option<&SinewCharacter>,
    event: u32,
    out: *mut SinewEvent,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let event = pick("event", need!(character).player.events(), event)?;
        let (kind, marker) = match event.kind() {
            EventKind::Change => (SINEW_EVENT_CHANGE, ""),
            EventKind::Loop => (SINEW_EVENT_LOOP, ""),
            EventKind::End => (SINEW_EVENT_END, ""),
            EventKind::Marker(name) => (SINEW_EVENT_MARKER, name),
            EventKind::RangeBegin(name) => (SINEW_EVENT_RANGE_BEGIN, name),
            EventKind::RangeEnd(name) => (SINEW_EVENT_RANGE_END, name),
            _ => (SINEW_NONE, ""),
        };
        let event = SinewEvent {
            kind,
            layer: event.layer().index() as u32,
            weight: event.weight(),
            clip: event.clip().name().into(),
            marker: marker.into(),
        };
        fill(out, size, event)
    })
}

/// How far the last update moved the character, by clips that have root motion.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_root_motion(
    character: Option<&SinewCharacter>,
    out: Option<&mut MaybeUninit<SinewRootMotion>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(character).player.root_motion()))
}

/// Moves and turns a character's place by root motion, with the same bits on every platform.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_root_motion_apply(
    motion: Option<&SinewRootMotion>,
    place: Option<&mut SinewTransform>,
) -> SinewStatus {
    guard(|| {
        let motion = need!(motion);
        let place = need!(place);
        let mut moved = (*place).into();
        RootMotion::new(motion.translation.into(), motion.yaw).apply(&mut moved);
        *place = moved.into();
        Ok(())
    })
}

/// The id of a float curve that one of the asset's clips has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_find_curve(
    character: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u64>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(character).asset().curve(text("name", name)?)?.to_bits()))
}

/// A curve's value, blended as the clips are; 0 if no clip that plays has it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_curve(
    character: Option<&SinewCharacter>,
    curve: u64,
    out: Option<&mut MaybeUninit<f32>>,
) -> SinewStatus {
    guard(|| {
        give(need!(out), need!(character).player.curve(sinew::clip::CurveId::from_bits(curve)))
    })
}

/// Sets the speed of all clips and fades. Only a player can run backwards.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_speed(
    character: Option<&mut SinewCharacter>,
    speed: f32,
) -> SinewStatus {
    guard(|| Ok(need!(character).player.set_speed(speed)?))
}

/// Stops or restarts the flow of time.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_paused(
    character: Option<&mut SinewCharacter>,
    paused: bool,
) -> SinewStatus {
    guard(|| {
        need!(character).player.set_paused(paused);
        Ok(())
    })
}

/// Starts options for full detail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_detail_defaults(out: *mut SinewDetail, size: usize) -> SinewStatus {
    guard(|| defaults(out, size))
}

/// Sets the detail. It can be called every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_detail(
    character: Option<&mut SinewCharacter>,
    detail: *const SinewDetail,
) -> SinewStatus {
    guard(|| {
        let asked = options(detail)?;
        let detail = match asked.every {
            0 => Detail::HIDDEN,
            every => Detail::FULL.every(every, asked.turn as usize),
        };
        let detail = if asked.without_ik == 0 { detail } else { detail.without_ik() };
        let detail =
            if asked.without_small_joints == 0 { detail } else { detail.without_small_joints() };
        need!(character).player.set_detail(detail.level(level(asked.level)?));
        Ok(())
    })
}

/// Sets aside the memory that a busy character needs, so that no frame allocates. Clones keep it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_reserve(character: Option<&mut SinewCharacter>) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        character.player.reserve();
        character.pose = Some(Box::new(Pose::new(character.asset().skeleton())));
        Ok(())
    })
}
