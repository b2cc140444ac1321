//! A player or a controller, and its time.

use sinew::adjust::{Ragdoll, StageId, StrideWarp};
use sinew::glam::Vec3;
use sinew::ik::Feet;
use sinew::player::{Detail, EventKind, IkId};
use sinew::{Asset, Controller, Player, Result, Time};

use crate::memory::{Matrix, Maybe, from_matrix};
use crate::names::Name;
use crate::status::{Status, answer, invalid};

#[derive(Clone)]
pub struct Character {
    pub player: Player,
    pub solvers: Vec<IkId>,
    pub stride: Option<StageId<StrideWarp>>,
    pub feet: Option<StageId<Feet>>,
    pub ragdoll: Option<StageId<Ragdoll>>,
}

impl Character {
    pub fn asset(&self) -> &Asset {
        self.player.asset()
    }
}

impl sinew::crowd::Character for Character {
    #[inline(always)]
    fn advance(&mut self, step: Time) -> Result<()> {
        self.player.advance(step)
    }

    #[inline(always)]
    fn player(&self) -> &Player {
        &self.player
    }

    fn player_mut(&mut self) -> Option<&mut Player> {
        Some(&mut self.player)
    }
}

impl AsMut<Player> for Character {
    fn as_mut(&mut self) -> &mut Player {
        &mut self.player
    }
}

/// A controller is the asset's first, unless it is named.
#[unsafe(no_mangle)]
extern "C" fn character_new(asset: &Asset, is_controller: bool, name: Option<Name>) -> Status {
    answer(|| {
        let machine = match name {
            _ if !is_controller => None,
            Some(name) => Some(asset.machine(&name.text())?),
            None => Some(
                asset
                    .machines()
                    .first()
                    .ok_or_else(|| invalid("the asset has no controller; convert it with one"))?,
            ),
        };
        let player = match machine {
            Some(machine) => Controller::new(asset, machine)?.into(),
            None => Player::new(asset),
        };
        Ok(Box::new(Character {
            player,
            solvers: Vec::new(),
            stride: None,
            feet: None,
            ragdoll: None,
        }))
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_free(_character: Box<Character>) {}

#[unsafe(no_mangle)]
extern "C" fn character_update(character: &mut Character, seconds: f64) -> Status {
    answer(|| character.player.update(seconds))
}

#[unsafe(no_mangle)]
extern "C" fn character_speed(character: &Character) -> f32 {
    character.player.speed()
}

#[unsafe(no_mangle)]
extern "C" fn character_set_speed(character: &mut Character, speed: f32) -> Status {
    answer(|| character.player.set_speed(speed))
}

#[unsafe(no_mangle)]
extern "C" fn character_is_paused(character: &Character) -> Status {
    character.player.is_paused().into()
}

#[unsafe(no_mangle)]
extern "C" fn character_set_paused(character: &mut Character, is_paused: bool) {
    character.player.set_paused(is_paused);
}

/// With `every` at 0 it is hidden.
#[unsafe(no_mangle)]
extern "C" fn character_set_detail(
    character: &mut Character,
    every: u32,
    turn: usize,
    has_ik: bool,
    has_small_joints: bool,
) {
    let detail = if every == 0 { Detail::HIDDEN } else { Detail::FULL.every(every, turn) };
    let detail = if has_ik { detail } else { detail.without_ik() };
    let detail = if has_small_joints { detail } else { detail.without_small_joints() };
    character.player.set_detail(detail);
}

#[unsafe(no_mangle)]
extern "C" fn character_set_place(character: &mut Character, place: &Matrix) -> Status {
    answer(|| character.player.set_place(from_matrix(place)))
}

/// Gives the translation and the yaw, and answers whether there is any.
#[unsafe(no_mangle)]
extern "C" fn character_root_motion(character: &Character, out: &mut [f32; 4]) -> Status {
    let motion = character.player.root_motion();
    *out = motion.translation.extend(motion.yaw).to_array();
    (*out != [0.0; 4]).into()
}

#[unsafe(no_mangle)]
extern "C" fn character_curve(character: &Character, name: Name, out: &mut f32) -> Status {
    answer(|| {
        *out = character.player.curve(character.asset().curve(&name.text())?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_event_count(character: &Character) -> usize {
    character.player.events().len()
}

#[repr(C)]
struct Event {
    kind: Name,
    name: Name,
    clip: Name,
    layer: Name,
    weight: f32,
}

#[unsafe(no_mangle)]
extern "C" fn character_event(
    character: &Character,
    index: usize,
    out: &mut std::mem::MaybeUninit<Event>,
) {
    let event = &character.player.events()[index];
    let (kind, name) = match event.kind() {
        EventKind::Change => ("change", ""),
        EventKind::Loop => ("loop", ""),
        EventKind::End => ("end", ""),
        EventKind::Marker(name) => ("marker", name),
        EventKind::RangeBegin(name) => ("rangeBegin", name),
        EventKind::RangeEnd(name) => ("rangeEnd", name),
        _ => ("other", ""),
    };
    let layer = character.player.layer(event.layer()).name();
    let [kind, name, clip, layer] = [kind, name, event.clip().name(), layer].map(Name::of);
    out.write(Event { kind, name, clip, layer, weight: event.weight() });
}

#[unsafe(no_mangle)]
extern "C" fn character_set_expression(
    character: &mut Character,
    name: Name,
    weight: Maybe,
) -> Status {
    answer(|| character.player.set_expression(&name.text(), weight.copied()))
}

#[unsafe(no_mangle)]
extern "C" fn character_set_gaze(character: &mut Character, target: Option<&Vec3>) -> Status {
    answer(|| character.player.set_gaze(target.copied()))
}

#[unsafe(no_mangle)]
extern "C" fn character_reset_springs(character: &mut Character) {
    character.player.reset_springs();
}
