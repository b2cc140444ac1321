//! A recipe: a TOML file that says how to put a character together. `docs/recipes.md` has its keys.

mod clips;
mod first;
mod rig;
mod sources;

use std::path::{Path, PathBuf};

pub use first::first_recipe;
use sinew::Asset;
use sinew::clip::Level;
use sinew_machine::settings::{Table, Value};
use sinew_machine::{Diagnostic, Diagnostics, Severity};

use crate::character::Character;
use crate::clips::Further;
use crate::companion::read_file;
use crate::error::{Fault, fault};
use crate::format::Format;
use crate::{MaxInfluences, Options, text};

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

const KEYS: &[&str] = &[
    "model",
    "search",
    "scale",
    "up",
    "influences",
    "tolerance",
    "level",
    "roles",
    "sources",
    "sockets",
    "masks",
    "controller",
    "clips",
    "other-clips",
];

/// Whether a file is a recipe, and not a controller, though both end in `.toml`. It may have mistakes.
pub fn is_recipe(path: impl AsRef<Path>) -> bool {
    let names_model = |line: &str| {
        line.split('=')
            .next()
            .is_some_and(|key| key.trim_matches([' ', '\t', '"', '\'']) == "model")
    };
    Format::by_extension(path.as_ref()) == Some(Format::Recipe)
        && read_file(path.as_ref()).is_ok_and(|bytes| {
            text::decode(&bytes).is_ok_and(|text| {
                text.lines().take_while(|line| !line.trim().starts_with('[')).any(names_model)
            })
        })
}

pub(crate) struct Recipe {
    pub model: PathBuf,
    pub sources: Vec<Further>,
    controller: Vec<PathBuf>,
    root: Table,
}

impl Recipe {
    /// Checks every key that can be checked before the files are read, and adds the recipe's settings
    /// to those `options` that are not set.
    pub fn load(path: &Path, options: &mut Options) -> Result<Self, Fault> {
        let whole = sinew_machine::settings::read_toml(path)?;
        if whole.as_table().is_some_and(|root| root.get("layers").is_some()) {
            return Err(fault!("this is a controller, not a recipe; give it with --controller"));
        }
        let root = whole.table_of(&[KEYS])?;
        let file = |value: &Value| match value.text()?.text.replace('\\', "/") {
            name if name.is_empty() => Err(value.place.error("expected a file's name")),
            name => Ok(path.with_file_name("").join(name)),
        };
        options.scale = options.scale.or(root.read("scale", positive)?);
        options.up = options.up.or(root.read("up", sources::up)?);
        options.tolerance = options.tolerance.or(root.read("tolerance", positive)?);
        options.influences = options.influences.or(root.read("influences", four_or_eight)?);
        options.search.extend(root.items("search").iter().map(file).collect::<Result<Vec<_>>>()?);
        rig::check(root)?;
        clips::check(root)?;
        Ok(Self {
            model: file(root.require("model", &whole.place)?)?,
            sources: sources::read_all(root, &file)?,
            controller: root.items("controller").iter().map(file).collect::<Result<_>>()?,
            root: root.clone(),
        })
    }

    /// Adds the sockets and the masks, which comes before any further clip.
    pub fn equip(&self, character: Character) -> Result<Character, Fault> {
        rig::equip(character, &self.root)
    }

    /// Makes the listed clips of the character's.
    pub fn edit(&self, character: &mut Character) -> Result<(), Fault> {
        clips::edit(character, &self.root)
    }

    /// Adds the controller to the finished asset, and its files to `inputs`.
    pub fn control(
        &self,
        asset: Asset,
        inputs: &mut Vec<PathBuf>,
        warnings: &mut Vec<String>,
    ) -> Result<Asset, Fault> {
        if self.controller.is_empty() {
            return Ok(asset);
        }
        let line = |own: &Diagnostic| Fault::in_recipe(own.clone()).0;
        let refuse = |found: &Diagnostics| {
            let errors = found.iter().filter(|own| own.severity == Severity::Error);
            fault!("its controller: {}", Vec::from_iter(errors.map(line)).join("; "))
        };
        let source = sinew_machine::load(&self.controller).map_err(|found| refuse(&found))?;
        let found = source.check(Some(&asset));
        if found.has_errors() {
            return Err(refuse(&found));
        }
        warnings.extend(found.iter().map(line));
        inputs.extend_from_slice(source.files());
        let others = asset.machines().iter().filter(|own| own.name() != source.machine().name());
        Ok(asset
            .to_builder()
            .set_machines(others.cloned())
            .machine(source.machine().clone())
            .build()?)
    }
}

fn positive(value: &Value) -> Result<f32> {
    value.number(1e-9..=1e9)
}

fn level(value: &Value) -> Result<Level> {
    Ok([Level::ParentSpace, Level::ModelSpace, Level::ShaderReady][value.whole(0..=2)? as usize])
}

fn four_or_eight(value: &Value) -> Result<MaxInfluences> {
    match value.whole(4..=8)? {
        4 => Ok(MaxInfluences::Four),
        8 => Ok(MaxInfluences::Eight),
        other => Err(value.place.error(format!("expected 4 or 8, but found {other}"))),
    }
}

/// The entries of a table that may be absent.
fn entries<'a>(
    table: &'a Table,
    key: &str,
) -> Result<&'a [(sinew_machine::settings::Text, Value)]> {
    table.get(key).map_or(Ok(&[]), |value| Ok(&value.table()?.0))
}
