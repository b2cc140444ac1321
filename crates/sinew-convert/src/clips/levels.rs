//! Bringing an asset's clips to the level that was asked for.

use sinew::clip::Level;
use sinew::{Asset, Clip};

use super::choice::find_clip;
use super::compress::shortfall;
use crate::error::{Fault, fault};
use crate::{Options, Progress};

/// `own` has the level that each clip asks for, if it does.
pub(crate) fn bake(
    asset: Asset,
    own: Vec<Option<Level>>,
    options: &Options,
    warnings: &mut Vec<String>,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Asset, Fault> {
    let mut levels: Vec<_> = own.into_iter().map(|own| options.level.or(own)).collect();
    for (wanted, level) in &options.clip_levels {
        levels[find_clip(asset.clips().iter().map(Clip::name), wanted)?] = Some(*level);
    }
    if levels.iter().all(Option::is_none) {
        return Ok(asset);
    }
    let (total, mut clips) = (levels.len(), Vec::new());
    for (done, (clip, level)) in asset.clips().iter().zip(levels).enumerate() {
        progress(Progress { stage: "levels", item: clip.name(), done, total });
        let baked = level.map_or(Ok(clip.clone()), |level| at_level(clip, level, &asset, options));
        let baked = baked.map_err(|error| fault!("clip {:?}: {error}", clip.name()))?;
        warnings.extend(shortfall(&baked).filter(|_| clip.accuracy().holds()));
        clips.push(baked);
    }
    Ok(asset.to_builder().set_clips(clips).build()?)
}

fn at_level(clip: &Clip, level: Level, asset: &Asset, options: &Options) -> sinew::Result<Clip> {
    let plain = || {
        if clip.level() == Level::ParentSpace {
            Ok(clip.clone())
        } else {
            clip.to_builder().build()
        }
    };
    match level {
        Level::ParentSpace => plain(),
        Level::ModelSpace if clip.level() == level => Ok(clip.clone()),
        Level::ModelSpace => plain()?.bake_model_space(),
        Level::ShaderReady => plain()?.bake_palettes(asset.skin(), options.palette),
    }
}
