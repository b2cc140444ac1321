//! What a track plays, by name.

use std::sync::Arc;

use glam::Vec2;

use crate::error::ensure;
use crate::file::wire::{Reader, Result, Wire, Writer, put_str, unknown};
use crate::machine::Float;
use crate::playback::Source;
use crate::playback::source::MirrorAxis;
use crate::playback::space::Space;
use crate::{Asset, Clip, Error, Time, names};

pub(super) const CLIP: u8 = 0;
pub(super) const BLEND: u8 = 1;
const POSE: u8 = 2;
const MOMENTUM: u8 = 3;

pub(super) fn put_source(source: &Source, asset: &Asset, out: &mut Writer) {
    match source {
        Source::Clip { clip, mirror, interpolated } => {
            CLIP.put(out);
            put_clip(clip, asset, out);
            (mirror.is_some(), *interpolated).put(out);
        }
        Source::Blend { space, position, mirror, .. } => {
            BLEND.put(out);
            put_str(&space.name, out);
            (position.to_array(), mirror.is_some()).put(out);
        }
        Source::Pose => POSE.put(out),
        Source::Momentum { age } => (MOMENTUM, *age).put(out),
    }
}

pub(super) fn put_clip(clip: &Clip, asset: &Asset, out: &mut Writer) {
    put_str(clip.name(), out);
    match asset.clips().iter().position(|other| other == clip) {
        Some(index) => (0_u8, index).put(out),
        None => (1_u8, traits(clip)).put(out),
    }
}

/// What tells apart the clips that are made from one at run time, which keep its name.
fn traits(clip: &Clip) -> (u8, usize, bool) {
    (clip.level() as u8, clip.markers().len() + clip.ranges().len(), clip.has_root_motion())
}

/// Where a snapshot's clips are looked for.
pub(super) struct Library<'a> {
    pub asset: &'a Asset,
    pub clips: &'a [Clip],
    pub spaces: &'a [Arc<Space>],
}

impl Library<'_> {
    pub fn source(&self, input: &mut Reader<'_>) -> Result<Source> {
        Ok(match input.get()? {
            CLIP => Source::Clip {
                clip: self.clip(input)?,
                mirror: self.mirror(input)?,
                interpolated: input.get()?,
            },
            BLEND => {
                let spaces = self.spaces.iter().map(|space| space.name.as_str());
                let index = names::find("blend space", input.str()?, spaces)?;
                let position = Vec2::from(input.get::<[f32; 2]>()?);
                let is_sound = position.abs().cmple(Vec2::splat(Float::LIMIT)).all();
                ensure!(is_sound, "the snapshot has a blend that cannot be");
                Source::blend(&self.spaces[index], position, self.mirror(input)?)
            }
            POSE => Source::Pose,
            MOMENTUM => Source::Momentum { age: input.get::<Time>()?.max(Time::ZERO) },
            code => return Err(unknown("kind of source", code)),
        })
    }

    pub fn clip(&self, input: &mut Reader<'_>) -> Result<Clip> {
        match (input.str()?, input.get::<u8>()?) {
            (name, 0) => self.clip_of_asset(name, input.get()?),
            (name, 1) => self.other_clip(name, input.get()?),
            (_, code) => Err(unknown("kind of clip", code)),
        }
    }

    fn mirror(&self, input: &mut Reader<'_>) -> Result<MirrorAxis> {
        input.get::<bool>()?.then(|| Ok(self.asset.mirror()?.axis)).transpose()
    }

    /// The index tells same-named clips apart.
    fn clip_of_asset(&self, name: &str, index: usize) -> Result<Clip> {
        let clips = self.asset.clips();
        let clip = clips.get(index).into_iter().chain(clips).find(|clip| clip.name() == name);
        clip.cloned().ok_or_else(|| {
            names::not_found("clip", name, &Vec::from_iter(clips.iter().map(Clip::name))).into()
        })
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
        clip.check_skin(self.asset.skin())?;
        Ok(clip.clone())
    }
}
