//! The clips, joints and markers that a layer needs of an asset.

use sinew::machine::{BlendPoint, BlendSpace, Layer, Mode, Placing, Plays};
use sinew::{Asset, Clip};

use crate::diagnostic::Diagnostic;
use crate::origin::LayerOrigin;

pub(super) fn check(layer: &Layer, origin: &LayerOrigin, asset: &Asset) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (part, place) in layer.mask.iter().zip(&origin.joints) {
        let unknown = asset.skeleton().joint(&part.joint).err();
        let unknown = unknown.filter(|_| asset.mask(&part.joint).is_err());
        errors.extend(unknown.map(|cause| place.error(cause)));
    }
    if let Mode::Additive(Some((clip, _))) = &layer.mode {
        errors.extend(asset.clip(clip).err().map(|cause| origin.reference.error(cause)));
    }
    for (state, origin) in layer.states.iter().zip(&origin.states) {
        let first = state.plays.clips().next().and_then(|name| asset.clip(name).ok());
        if let Some(clip) = first
            && let Some(late) = state.windows.iter().find(|window| window.start >= clip.duration())
        {
            errors.push(origin.place.error(format!(
                "a range starts at {} s, but clip {:?} ends at {} s",
                late.start,
                clip.name(),
                clip.duration()
            )));
        }
        if let Plays::Matching(name) = &state.plays {
            errors.extend(
                asset
                    .database(name)
                    .err()
                    .map(|cause| origin.clips.first().unwrap_or(&origin.place).error(cause)),
            );
        }
        for (index, (name, place)) in state.plays.clips().zip(&origin.clips).enumerate() {
            match (asset.clip(name), &state.plays) {
                (Err(cause), _) => errors.push(place.error(cause)),
                (Ok(clip), Plays::Space(space)) => errors.extend(
                    sync_fault(space, &space.points[index], &clip).map(|fault| place.error(fault)),
                ),
                _ => {}
            }
        }
    }
    errors
}

fn sync_fault(space: &BlendSpace, point: &BlendPoint, clip: &Clip) -> Option<String> {
    let name = clip.name();
    let length = clip.duration();
    if space.placing == Placing::Pending && clip.stride().is_none() {
        return Some(format!(
            "clip {name:?} is not known as a cycle with planted feet; give each clip its position"
        ));
    }
    if !point.sync.is_empty() {
        let late = point.sync.iter().find(|&&time| time > length)?;
        return Some(format!(
            "the sync time {late} s is after the end of clip {name:?}, at {length} s"
        ));
    }
    let markers = clip.markers().iter().map(|marker| marker.name());
    let missing = space
        .sync
        .iter()
        .find_map(|name| sinew::names::find("marker", name, markers.clone()).err())?;
    Some(format!("clip {name:?} cannot keep in step: {missing}"))
}
