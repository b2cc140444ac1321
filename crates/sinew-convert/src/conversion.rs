//! From a file to an asset.

use std::path::Path;

use sinew::{Asset, Clip};

use crate::companion::{Companions, read_file};
use crate::error::{Fault, fault};
use crate::format::Format;
use crate::{Error, Options, fbx, gltf, levels, pipeline};

/// A converted asset, and what was dropped or changed on the way.
#[derive(Clone, Debug)]
pub struct Conversion {
    asset: Asset,
    warnings: Vec<String>,
}

impl Conversion {
    /// The asset.
    #[must_use]
    pub fn asset(&self) -> &Asset {
        &self.asset
    }

    /// A sentence for each thing that was dropped or changed.
    #[must_use]
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// How far a conversion has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done: `"reading"`, `"meshes"`, `"clips"` or `"levels"`.
    pub stage: &'static str,
    /// The mesh or clip in hand, or empty.
    pub item: &'a str,
    /// How many of the stage's items are finished.
    pub done: usize,
    /// How many items the stage has.
    pub total: usize,
}

/// Reads an FBX, glTF or `.sinew` file and converts it in memory.
///
/// # Errors
/// The file is missing, damaged, of another format or beyond the limits; or there is a warning and
/// the options are strict.
pub fn convert(path: impl AsRef<Path>, options: &Options) -> Result<Conversion, Error> {
    convert_with_progress(path, options, |_| {})
}

/// As [`convert`], calling `progress` before each step.
///
/// # Errors
/// As for [`convert`].
pub fn convert_with_progress(
    path: impl AsRef<Path>,
    options: &Options,
    mut progress: impl FnMut(Progress<'_>),
) -> Result<Conversion, Error> {
    let path = path.as_ref();
    let (asset, warnings) =
        run(path, options, &mut progress).map_err(|fault| Error::new(path, fault))?;
    if options.strict && !warnings.is_empty() {
        return Err(Error::new(
            path,
            fault!("strict conversion stops at a warning: {}", warnings.join("; ")),
        ));
    }
    Ok(Conversion { asset, warnings })
}

fn run(
    path: &Path,
    options: &Options,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<(Asset, Vec<String>), Fault> {
    progress(Progress { stage: "reading", item: "", done: 0, total: 1 });
    let bytes = read_file(path)?;
    let (asset, mut warnings) = match Format::of(path, &bytes)? {
        Format::Sinew => (reopen(&bytes, options)?, Vec::new()),
        Format::Fbx => pipeline::run(fbx::read(&bytes, &Companions::of(path))?, options, progress)?,
        Format::Gltf => {
            pipeline::run(gltf::read(&bytes, &Companions::of(path))?, options, progress)?
        }
    };
    Ok((levels::bake(asset, options, &mut warnings, progress)?, warnings))
}

/// A `.sinew` file is converted already, so only the choice of clips and levels applies to it.
fn reopen(bytes: &[u8], options: &Options) -> Result<Asset, Fault> {
    let (mut asset, plain) = (Asset::from_bytes(bytes)?, Options::default());
    if (options.scale, options.tolerance, options.influences, options.trim)
        != (plain.scale, plain.tolerance, plain.influences, plain.trim)
    {
        return Err(fault!(
            "scale, tolerance, influences and trimming cannot change in a .sinew file; convert its source again"
        ));
    }
    if !options.only_clips.is_empty() {
        let clips =
            pipeline::choose_clips(asset.clips().to_vec(), Clip::name, &options.only_clips)?;
        asset = asset.to_builder().clips(clips).build()?;
    }
    Ok(asset)
}
