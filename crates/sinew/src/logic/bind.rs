//! From a machine's names to an asset's clips and joints.

use std::sync::Arc;

use glam::Vec2;

use crate::error::ensure;
use crate::machine::{self, Definition, Mode, Plays, State, StateId};
use crate::plan::Layer;
use crate::playback::space::Space;
use crate::playback::{Driver, LayerState, Source};
use crate::pose::{Mask, Pose};
use crate::{Asset, Result};

/// What each state plays.
#[derive(Debug)]
pub(crate) struct StateClips {
    /// For each layer and state.
    sources: Vec<Vec<Option<Source>>>,
    pub spaces: Vec<Arc<Space>>,
}

impl StateClips {
    /// With a blend space where these floats put it.
    pub fn source(&self, state: StateId, floats: &[f32]) -> Option<Source> {
        Some(match self.sources[state.layer().index()][state.index()].as_ref()? {
            Source::Blend { space, mirror, .. } => {
                Source::blend(space, space.definition.position(floats), *mirror)
            }
            source => source.clone(),
        })
    }
}

pub(super) fn bind(
    asset: &Asset,
    definition: &Definition,
) -> Result<(StateClips, Vec<LayerState>)> {
    let is_plain = |layer: &machine::Layer| layer.mask.is_empty() && layer.mode == Mode::Override;
    let any_level = definition.layers.iter().all(is_plain);
    let matches = |layer: &machine::Layer| {
        layer.states.iter().any(|state| matches!(state.plays, Plays::Matching(_)))
    };
    ensure!(
        definition.layers.iter().filter(|layer| matches(layer)).count() < 2,
        "only one layer can have states that match motion"
    );
    let mut sources = Vec::new();
    let mut layers = Vec::new();
    for (index, layer) in definition.layers.iter().enumerate() {
        let within_layer = |cause: crate::Error| cause.within("layer", &layer.name);
        let states = layer.states.iter().map(|state| {
            source(asset, layer, state, any_level)
                .map_err(|cause| cause.within("state", &state.name))
        });
        sources.push(states.collect::<Result<Vec<_>>>().map_err(within_layer)?);
        let settings = settings(asset, layer).map_err(within_layer)?;
        let mut state = LayerState::new(settings, index == 0, Driver::State);
        if matches(layer) || layer.transitions.iter().any(|transition| transition.inertial) {
            state.held_mut(asset);
        }
        layers.push(state);
    }
    let spaces = sources.iter().flatten().filter_map(|source| match source {
        Some(Source::Blend { space, .. }) => Some(space.clone()),
        _ => None,
    });
    Ok((StateClips { spaces: spaces.collect(), sources }, layers))
}

fn source(
    asset: &Asset,
    layer: &machine::Layer,
    state: &State,
    any_level: bool,
) -> Result<Option<Source>> {
    const FEATURE: &str = "a controller with a masked, additive or model-space layer";
    for clip in state.plays.clips().filter(|_| !any_level) {
        asset.find_clip(clip)?.require_parent_space(FEATURE)?;
    }
    let mirror = if state.mirrored { Some(asset.mirror()?.axis) } else { None };
    Ok(match &state.plays {
        Plays::Nothing => None,
        Plays::Matching(name) => asset.database_index(name).map(|_| None)?,
        Plays::Clip(name) => {
            Some(Source::Clip { clip: asset.clip(name)?, mirror, interpolated: false })
        }
        Plays::Space(space) => {
            let name = format!("{}/{}", layer.name, state.name);
            let space = Arc::new(Space::bind(name, space, state.repeat, asset)?);
            Some(Source::blend(&space, Vec2::ZERO, mirror))
        }
    })
}

fn settings(asset: &Asset, layer: &machine::Layer) -> Result<Layer> {
    let skeleton = asset.skeleton();
    let mut settings = Layer::new(&layer.name).weight(layer.weight);
    if !layer.mask.is_empty() {
        settings = settings.mask(layer.mask.iter().try_fold(
            Mask::none(skeleton),
            |mask, part| match (skeleton.joint(&part.joint), asset.mask(&part.joint)) {
                (Err(_), Ok(stored)) => mask.with_mask(&stored, part.weight),
                (joint, _) => mask.with_feathered(joint?, part.weight, part.feather),
            },
        )?);
    }
    Ok(match &layer.mode {
        Mode::Override => settings,
        Mode::ModelSpace => settings.model_space(),
        Mode::Additive(reference) => {
            let mut pose = Pose::new(skeleton);
            if let Some((clip, time)) = reference {
                asset.clip(clip)?.sample(*time, &mut pose)?;
            }
            settings.additive(pose)
        }
    })
}
