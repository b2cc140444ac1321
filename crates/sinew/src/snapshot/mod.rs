//! All that a character is doing, as bytes. `docs/file-format.md` specifies them.

mod adjustments;
mod layer;
mod logic;
mod poses;
mod secondary;
mod source;
mod travel;
mod version1;

use source::Library;

use crate::adjust::Adjustments;
use crate::error::ensure;
use crate::file::wire::{self, Reader, Wire, Writer, put_each, wire_struct};
use crate::logic::Logic;
use crate::playback::Playback;
use crate::playback::speed::Speed;
use crate::{Clip, Error, Result, file};

const PLAYER: [u8; 4] = *b"SNWP";
const CONTROLLER: [u8; 4] = *b"SNWC";
const VERSION: u32 = 2;
/// The bits of a player's flags.
const PAUSED: u8 = 1;
const TRAVELS: u8 = 2;

/// All that a [`Player`](crate::Player) is doing: clips, clocks, running transitions, queues, weights,
/// overrides, goals, steering, warps, expressions, what its stages and springs remember, and a controller's inputs and states.
///
/// Restored, the player goes on bit for bit as it would have, on any platform. Set-up is not in it:
/// restore it to a player of the same asset with the same layers, solvers and stages. Nor is its
/// [detail](crate::Player::set_detail), which is the camera's affair.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot(Vec<u8>);

impl Snapshot {
    /// The bytes, for a save game or the network.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// A snapshot from its bytes. They are checked when it is restored.
    #[must_use]
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self(bytes.into())
    }

    /// As [`from_bytes`](Self::from_bytes), in the memory that this one has.
    pub fn set_bytes(&mut self, bytes: &[u8]) {
        bytes.clone_into(&mut self.0);
    }

    /// Its version, and the state.
    fn open(&self, is_controller: bool) -> Result<(u32, &[u8])> {
        let (magic, owner) =
            if is_controller { (CONTROLLER, "controller") } else { (PLAYER, "player") };
        let Some((covered, checksum)) = self.0.strip_prefix(&magic).and(self.0.split_last_chunk())
        else {
            return Err(Error::Format(format!("this is not a snapshot of a {owner}")));
        };
        let mut input = Reader::new(covered);
        match input.get::<([u8; 4], u32)>() {
            Ok((_, version)) if file::checksum(covered) == u32::from_le_bytes(*checksum) => {
                Ok((version, input.remaining()))
            }
            _ => Err(Error::Format("the snapshot is damaged or cut short".into())),
        }
    }
}

pub(crate) struct Saved<'a> {
    pub playback: &'a Playback,
    pub logic: Option<&'a Logic>,
    pub adjustments: &'a Adjustments,
}

pub(crate) struct Restored<'a> {
    pub playback: &'a mut Playback,
    pub logic: Option<&'a mut Logic>,
    pub adjustments: &'a mut Adjustments,
}

/// The state is read twice, so that a fault leaves the character as it was without a copy of it.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Check,
    Apply,
}

wire_struct!(Speed { value, remainder });

pub(crate) fn save(character: &Saved<'_>, Snapshot(out): &mut Snapshot) {
    let Saved { playback, logic, adjustments } = *character;
    out.clear();
    (if logic.is_some() { CONTROLLER } else { PLAYER }, VERSION).put(out);
    logic.iter().for_each(|logic| logic::put(&logic.stepper, out));
    let travels = travel::is_needed(playback);
    (playback.speed, u8::from(playback.paused) * PAUSED + u8::from(travels) * TRAVELS).put(out);
    put_each(out, playback.layers.iter(), |state, out| layer::put(state, &playback.asset, out));
    if travels {
        travel::put(playback, out);
    }
    adjustments::put(adjustments, playback.asset.skeleton(), out);
    secondary::put(adjustments, &playback.asset, out);
    file::checksum(out).put(out);
}

/// `clips` are those that may have been playing and are not the asset's.
pub(crate) fn restore(
    character: &mut Restored<'_>,
    snapshot: &Snapshot,
    clips: &[Clip],
) -> Result<()> {
    let is_controller = character.logic.is_some();
    let migrated: Writer;
    let state = match snapshot.open(is_controller)? {
        (VERSION, state) => state,
        (1, state) => {
            migrated = version1::migrate(state, is_controller)?;
            &migrated
        }
        (version, _) => {
            return Err(Error::Format(format!(
                "the snapshot is of version {version}, but this Sinew reads up to {VERSION}"
            )));
        }
    };
    get(&mut Reader::new(state), character, clips, Pass::Check)?;
    Ok(get(&mut Reader::new(state), character, clips, Pass::Apply)?)
}

fn get(
    input: &mut Reader<'_>,
    character: &mut Restored<'_>,
    clips: &[Clip],
    pass: Pass,
) -> wire::Result<()> {
    let Restored { playback, logic, adjustments } = character;
    if let Some(logic) = logic {
        logic::get(input, &mut logic.stepper, pass)?;
    }
    let (speed, flags): (Speed, u8) = input.get()?;
    ensure!(flags <= PAUSED | TRAVELS, "the snapshot has flags that need a newer Sinew");
    Speed::new(speed.value)?;
    ensure!(logic.is_none() || !speed.is_backwards(), "the snapshot runs a controller backwards");
    check_count(input, playback.layers.len(), "layers")?;
    let spaces = logic.as_ref().map_or(&[][..], |logic| &logic.clips.spaces);
    let library = Library { asset: &playback.asset, clips, spaces };
    playback.layers.iter_mut().try_for_each(|state| layer::get(input, state, &library, pass))?;
    travel::get(Some(&mut *input).filter(|_| flags & TRAVELS != 0), playback, pass)?;
    adjustments::get(input, adjustments, playback.asset.skeleton(), pass)?;
    secondary::get(input, adjustments, &playback.asset, pass)?;
    if pass == Pass::Apply {
        playback.speed = speed;
        playback.paused = flags & PAUSED != 0;
        playback.forget_results();
        playback.forget_caches();
    }
    input.finish()
}

/// Reads the number of some `items` that are set up, and not saved.
fn check_count(input: &mut Reader<'_>, wanted: usize, items: &str) -> wire::Result<()> {
    let found: usize = input.get()?;
    ensure!(found == wanted, "the snapshot has {found} {items}, but this character has {wanted}");
    Ok(())
}
