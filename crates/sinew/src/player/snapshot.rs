//! All playback state as bytes, as `docs/file-format.md` specifies them.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::Vec2;

use super::clock::{Clock, Speed};
use super::fade::{Fade, Weight};
use super::overrides::Override;
use super::play::Cue;
use super::playable::Playable;
use super::space::Space;
use super::timeline::{Playback, SLOTS};
use super::{Calm, LayerState, Player};
use crate::clip::RootMotion;
use crate::error::ensure;
use crate::file::wire::{Reader, Wire, Writer, put_each, put_str, unknown, wire_struct};
use crate::ik::Goal;
use crate::machine::Float;
use crate::{Asset, Clip, Error, Result, Time, names};

const MAGIC: [u8; 4] = *b"SNWP";
const VERSION: u32 = 1;

/// All that a [`Player`] is doing: clips, clocks, running fades, queues, weights, overrides and goals.
///
/// Restored, the player goes on bit for bit as it would have, on any platform. Set-up is not in it:
/// restore it to a player of the same asset with the same layers and solvers. Nor is its
/// [detail](Player::set_detail), which is the camera's affair.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot(pub(crate) Vec<u8>);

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

    /// Replaces the content with a header, what `put` writes, and a checksum.
    pub(crate) fn seal(&mut self, magic: [u8; 4], put: impl FnOnce(&mut Writer)) {
        self.0.clear();
        (magic, VERSION).put(&mut self.0);
        put(&mut self.0);
        crc32fast::hash(&self.0).put(&mut self.0);
    }

    /// What `put` wrote.
    pub(crate) fn open(&self, magic: [u8; 4], owner: &str) -> Result<&[u8]> {
        let fault = |message: String| Err(Error::Format(message));
        let Some((covered, checksum)) = self.0.strip_prefix(&magic).and(self.0.split_last_chunk())
        else {
            return fault(format!("this is not a snapshot of a {owner}"));
        };
        let mut input = Reader::new(covered);
        match input.get::<([u8; 4], u32)>() {
            Ok((_, version)) if crc32fast::hash(covered) == u32::from_le_bytes(*checksum) => {
                match version {
                    VERSION => Ok(input.remaining()),
                    _ => fault(format!(
                        "the snapshot is of version {version}, but this Sinew reads {VERSION}"
                    )),
                }
            }
            _ => fault("the snapshot is damaged or cut short".into()),
        }
    }
}

wire_struct!(Speed { factor, remainder });
wire_struct!(Clock { time, speed, repeat, returning, fresh, ended });
wire_struct!(Fade { elapsed, length, ease });
wire_struct!(Weight { from, to });
wire_struct!(Cue { repeat, speed, start, fade, ease, interpolate });
wire_struct!(Goal { position, pole, rotation, weight });
wire_struct!(Override { joint, translation, rotation, scale, turn });

impl Player {
    /// Records all playback state.
    #[must_use]
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// As [`snapshot`](Self::snapshot), in the memory of an old one.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.seal(MAGIC, |out| self.put_state(out));
    }

    /// Goes back to a snapshot, with no events or root motion. It allocates nothing.
    ///
    /// Clips are found by name, so a save game outlives a new export of the asset.
    ///
    /// # Errors
    /// The snapshot is damaged, has other layers, or plays a clip that the asset lacks.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.restore_with(snapshot, &[])
    }

    /// As [`restore`](Self::restore), for a player that plays clips which are not the asset's: built,
    /// baked or given markers at run time. They are told apart by name, level, markers and root motion.
    ///
    /// # Errors
    /// As for [`restore`](Self::restore).
    pub fn restore_with(&mut self, snapshot: &Snapshot, clips: &[Clip]) -> Result<()> {
        let state = snapshot.open(MAGIC, "player")?;
        self.get_state(state, clips, &[], Pass::Check)?;
        self.get_state(state, clips, &[], Pass::Apply)
    }

    pub(crate) fn put_state(&self, out: &mut Writer) {
        (self.speed, self.paused).put(out);
        put_each(out, self.layers.iter(), |layer, out| put_layer(layer, &self.asset, out));
        put_each(out, self.overrides.iter(), |entry, out| {
            put_str(self.asset.skeleton().name(entry.joint), out);
            entry.put(out);
        });
        put_each(out, self.solvers.iter(), |own, out| own.goals.put(out));
    }

    /// The state is read twice, so that a fault leaves the player as it was without a copy of it.
    pub(crate) fn get_state(
        &mut self,
        state: &[u8],
        clips: &[Clip],
        spaces: &[Arc<Space>],
        pass: Pass,
    ) -> Result<()> {
        let input = &mut Reader::new(state);
        let (speed, paused): (Speed, bool) = input.get()?;
        check_speed(speed)?;
        let (found, wanted) = (input.get::<usize>()?, self.layers.len());
        ensure!(found == wanted, "the snapshot has {found} layers, but this player has {wanted}");
        for layer in &mut self.layers {
            get_layer(input, layer, &Library { asset: &self.asset, clips, spaces }, pass)?;
        }
        if pass == Pass::Apply {
            (self.speed, self.paused) = (speed, paused);
            self.pacing.cut();
            (self.root_motion, self.calm) = (RootMotion::NONE, Calm::default());
            self.events.clear();
            self.overrides.clear();
        }
        for _ in 0..input.get::<u32>()? {
            let (name, mut entry, skeleton) =
                (input.str()?, input.get::<Override>()?, self.asset.skeleton());
            if skeleton
                .joint_at(entry.joint.index())
                .is_none_or(|joint| skeleton.name(joint) != name)
            {
                entry.joint = skeleton.joint(name)?;
            }
            ensure!(entry.is_sound(), "the snapshot has an override that is not finite");
            if pass == Pass::Apply {
                self.store_override(entry);
            }
        }
        self.get_goals(input, pass)?;
        input.finish()
    }

    fn get_goals(&mut self, input: &mut Reader<'_>, pass: Pass) -> Result<()> {
        let (found, wanted) = (input.get::<usize>()?, self.solvers.len());
        ensure!(
            found == wanted,
            "the snapshot has {found} IK solvers, but this player has {wanted}"
        );
        for own in &mut self.solvers {
            let count = input.get()?;
            if count > 0 {
                own.solver.check_count(count)?;
            }
            own.goals.retain(|_| pass == Pass::Check);
            for _ in 0..count {
                let goal: Goal = input.get()?;
                goal.check()?;
                own.goals.extend((pass == Pass::Apply).then_some(goal));
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pass {
    Check,
    Apply,
}

fn put_layer(layer: &LayerState, asset: &Asset, out: &mut Writer) {
    let timeline = &layer.timeline;
    put_str(layer.name(), out);
    (layer.weight, layer.weight_fade).put(out);
    ((timeline.fade, timeline.waiting), timeline.empty, (timeline.changed, timeline.cuts_in))
        .put(out);
    put_each(out, timeline.playbacks.iter(), |playback, out| {
        put_playable(&playback.source, asset, out);
        (playback.clock, playback.weight, (playback.current, playback.interpolate)).put(out);
    });
    put_each(out, timeline.queue.iter(), |(clip, cue), out| {
        put_playable(clip, asset, out);
        cue.put(out);
    });
}

fn get_layer(
    input: &mut Reader<'_>,
    layer: &mut LayerState,
    library: &Library<'_>,
    pass: Pass,
) -> Result<()> {
    let name = input.str()?;
    ensure!(
        name == layer.name(),
        "the snapshot has layer {name:?} where this player has {:?}",
        layer.name()
    );
    let (weight, weight_fade): (Weight, Fade) = input.get()?;
    let ((fade, waiting), empty, (changed, cuts_in)): ((Fade, Option<Fade>), Weight, _) =
        input.get()?;
    let mut playbacks = ArrayVec::<_, SLOTS>::new();
    for _ in 0..input.get::<u32>()? {
        let playback = get_playback(input, library)?;
        ensure!(playbacks.try_push(playback).is_ok(), "the snapshot fades too many clips at once");
    }
    let weights = playbacks.iter().map(|playback| playback.weight).chain([empty]);
    let sound = [fade, weight_fade]
        .into_iter()
        .chain(waiting)
        .all(|fade| (Time::ZERO..=fade.length).contains(&fade.elapsed))
        && weights
            .clone()
            .chain([weight])
            .all(|w| (0.0..=1.0).contains(&w.from) && (0.0..=1.0).contains(&w.to))
        // A fade that is over has dropped the playbacks that it started from.
        && [if fade.is_running() { 0.0 } else { 1.0 }, 1.0].into_iter().all(|progress| {
            (weights.clone().map(|weight| weight.at(progress)).sum::<f32>() - 1.0).abs() < 0.01
        })
        && playbacks.iter().filter(|playback| playback.current).count() <= 1
        && (waiting.is_none() || fade.is_running())
        && playbacks.iter().filter(|playback| playback.weight != Weight::default()).count() < SLOTS
        && (waiting.is_none()
            || playbacks.iter().filter(|p| p.current || p.weight.to > 0.0).count() < SLOTS);
    ensure!(sound, "the snapshot has a fade that cannot be");
    let timeline = &mut layer.timeline;
    if pass == Pass::Apply {
        (layer.weight, layer.weight_fade) = (weight, weight_fade);
        (timeline.fade, timeline.waiting, timeline.empty) = (fade, waiting, empty);
        (timeline.changed, timeline.cuts_in, timeline.playbacks) = (changed, cuts_in, playbacks);
        timeline.queue.clear();
    }
    for _ in 0..input.get::<u32>()? {
        let (clip, cue) = (library.get(input)?, input.get::<Cue>()?);
        check_speed(cue.speed)?;
        ensure!(
            cue.fade.is_none_or(|fade| fade >= Time::ZERO),
            "the snapshot has a fade that cannot be"
        );
        if pass == Pass::Apply {
            timeline.queue.push((clip, cue));
        }
    }
    Ok(())
}

fn get_playback(input: &mut Reader<'_>, library: &Library<'_>) -> Result<Playback<Playable>> {
    let source = library.get(input)?;
    let (mut clock, weight, (current, interpolate)): (Clock, _, _) = input.get()?;
    check_speed(clock.speed)?;
    clock.fit(&source);
    Ok(Playback { source, clock, weight, current, interpolate })
}

fn check_speed(speed: Speed) -> Result<()> {
    Speed::new(speed.get()).map(drop)
}

fn put_playable(playable: &Playable, asset: &Asset, out: &mut Writer) {
    match playable {
        Playable::Clip(clip) => {
            put_str(clip.name(), out);
            match asset.clips().iter().position(|other| other == clip) {
                Some(index) => (0_u8, index).put(out),
                None => (1_u8, traits(clip)).put(out),
            }
        }
        Playable::Blend { space, position, .. } => {
            put_str(&space.name, out);
            (2_u8, position.to_array()).put(out);
        }
    }
}

/// What tells apart the clips that are made from one at run time, which keep its name.
fn traits(clip: &Clip) -> (u8, usize, bool) {
    (clip.level() as u8, clip.markers().len(), clip.has_root_motion())
}

/// Where a snapshot's clips are looked for.
struct Library<'a> {
    asset: &'a Asset,
    clips: &'a [Clip],
    spaces: &'a [Arc<Space>],
}

impl Library<'_> {
    fn get(&self, input: &mut Reader<'_>) -> Result<Playable> {
        match (input.str()?, input.get::<u8>()?) {
            (name, 0) => self.own_clip(name, input.get()?).map(Playable::Clip),
            (name, 1) => self.other_clip(name, input.get()?).map(Playable::Clip),
            (name, 2) => {
                let index = names::find(
                    "blend space",
                    name,
                    self.spaces.iter().map(|space| space.name.as_str()),
                )?;
                let position = Vec2::from(input.get::<[f32; 2]>()?);
                ensure!(
                    position.abs().cmple(Vec2::splat(Float::LIMIT)).all(),
                    "the snapshot has a blend that cannot be"
                );
                Ok(Playable::blend(&self.spaces[index], position))
            }
            (_, code) => Err(unknown("kind of playback", code)),
        }
    }

    /// The index tells same-named clips apart.
    fn own_clip(&self, name: &str, index: usize) -> Result<Clip> {
        let own = self.asset.clips();
        let clip = own.get(index).into_iter().chain(own).find(|clip| clip.name() == name);
        clip.cloned().ok_or_else(|| names::not_found("clip", name, own.iter().map(Clip::name)))
    }

    fn other_clip(&self, name: &str, wanted: (u8, usize, bool)) -> Result<Clip> {
        let mut fitting =
            self.clips.iter().filter(|clip| clip.name() == name && traits(clip) == wanted);
        let clip = fitting.next().ok_or_else(|| {
            Error::Invalid(format!("the snapshot plays a clip {name:?} that is not the asset's; pass it along when restoring (`restore_with` in Rust)"))
        })?;
        ensure!(
            fitting.all(|other| other == clip),
            "several clips named {name:?} fit the snapshot; tell them apart with `with_name`"
        );
        clip.check_skin(self.asset.skin()).map(|()| clip.clone())
    }
}
