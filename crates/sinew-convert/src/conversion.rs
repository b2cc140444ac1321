//! From bytes to an asset.

use std::path::{Path, PathBuf};

use sinew::Asset;

use crate::compress;
use crate::error::{Error, Fault, fault};
use crate::files::Files;
use crate::job::Job;
use crate::motion::{JointMap, matching};
use crate::options::{Options, Progress};
use crate::warning::Warning;

/// A converted asset, and what was dropped or changed on the way.
#[derive(Clone, Debug)]
pub struct Conversion {
    asset: Asset,
    warnings: Vec<Warning>,
    maps: Vec<JointMap>,
    inputs: Vec<PathBuf>,
}

impl Conversion {
    /// One for each file that was retargeted.
    #[must_use]
    pub fn joint_maps(&self) -> &[JointMap] {
        &self.maps
    }

    /// Every file that was read, textures too: what a build script should watch.
    #[must_use]
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// The asset.
    #[must_use]
    pub fn asset(&self) -> &Asset {
        &self.asset
    }

    /// Each thing that was dropped, changed or guessed.
    #[must_use]
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// Converts a model or a recipe that is in memory. `name` tells its format where its bytes do not, and
/// any other file is asked of `side_files`, by a path from the folder of `name`.
///
/// # Errors
/// As for [`convert_from`].
pub fn convert_bytes(
    name: impl AsRef<Path>,
    bytes: &[u8],
    side_files: &dyn Files,
    options: &Options,
) -> Result<Conversion, Error> {
    let name = name.as_ref();
    let files = |path: &Path| if path == name { Ok(bytes.to_vec()) } else { side_files.read(path) };
    convert_from(&files, name, options, |_| {})
}

/// Converts the model or the recipe that `files` has at `path`, calling `progress` before each step.
///
/// # Errors
/// A file is missing, damaged, of another format or beyond the limits; or there is a warning and the
/// options are strict.
pub fn convert_from(
    files: &dyn Files,
    path: impl AsRef<Path>,
    options: &Options,
    mut progress: impl FnMut(Progress<'_>),
) -> Result<Conversion, Error> {
    let mut job = Job::describe(files, path.as_ref(), options)?;
    let asset = job.run(|job| stages(job, &mut progress))?;
    let inputs = job.inputs.paths.into_inner();
    Ok(Conversion { asset, warnings: job.warnings, maps: job.maps, inputs })
}

fn stages(job: &mut Job<'_>, progress: &mut dyn FnMut(Progress<'_>)) -> Result<Asset, Fault> {
    let mut character = job.assemble(&mut |_, _, _| {}, progress)?;
    let selections = matching::prepare(&job.matching, &mut character, &mut job.warnings)?;
    let mut asset = compress::run(character, &job.options, &mut job.warnings, progress)?;
    for selection in selections {
        asset = selection.add_to(&asset, &mut job.warnings)?;
    }
    if job.options.pack || job.options.library {
        let pack = Asset::builder(asset.skeleton()).skin(asset.skin().clone());
        asset = pack.set_clips(asset.clips().to_vec()).build()?;
    } else if let Some(recipe) = &job.recipe {
        asset = recipe.control(asset, &job.inputs, &mut job.warnings)?;
    }
    if job.options.strict && !job.warnings.is_empty() {
        let causes = Vec::from_iter(job.warnings.iter().map(|warning| warning.cause.done()));
        return Err(fault!("strict conversion stops at a warning: {}", causes.join("; ")));
    }
    Ok(asset)
}
