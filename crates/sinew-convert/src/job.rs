//! What to convert, whether a recipe or the options say so, and putting its files together.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use sinew::Asset;

use crate::error::{Error, Fault, fault};
use crate::files::{Files, Inputs};
use crate::model;
use crate::motion::matching::{Request, Wanted};
use crate::motion::{self, Character, ClipSource, Entry, JointMap, Retargeting};
use crate::options::{MaxInfluences, Options, Progress, Up};
use crate::read::{self, Content, Format};
use crate::recipe::Recipe;
use crate::scene::{Scene, Unit};
use crate::warning::{Item, Warning, attribute};

pub(crate) struct Job<'a> {
    pub inputs: Inputs<'a>,
    /// The model, or the recipe.
    path: PathBuf,
    model: PathBuf,
    sources: Vec<ClipSource>,
    /// The clip files of a BBMOD model, which fit it by their nodes' numbers.
    numbered_clips: Vec<PathBuf>,
    pub recipe: Option<Recipe>,
    pub matching: Vec<Request>,
    /// With the recipe's settings.
    pub options: Options,
    pub warnings: Vec<Warning>,
    pub maps: Vec<JointMap>,
}

/// A chance to change a scene as it was read. The flag tells the model's from a clip file's.
pub(crate) type Adjust<'a> = &'a mut dyn FnMut(&mut Scene, Format, bool);

impl<'a> Job<'a> {
    pub fn describe(files: &'a dyn Files, path: &Path, options: &Options) -> Result<Self, Error> {
        let inputs = Inputs { files, paths: Default::default() };
        let mut options = options.clone();
        let is_recipe = Format::by_extension(path) == Some(Format::Recipe);
        let recipe = is_recipe.then(|| Recipe::load(path, &inputs, &mut options)).transpose();
        let recipe = recipe.map_err(|fault| Error::new(path, fault))?;
        if let Some(folder) = options.search.iter().find(|folder| !files.has_folder(folder)) {
            return Err(Error::new(folder, fault!("there is no such folder to search")));
        }
        if options.retarget && !options.library && options.clip_files.is_empty() {
            let advice = fault!("there is nothing to retarget; give a file of clips after it");
            return Err(Error::new(path, advice));
        }
        let model = recipe.as_ref().map_or(path, |recipe| &recipe.model).to_owned();
        let mut sources = recipe.as_ref().map_or(Vec::new(), |recipe| recipe.sources.clone());
        let mut matching = recipe.as_ref().map_or(Vec::new(), |recipe| recipe.matching.clone());
        if options.matching {
            let take = |file: &PathBuf| Wanted { file: Some(file.clone()), ..Wanted::default() };
            let takes = options.clip_files.iter().map(take).collect();
            matching.push(Request { name: "Locomotion".into(), takes, ..Request::default() });
        } else {
            sources.extend(options.clip_files.iter().map(|file| source_of(file, &options)));
        }
        if !matching.is_empty() && (options.pack || options.library) {
            return Err(Error::new(
                path,
                fault!("a pack or a library has no place for matching; convert it with its model"),
            ));
        }
        if options.library {
            sources.iter_mut().for_each(ClipSource::make_for_library);
        }
        let is_bbmod = matches!(Format::by_extension(&model), Some(Format::Bbmod | Format::Bbanim));
        let numbered = sources.extract_if(.., |source| {
            let is_bbanim = Format::by_extension(&source.file) == Some(Format::Bbanim);
            is_bbmod && is_bbanim && source.retarget != Some(true)
        });
        let numbered_clips = numbered.map(|source| source.file).collect();
        let (path, warnings, maps) = (path.to_owned(), Vec::new(), Vec::new());
        Ok(Self {
            inputs,
            path,
            model,
            sources,
            numbered_clips,
            recipe,
            matching,
            options,
            warnings,
            maps,
        })
    }

    /// Runs `stages`. An error has the warnings before it, which may explain it.
    pub fn run<T>(
        &mut self,
        stages: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let result = stages(self);
        attribute(&mut self.warnings, &self.path);
        result.map_err(|fault| Error::new(&self.path, fault).after(self.warnings.clone()))
    }

    /// Reads the model and the further clips, and does what the recipe says to them.
    pub fn assemble(
        &mut self,
        adjust: Adjust<'_>,
        progress: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Character, Fault> {
        let has_sources = !(self.sources.is_empty() && self.matching.is_empty());
        let mut loader = Loader {
            inputs: &self.inputs,
            has_sources,
            adjust,
            progress,
            warnings: &mut self.warnings,
        };
        let mut character = loader.load(&self.model, Some(&self.numbered_clips), &self.options)?;
        let own_clips = names(&character.clips);
        if self.options.pack && !self.options.library && has_sources {
            character.clips.clear();
        }
        for path in self.recipe.iter().flat_map(|recipe| &recipe.parts) {
            let part = loader.load(path, Some(&[]), &self.options)?;
            character.edit_clips(|draft| draft)?;
            character.model = model::merge(&character.model, &part.model)
                .map_err(|cause| Fault::from(cause).in_file(path))?;
        }
        character = match &self.recipe {
            Some(recipe) => recipe.equip(character)?,
            None => Character { model: motion::describe(&character.model, &[])?, ..character },
        };
        let doubts =
            self.recipe.as_ref().map(|recipe| recipe.doubts(&character.model)).transpose()?;
        if self.options.library {
            let (library, map) =
                motion::start_library(character, &self.model, &self.options, loader.warnings)
                    .map_err(|fault| fault.in_file(&self.model))?;
            attribute(loader.warnings, &self.model);
            self.maps.extend(map);
            character = library;
        }
        for source in &self.sources {
            self.maps.extend(loader.import(&mut character, source, &self.options)?);
        }
        loader.warnings.extend(doubts.filter(|_| self.maps.is_empty()).into_iter().flatten());
        if self.options.library && character.clips.is_empty() {
            return Err(fault!("it has no clip to make a library of"));
        }
        self.recipe.iter().try_for_each(|recipe| recipe.edit(&mut character, loader.warnings))?;
        let mut known = HashMap::from([(self.model.clone(), own_clips)]);
        for request in &mut self.matching {
            let is_bare = self.options.matching && character.model.meshes().is_empty();
            if (is_bare || request.takes.is_empty()) && !known[&self.model].is_empty() {
                request.takes.retain(|take| take.file.as_ref() != Some(&self.model));
                request
                    .takes
                    .insert(0, Wanted { file: Some(self.model.clone()), ..Wanted::default() });
            }
            for take in &mut request.takes {
                let Some(file) = &take.file else { continue };
                if !known.contains_key(file) {
                    let before = character.clips.len();
                    let mut source = ClipSource {
                        is_for_clips: true,
                        is_take: true,
                        ..source_of(file, &self.options)
                    };
                    source.how.target_roles =
                        self.recipe.as_ref().map_or(Vec::new(), |recipe| recipe.roles.clone());
                    self.maps.extend(loader.import(&mut character, &source, &self.options)?);
                    known.insert(file.clone(), names(&character.clips[before..]));
                }
                take.clips.clone_from(&known[file]);
            }
        }
        Ok(character)
    }
}

/// A file that the options give.
fn source_of(file: &Path, options: &Options) -> ClipSource {
    ClipSource {
        retarget: options.retarget.then_some(true),
        how: Retargeting {
            reference: options.reference.clone(),
            lets_feet_slide: options.lets_feet_slide,
            ..Retargeting::default()
        },
        is_for_clips: options.retarget || options.pack,
        file: file.to_owned(),
        ..ClipSource::default()
    }
}

fn names(clips: &[Entry]) -> Vec<String> {
    clips.iter().map(|entry| entry.name().into()).collect()
}

/// Takes one file through reading and `model`.
struct Loader<'a> {
    inputs: &'a Inputs<'a>,
    has_sources: bool,
    adjust: Adjust<'a>,
    progress: &'a mut dyn FnMut(Progress<'_>),
    warnings: &'a mut Vec<Warning>,
}

impl Loader<'_> {
    /// Adds a source's clips to the character's.
    fn import(
        &mut self,
        character: &mut Character,
        source: &ClipSource,
        options: &Options,
    ) -> Result<Option<JointMap>, Fault> {
        let options = Options {
            up: source.up,
            scale: source.scale.or(options.scale),
            skips_normals: true,
            ..options.clone()
        };
        let reference = source.how.reference.as_ref().filter(|_| source.retarget == Some(true));
        let reference = reference.map(|file| self.load(file, None, &options)).transpose()?;
        let clips = self.load(&source.file, None, &options)?;
        let map = motion::import(character, clips, reference, source, self.warnings);
        attribute(self.warnings, &source.file);
        map.map_err(|fault| fault.in_file(&source.file))
    }

    /// Only the model and its parts have `numbered_clips`. Any other file is read for its clips and its rig.
    fn load(
        &mut self,
        path: &Path,
        numbered_clips: Option<&[PathBuf]>,
        options: &Options,
    ) -> Result<Character, Fault> {
        let is_model = numbered_clips.is_some();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        (self.progress)(Progress { stage: "reading", item: &name, done: 0, total: 1 });
        let content = read::file(self.inputs, path, numbered_clips.unwrap_or_default(), options);
        let loaded = content.and_then(|content| match content {
            Content::Scene(scene, format) => self.build(*scene, format, is_model, options),
            Content::Sinew(_) if is_model && reworks(options, self.has_sources) => Err(fault!(
                "scale, axes, tolerance, influences and trimming cannot change in a .sinew file; \
                 convert its source again"
            )),
            Content::Sinew(asset) => Ok((finished(asset), Vec::new())),
            Content::Bbmod(asset, warnings) => Ok((finished(asset), warnings)),
        });
        let (character, mut warnings) = loaded.map_err(|fault| fault.in_file(path))?;
        let is_of_looks = |item| matches!(item, Item::Mesh | Item::Material | Item::Texture);
        warnings.retain(|warning| is_model || !is_of_looks(warning.item));
        let mut seen = HashSet::new();
        warnings.retain(|warning| seen.insert(warning.to_string()));
        attribute(&mut warnings, path);
        self.warnings.extend(warnings);
        Ok(character)
    }

    fn build(
        &mut self,
        mut scene: Scene,
        format: Format,
        is_model: bool,
        options: &Options,
    ) -> Result<(Character, Vec<Warning>), Fault> {
        if !is_model {
            // Binding finds the unit from the bones.
            scene.unit = Unit::Stated;
            scene.forget_materials();
        }
        (self.adjust)(&mut scene, format, is_model);
        (self.progress)(Progress { stage: "meshes", item: "", done: 0, total: scene.meshes.len() });
        let model = model::build(&mut scene, options)?;
        let clips = motion::from_takes(scene.takes, &model, options)?;
        Ok((Character { model, clips }, scene.warnings))
    }
}

fn finished(model: Asset) -> Character {
    Character { clips: model.clips().iter().cloned().map(Entry::Finished).collect(), model }
}

/// A `.sinew` file is converted already, so only the choice of clips and levels applies to it.
fn reworks(options: &Options, has_sources: bool) -> bool {
    options.scale.is_some_and(|scale| scale != 1.0)
        || options.up == Some(Up::Z)
        || options.influences == Some(MaxInfluences::Four)
        || (options.tolerance.is_some() || options.trim) && !has_sources
}
