//! A conversion's settings, as JavaScript gives them.

use std::path::PathBuf;

use serde::Deserialize;
use sinew_convert::{MaxInfluences, Options, Up};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    scale: Option<f32>,
    up: Option<Axis>,
    tolerance: Option<f32>,
    travel: Option<Travel>,
    four_influences: bool,
    retarget: bool,
    matching: bool,
    pack: bool,
    library: bool,
    trim: bool,
    strict: bool,
    only_clips: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Axis {
    Y,
    Z,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Travel {
    RootMotion,
    InPlace,
}

impl Settings {
    pub fn is_strict(&self) -> bool {
        self.strict
    }

    pub fn options(&self, clip_files: &[PathBuf]) -> Options {
        let mut options = Options::default()
            .retarget(self.retarget)
            .matching(self.matching)
            .pack(self.pack)
            .library(self.library)
            .trim(self.trim)
            .strict(self.strict);
        options = clip_files.iter().fold(options, Options::clip_file);
        options = self.only_clips.iter().fold(options, Options::only_clip);
        options = self.scale.into_iter().fold(options, Options::scale);
        options = self.tolerance.into_iter().fold(options, Options::tolerance);
        if self.four_influences {
            options = options.influences(MaxInfluences::Four);
        }
        options = match self.up {
            Some(Axis::Y) => options.up(Up::Y),
            Some(Axis::Z) => options.up(Up::Z),
            None => options,
        };
        match self.travel {
            Some(Travel::RootMotion) => options.root_motion(),
            Some(Travel::InPlace) => options.in_place(),
            None => options,
        }
    }
}
