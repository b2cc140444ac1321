//! The input file, with the options for reading it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use sinew::Asset;
use sinew::clip::Level;
use sinew_convert::{Conversion, MaxInfluences, Options, Up};

use crate::console::{Console, printable};
use crate::playback::Method;
use crate::{numbers, output};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Reading")]
pub struct Source {
    /// An FBX, glTF, VRM, COLLADA, BVH, OBJ, BBMOD or .sinew file, one that Assimp reads, or a .toml recipe
    #[arg(help_heading = None::<&str>)]
    pub file: PathBuf,
    /// Add the clips of another file, matching joints by name; may be repeated
    #[arg(long = "clips", value_name = "CLIP_FILE")]
    pub clip_files: Vec<PathBuf>,
    /// A further folder with FILE's textures or data files; may be repeated
    #[arg(long, value_name = "DIR")]
    search: Vec<PathBuf>,
    /// Fit the clip files' motion to FILE's rig [default: if its bones are not theirs]
    #[arg(long)]
    retarget: bool,
    /// The clip files' rig in a T-pose or an A-pose
    #[arg(long, value_name = "FILE", requires = "retarget")]
    reference: Option<PathBuf>,
    /// Leave the legs as the source points them, even if feet slide
    #[arg(long, requires = "retarget")]
    no_plant_feet: bool,
    /// Turn each clip's travel and turning into root motion
    #[arg(long, conflicts_with = "in_place")]
    root_motion: bool,
    /// Make each clip play in place
    #[arg(long)]
    in_place: bool,
    /// Make the clip files takes for motion matching, in a database named Locomotion
    #[arg(long = "match")]
    pub matching: bool,
    #[arg(skip)]
    pub pack: bool,
    #[arg(skip)]
    pub library: bool,
    /// The axis that points up in FILE [default: what FILE says]
    #[arg(long, value_enum, ignore_case = true)]
    up: Option<Axis>,
    /// Multiply every length, after the file's units have become metres [default: 1, or what
    /// makes metres of a figure in centimetres]
    #[arg(long, value_name = "FACTOR", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::positive)]
    scale: Option<f32>,
    /// The most that compression may move a point near a joint [default: 0.0001]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::positive)]
    tolerance: Option<f32>,
    /// The most bones that move one vertex [default: 8]
    #[arg(long, value_name = "N", value_enum)]
    influences: Option<Influences>,
    /// Start each clip at its first key, not at time 0
    #[arg(long)]
    trim: bool,
    /// Keep only this clip, by name or index; may be repeated
    #[arg(long, value_name = "CLIP")]
    only_clip: Vec<String>,
    /// Store clips in parent space (0), in model space (1), or as finished palettes (2)
    #[arg(long, value_name = "0|1|2", value_parser = level)]
    level: Option<Level>,
    /// Give one clip a level of its own; may be repeated
    #[arg(long, value_name = "CLIP=LEVEL", value_parser = clip_level)]
    clip_level: Vec<(String, Level)>,
    /// The format of level-2 palettes
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    palette: Method,
    /// Read other formats by running Assimp: `assimp`, or this PROGRAM
    #[arg(long, value_name = "PROGRAM", num_args = 0..=1, default_missing_value = "assimp")]
    assimp: Option<PathBuf>,
    /// How long that program may take for one file [default: 120]
    #[arg(long, value_name = "S", value_parser = numbers::positive)]
    assimp_time_limit: Option<f32>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Axis {
    Y,
    Z,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Influences {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
}

impl Source {
    /// A file to read with the default options.
    pub fn new(file: PathBuf) -> Self {
        Self { file, ..Self::default() }
    }

    /// Another file to read with the same options.
    pub fn with_file(&self, file: &Path) -> Self {
        Self { file: file.to_owned(), ..self.clone() }
    }

    /// Reads the file, showing progress and warnings.
    pub fn load(&self, console: Console) -> Result<Asset> {
        Ok(self.convert(console)?.asset().clone())
    }

    /// Reads the file, unless writing `output` would overwrite what is read.
    pub fn load_for(&self, output: &Path, console: Console) -> Result<Conversion> {
        output::spare(std::slice::from_ref(&self.file), output)?;
        let conversion = self.convert(console)?;
        output::spare(conversion.inputs(), output)?;
        Ok(conversion)
    }

    /// As [`load`](Self::load), with all that the conversion tells.
    pub fn convert(&self, console: Console) -> Result<Conversion> {
        let bar = console.progress("reading", 1);
        let conversion =
            sinew_convert::convert_with_progress(&self.file, &self.options(), |now| {
                bar.set_length(now.total as u64);
                bar.set_position(now.done as u64);
                bar.set_message(format!("{} {}", now.stage, printable(now.item)));
            })?;
        drop(bar);
        console.report(conversion.warnings())?;
        Ok(conversion)
    }

    pub fn options(&self) -> Options {
        let influences = self.influences.map(|count| match count {
            Influences::Four => MaxInfluences::Four,
            Influences::Eight => MaxInfluences::Eight,
        });
        let options = Options::default()
            .trim(self.trim)
            .retarget(self.retarget)
            .plant_feet(!self.no_plant_feet)
            .pack(self.pack)
            .library(self.library)
            .matching(self.matching)
            .palette(self.palette.into());
        let options = self.tolerance.into_iter().fold(options, Options::tolerance);
        let options = influences.into_iter().fold(options, Options::influences);
        let options = self.scale.into_iter().fold(options, Options::scale);
        let options = self.clip_files.iter().fold(options, Options::clip_file);
        let options = self.search.iter().fold(options, Options::search);
        let options = self.reference.iter().fold(options, Options::reference);
        let options = if self.root_motion { options.root_motion() } else { options };
        let options = if self.in_place { options.in_place() } else { options };
        let options = self.assimp.iter().fold(options, Options::assimp);
        let limit = self.assimp_time_limit.map(|seconds| Duration::from_secs_f32(seconds.min(1e9)));
        let options = limit.into_iter().fold(options, Options::assimp_time_limit);
        let options = match self.up {
            Some(Axis::Y) => options.up(Up::Y),
            Some(Axis::Z) => options.up(Up::Z),
            None => options,
        };
        let options = self.level.into_iter().fold(options, Options::level);
        let options = self
            .clip_level
            .iter()
            .fold(options, |options, (clip, level)| options.clip_level(clip, *level));
        self.only_clip.iter().fold(options, Options::only_clip)
    }
}

fn level(text: &str) -> Result<Level, String> {
    match text.trim() {
        "0" => Ok(Level::ParentSpace),
        "1" => Ok(Level::ModelSpace),
        "2" => Ok(Level::ShaderReady),
        _ => Err("a level is 0, 1 or 2".into()),
    }
}

fn clip_level(text: &str) -> Result<(String, Level), String> {
    let (clip, number) =
        text.rsplit_once('=').ok_or("expected a clip and a level, as in Walk=2")?;
    Ok((clip.to_owned(), level(number)?))
}
