//! From a file to an asset.

use std::path::{Path, PathBuf};

use sinew::Asset;

use crate::character::{Adjust, Character, Role};
use crate::clips::{self, Entry, Further};
use crate::error::{Fault, fault};
use crate::format::Format;
use crate::recipe::Recipe;
use crate::retarget::Retargeting;
use crate::{Error, JointPair, Options, bbmod};

/// A converted asset, and what was dropped or changed on the way.
#[derive(Clone, Debug)]
pub struct Conversion {
    asset: Asset,
    warnings: Vec<String>,
    maps: Vec<JointMap>,
    inputs: Vec<PathBuf>,
}

/// How one file's clips were retargeted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JointMap {
    /// The clips' file.
    pub file: PathBuf,
    /// In the order of the model's joints.
    pub pairs: Vec<JointPair>,
}

impl Conversion {
    /// One for each file that was retargeted.
    #[must_use]
    pub fn joint_maps(&self) -> &[JointMap] {
        &self.maps
    }

    /// The models, clip files, recipe and controller that were read: what a build script should watch.
    #[must_use]
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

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
    /// The file or clip in hand, or empty.
    pub item: &'a str,
    /// How many of the stage's items are finished.
    pub done: usize,
    /// How many items the stage has.
    pub total: usize,
}

/// Reads a file of any [known format](crate::is_readable) or a `.toml` recipe, and converts it in memory.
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
    let (path, mut options) = (path.as_ref(), options.clone());
    let about = |fault| Error::new(path, fault);
    let mut job = Job::open(path, &mut options)?;
    let mut character = job.gather(&options, &mut |_, _, _| {}, &mut progress)?;
    let mut warnings = std::mem::take(&mut character.warnings);
    let mut asset = finish(character, &options, &mut warnings, &mut progress).map_err(about)?;
    if options.pack {
        asset = pack(&asset).map_err(|error| about(error.into()))?;
    } else if let Some(recipe) = &job.recipe {
        asset = recipe.control(asset, &mut job.inputs, &mut warnings).map_err(about)?;
    }
    if options.strict && !warnings.is_empty() {
        return Err(about(fault!("strict conversion stops at a warning: {}", warnings.join("; "))));
    }
    Ok(Conversion { asset, warnings, maps: job.maps, inputs: job.inputs })
}

/// The files of one conversion.
pub(crate) struct Job {
    /// The model, or the recipe.
    path: PathBuf,
    recipe: Option<Recipe>,
    sources: Vec<Further>,
    maps: Vec<JointMap>,
    pub inputs: Vec<PathBuf>,
}

impl Job {
    /// A recipe's settings go into `options`.
    pub fn open(path: &Path, options: &mut Options) -> Result<Self, Error> {
        let is_recipe = Format::by_extension(path) == Some(Format::Recipe);
        let recipe = is_recipe.then(|| Recipe::load(path, options)).transpose();
        let recipe = recipe.map_err(|fault| Error::new(path, fault))?;
        if let Some(folder) = options.search.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::new(folder, fault!("there is no such folder to search")));
        }
        let retargeting = options.retarget.then(|| Retargeting {
            reference: options.reference.clone(),
            plant_feet: options.plant_feet,
            corrections: Default::default(),
        });
        let mut sources = recipe.as_ref().map_or(Vec::new(), |recipe| recipe.sources.clone());
        let given = options.clip_files.iter().cloned();
        sources.extend(given.map(|file| Further::new(file, retargeting.clone())));
        if options.retarget && options.clip_files.is_empty() {
            return Err(Error::new(
                path,
                fault!("there is nothing to retarget; give a file of clips after it"),
            ));
        }
        let model = recipe.as_ref().map_or(path, |recipe| &recipe.model);
        let references =
            sources.iter().filter_map(|own| own.retargeting.as_ref()?.reference.as_deref());
        let inputs =
            [path, model].into_iter().chain(sources.iter().map(|own| &*own.file)).chain(references);
        let mut inputs: Vec<_> = inputs.map(Path::to_owned).collect();
        inputs.dedup();
        // A BBMOD model reads its own clips, by their nodes' numbers.
        let plain = sources.iter().filter(|own| own.retargeting.is_none());
        options.clip_files = plain.map(|own| own.file.clone()).collect();
        sources.retain(|own| own.retargeting.is_some() || !bbmod::is_own_clip(model, &own.file));
        Ok(Self { path: path.to_owned(), recipe, sources, maps: Vec::new(), inputs })
    }

    /// Reads the model and the further clips, and does what the recipe says to them.
    pub fn gather(
        &mut self,
        options: &Options,
        adjust: Adjust<'_>,
        progress: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Character, Error> {
        let model = self.recipe.as_ref().map_or(&self.path, |recipe| &recipe.model);
        let mut character = Character::read(model, Role::Model, options, adjust, progress)
            .map_err(|fault| Error::new(model, fault))?;
        if options.pack && !self.sources.is_empty() {
            character.clips.clear();
        }
        let about = |fault| Error::new(&self.path, fault);
        if let Some(recipe) = &self.recipe {
            character = recipe.equip(character).map_err(about)?;
        }
        for source in &self.sources {
            self.maps.extend(clips::add_further(
                &mut character,
                source,
                options,
                adjust,
                progress,
            )?);
        }
        self.recipe.iter().try_for_each(|recipe| recipe.edit(&mut character)).map_err(about)?;
        self.inputs.append(&mut character.found);
        Ok(character)
    }
}

fn finish(
    character: Character,
    options: &Options,
    warnings: &mut Vec<String>,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<Asset, Fault> {
    let chosen = clips::choose(character.clips, &options.only_clips)?;
    let levels = chosen.iter().map(Entry::level).collect();
    let asset = clips::add_clips(&character.model, chosen, options, warnings, progress)?;
    clips::bake(asset, levels, options, warnings, progress)
}

/// The clips, with the skeleton and the skin that they are for.
fn pack(asset: &Asset) -> sinew::Result<Asset> {
    Asset::builder(asset.skeleton())
        .skin(asset.skin().clone())
        .set_clips(asset.clips().to_vec())
        .build()
}
