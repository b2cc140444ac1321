//! From a file to an asset.

use std::path::Path;

use sinew::{Asset, Clip};

use crate::companion::{Companions, read_file};
use crate::error::{Fault, fault};
use crate::format::Format;
use crate::{Error, Options, assimp, bvh, collada, fbx, gltf, levels, obj, pipeline, text};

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
    let companions = Companions::of(path);
    let mut convert = |scene| pipeline::run(scene, options, progress);
    let (asset, mut warnings) = match Format::of(path, &bytes)? {
        Format::Sinew => (reopen(&bytes, options)?, Vec::new()),
        Format::Fbx => convert(fbx::read(&bytes, &companions)?)?,
        Format::Gltf => convert(gltf::read(&bytes, &companions)?)?,
        Format::Collada => convert(collada::read(&text::decode(&bytes)?, &companions)?)?,
        Format::Bvh => convert(bvh::read(&text::decode(&bytes)?, &companions)?)?,
        Format::Obj => convert(obj::read(&text::decode(&bytes)?, &companions)?)?,
        Format::Assimp => convert(assimp::read(path, options)?)?,
    };
    Ok((levels::bake(asset, options, &mut warnings, progress)?, warnings))
}

/// A `.sinew` file is converted already, so only the choice of clips and levels applies to it.
fn reopen(bytes: &[u8], options: &Options) -> Result<Asset, Fault> {
    let (mut asset, plain) = (Asset::from_bytes(bytes)?, Options::default());
    if (
        options.scale.filter(|&scale| scale != 1.0),
        options.tolerance,
        options.influences,
        options.trim,
    ) != (plain.scale, plain.tolerance, plain.influences, plain.trim)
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
