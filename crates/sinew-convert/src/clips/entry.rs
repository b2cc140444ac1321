//! A character's clip, before or after compression.

use sinew::clip::{JointChannels, Level};
use sinew::{Clip, Time, Transform};

use super::{Draft, Travel, channels_of};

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
        let curves = clip.curves().iter().map(|own| (own.name().into(), own.channel().clone()));
        let markers = clip.markers().iter();
        let mut draft = Draft {
            name: clip.name().into(),
            duration: clip.end().seconds(),
            frame_rate: Some(clip.frame_rate().into()),
            joints: clip.channels(),
            curves: curves.collect(),
            markers: markers.map(|own| (own.name().into(), own.exact_time().seconds())).collect(),
            looping: clip.is_loop(),
            level: Some(clip.level()).filter(|&level| level != Level::ParentSpace),
            ..Draft::default()
        };
        if clip.has_root_motion() {
            let (skeleton, times) = (clip.skeleton(), Vec::from_iter(clip.frame_times()));
            for root in skeleton.joints().filter(|&joint| skeleton.parent(joint).is_none()) {
                let own = draft.joints.iter().position(|own| own.joint == root);
                let own = own.map_or(JointChannels::new(root), |at| draft.joints.swap_remove(at));
                let moved = |&time: &Time| {
                    let (local, motion) =
                        (own.sample_at(time, skeleton.rest(root)), clip.root_motion_at(time));
                    let translation = motion.rotation() * local.translation + motion.translation;
                    Transform { translation, rotation: motion.rotation() * local.rotation, ..local }
                };
                draft.joints.push(channels_of(
                    root,
                    &times,
                    &Vec::from_iter(times.iter().map(moved)),
                )?);
            }
            let height = times.iter().any(|&time| clip.root_motion_at(time).translation.y != 0.0);
            let yaw = times.iter().any(|&time| clip.root_motion_at(time).yaw != 0.0);
            draft.travel = Some(Travel { height, yaw, ..Travel::ROOT_MOTION });
        }
        Ok(draft)
    }
}
