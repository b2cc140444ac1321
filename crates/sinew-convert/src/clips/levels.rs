//! Bringing an asset's clips to the level that was asked for.

use sinew::clip::Level;
use sinew::{Asset, Clip};

use super::choice::find_clip;
use super::compress::shortfall;
use crate::error::{Fault, fault};
use crate::{Options, Progress};

pub(crate) fn bake(
    asset: Asset,
    options: &Options,
    warnings: &mut Vec<String>,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Asset, Fault> {
    if options.level.is_none() && options.clip_levels.is_empty() {
        return Ok(asset);
    }
    let mut levels = vec![options.level; asset.clips().len()];
    for (wanted, level) in &options.clip_levels {
        levels[find_clip(asset.clips().iter().map(Clip::name), wanted)?] = Some(*level);
    }
    let (total, mut clips) = (levels.len(), Vec::new());
    for (done, (clip, level)) in asset.clips().iter().zip(levels).enumerate() {
        progress(Progress { stage: "levels", item: clip.name(), done, total });
        let baked = level.map_or(Ok(clip.clone()), |level| at_level(clip, level, &asset, options));
        let baked = baked.map_err(|error| fault!("clip {:?}: {error}", clip.name()))?;
        warnings.extend(shortfall(&baked).filter(|_| clip.accuracy().holds()));
        clips.push(baked);
    }
    Ok(asset.to_builder().clips(clips).build()?)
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
