//! The options that choose a pose.

use std::path::Path;

use anyhow::{Context, Result};
use sinew::{Asset, Buffers, Clip, Play, Player, Skinning};

use crate::numbers;

#[derive(clap::Args)]
pub struct Playback {
    /// A clip's name, or else its index [default: the rest pose]
    #[arg(long, group = "motion")]
    clip: Option<String>,
    /// Seconds into the clip; beyond its end, the last pose holds [default: 0]
    #[arg(long, value_name = "S", requires = "motion", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::not_negative)]
    pub time: Option<f32>,
    /// How vertices follow their bones
    #[arg(long, value_enum, default_value_t = Method::Linear)]
    skinning: Method,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Method {
    #[default]
    Linear,
    DualQuat,
}

impl From<Method> for Skinning {
    fn from(method: Method) -> Self {
        match method {
            Method::Linear => Self::Linear,
            Method::DualQuat => Self::DualQuat,
        }
    }
}

impl Playback {
    /// The clip that was asked for, if one was.
    pub fn clip(&self, asset: &Asset, file: &Path) -> Result<Option<Clip>> {
        let Some(wanted) = &self.clip else { return Ok(None) };
        let clips = asset.clips();
        // BBMOD's clips are named after their files, which start with the model's name.
        let prefixed = format!("{}_{wanted}", file.file_stem().unwrap_or_default().display());
        let clip = asset.clip(wanted).or_else(|error| asset.clip(&prefixed).or(Err(error)));
        let clip = clip.or_else(|error| match wanted.parse::<usize>() {
            Ok(index) => clips.get(index).cloned().with_context(|| {
                let count = numbers::count(clips.len(), "clip", "clips");
                format!("there is no clip {index}: the file has {count}, and indices start at 0")
            }),
            Err(_) => Err(error.into()),
        });
        clip.map(Some).with_context(|| file.display().to_string())
    }

    pub fn buffers(&self, asset: &Asset) -> Buffers {
        Buffers::new(asset, self.skinning.into())
    }
}

/// A player that stands at a time in a clip, not looping, or else at rest.
pub fn player_at(asset: &Asset, clip: Option<&Clip>, time: f32) -> Result<Player> {
    let mut player = Player::new(asset);
    if let Some(clip) = clip {
        player.play(clip, Play::once())?;
        player.seek(f64::from(time).min(clip.end().seconds()))?;
    }
    Ok(player)
}
