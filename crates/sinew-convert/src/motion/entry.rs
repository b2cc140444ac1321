//! A character's clip, before or after compression.

use sinew::clip::Level;
use sinew::{Asset, Clip};

use super::draft::Draft;
use crate::error::Fault;
use crate::options::Travel;
use crate::scene::Marks;

/// In metres, right-handed, with Y up.
pub(crate) struct Character {
    /// Any clips of its own are among `clips` too.
    pub model: Asset,
    pub clips: Vec<Entry>,
}

impl Character {
    /// Makes a draft of each clip, and passes it through `change`.
    pub fn edit_clips(&mut self, change: impl Fn(Draft) -> Draft) -> sinew::Result<()> {
        let edited =
            self.clips.drain(..).map(|entry| Ok(Entry::Draft(change(entry.into_draft()?))));
        self.clips = edited.collect::<sinew::Result<_>>()?;
        Ok(())
    }

    pub fn drop_curves(&mut self, names: &[String]) -> sinew::Result<()> {
        for entry in &mut self.clips {
            if let Entry::Finished(clip) = entry
                && clip.curves().iter().any(|curve| names.iter().any(|name| name == curve.name()))
            {
                *entry = Entry::Draft(entry.clone().into_draft()?);
            }
            if let Entry::Draft(draft) = entry {
                draft.curves.retain(|(name, _)| !names.contains(name));
            }
        }
        Ok(())
    }
}

/// One of a character's clips.
#[derive(Clone, Debug)]
pub(crate) enum Entry {
    Draft(Draft),
    /// It came compressed, and keeps its bits unless it must change.
    Finished(Clip),
}

impl Entry {
    pub fn name(&self) -> &str {
        match self {
            Self::Draft(draft) => &draft.name,
            Self::Finished(clip) => clip.name(),
        }
    }

    pub fn level(&self) -> Option<Level> {
        match self {
            Self::Draft(draft) => draft.level,
            Self::Finished(clip) => Some(clip.level()).filter(|&level| level == Level::ModelSpace),
        }
    }

    pub fn rename(&mut self, name: String) {
        match self {
            Self::Draft(draft) => draft.name = name,
            Self::Finished(clip) => *clip = clip.with_name(name),
        }
    }

    /// Root motion goes back into the pose, to be taken out again when the draft is compressed.
    pub fn into_draft(self) -> sinew::Result<Draft> {
        let clip = match self {
            Self::Draft(draft) => return Ok(draft),
            Self::Finished(clip) => clip,
        };
        let curves = clip.curves().iter().map(|it| (it.name().into(), it.channel().clone()));
        let mut draft = Draft {
            name: clip.name().into(),
            duration: clip.end().seconds(),
            frame_rate: Some(clip.frame_rate().into()),
            joints: clip.channels(),
            curves: curves.collect(),
            marks: Marks::of(&clip),
            level: Some(clip.level()).filter(|&level| level != Level::ParentSpace),
            ..Draft::default()
        };
        if clip.has_root_motion() {
            let times = Vec::from_iter(clip.frame_times());
            let motion = |time| clip.root_motion_at(time);
            draft.carry(clip.skeleton(), &times, |at| {
                (motion(at).rotation(), motion(at).translation)
            })?;
            let height = times.iter().any(|&time| clip.root_motion_at(time).translation.y != 0.0);
            let yaw = times.iter().any(|&time| clip.root_motion_at(time).yaw != 0.0);
            draft.travel = Some(Travel { height, yaw, ..Travel::ROOT_MOTION });
        }
        Ok(draft)
    }
}

/// A clip is named by its name, or else by its index.
pub(crate) fn find_clip<'a>(
    names: impl ExactSizeIterator<Item = &'a str> + Clone,
    wanted: &str,
) -> Result<usize, Fault> {
    let by_index = wanted.parse().ok().filter(|&index| index < names.len());
    Ok(sinew::names::find("clip", wanted, names).or_else(|error| by_index.ok_or(error))?)
}
