//! From takes to drafts.

use sinew::Skeleton;
use sinew::clip::JointChannels;

use super::hierarchy::joint_of;
use crate::Options;
use crate::clips::{Draft, Entry};
use crate::error::{Fault, fault};
use crate::scene::{Scene, Take, Track};

pub(super) fn to_drafts(
    scene: &mut Scene,
    skeleton: &Skeleton,
    options: &Options,
) -> Result<Vec<Entry>, Fault> {
    let channels = |Track { node, translation, rotation, scale }| {
        let mut channels = JointChannels::new(joint_of(skeleton, node));
        (channels.translation, channels.rotation, channels.scale) = (translation, rotation, scale);
        channels
    };
    let draft = |(index, take): (usize, Take)| {
        let curves = take.morphs.into_iter();
        let mut draft = Draft {
            name: if take.name.is_empty() { format!("clip_{index}") } else { take.name },
            duration: take.duration,
            frame_rate: take.frame_rate,
            joints: take.tracks.into_iter().map(channels).collect(),
            curves: curves.map(|(morph, keys)| (scene.morphs[morph].name.clone(), keys)).collect(),
            ..Draft::default()
        };
        if options.trim {
            draft.trim().map_err(|error| fault!("clip {:?}: {error}", draft.name))?;
        }
        Ok(Entry::Draft(draft))
    };
    std::mem::take(&mut scene.takes).into_iter().enumerate().map(draft).collect()
}
