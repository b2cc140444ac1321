//! A controller's sources, with the options for reading them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use sinew::Asset;
use sinew::machine::Machine;
use sinew_machine::{Diagnostics, Source};

use crate::console::Console;
use crate::output;

#[derive(clap::Args, Default)]
pub struct Names {
    /// Rename a clip or a joint that the controller uses; may be repeated
    #[arg(long, value_name = "OLD=NEW", value_parser = pair)]
    map: Vec<(String, String)>,
    /// Which controller of a .sinew SOURCE that stores several
    #[arg(long, value_name = "NAME")]
    stored: Option<String>,
}

/// The controller, if any, that goes with a command's character.
#[derive(clap::Args, Default)]
pub struct Attached {
    /// A controller: a .toml, a .sinew or a recipe that has one, or a .fsm for each layer from the bottom
    #[arg(id = "controller", long, value_name = "SOURCE", num_args = 1.., group = "motion")]
    pub sources: Vec<PathBuf>,
    #[command(flatten)]
    names: Names,
}

impl Attached {
    pub fn new(source: PathBuf) -> Self {
        Self { sources: vec![source], names: Names::default() }
    }

    /// The controller that the character stores.
    pub fn own(&self, asset: &Asset, file: &Path, console: Console) -> Result<Machine> {
        self.names.pick_from(asset, file, console)
    }

    /// As [`load`], if a controller was given.
    pub fn load(&self, asset: &Asset, output: &Path, console: Console) -> Result<Option<Machine>> {
        if self.sources.is_empty() {
            let Names { map, stored } = &self.names;
            ensure!(map.is_empty() && stored.is_none(), "--map and --stored need a controller");
            return Ok(None);
        }
        load(&self.sources, &self.names, Some(asset), Some(output), console).map(Some)
    }
}

impl Names {
    /// Checks the controller that is stored in `asset`, which was read from `file`.
    pub fn pick_from(&self, asset: &Asset, file: &Path, console: Console) -> Result<Machine> {
        let source = stored(asset, file, self.stored.as_deref())?;
        if !self.renames() && sinew_convert::is_recipe(file) {
            // Following the recipe has checked it.
            return Ok(source.machine().clone());
        }
        self.check(source, file, Some(asset), console)
    }

    pub fn renames(&self) -> bool {
        !self.map.is_empty()
    }

    fn check(
        &self,
        mut source: Source,
        file: &Path,
        asset: Option<&Asset>,
        console: Console,
    ) -> Result<Machine> {
        source.rename(&self.map).map_err(|found| refuse(&found, file, console))?;
        console.diagnose(file, &source.check(asset))?;
        Ok(source.machine().clone())
    }
}

/// Whether a source is a whole character: a `.sinew` file, or a recipe.
pub fn is_character(path: &Path) -> bool {
    output::ends_in(path, "sinew") || sinew_convert::is_recipe(path)
}

/// Unless writing `output` would overwrite what is read.
pub fn read_character(file: &Path, output: Option<&Path>, console: Console) -> Result<Asset> {
    let source = crate::source::Source::new(file.to_owned());
    match output {
        Some(output) => Ok(source.load_for(output, console)?.asset().clone()),
        None => source.load(console),
    }
}

/// Reads and checks a controller, unless writing `output` would overwrite one of its sources.
pub fn load(
    paths: &[PathBuf],
    names: &Names,
    asset: Option<&Asset>,
    output: Option<&Path>,
    console: Console,
) -> Result<Machine> {
    let first = &paths[0];
    let source = match paths.iter().find(|path| is_character(path)) {
        Some(path) => {
            ensure!(paths.len() == 1, "{}: a character must be the only SOURCE", path.display());
            stored(&read_character(path, output, console)?, path, names.stored.as_deref())?
        }
        None if names.stored.is_some() => {
            bail!("--stored needs a .sinew file or a recipe as the SOURCE")
        }
        None => sinew_machine::load(paths).map_err(|found| refuse(&found, first, console))?,
    };
    if let Some(output) = output {
        output::spare(source.files(), output)?;
    }
    names.check(source, first, asset, console)
}

fn refuse(found: &Diagnostics, file: &Path, console: Console) -> anyhow::Error {
    console.diagnose(file, found).err().unwrap_or_else(|| anyhow!("{found}"))
}

fn stored(asset: &Asset, path: &Path, name: Option<&str>) -> Result<Source> {
    let file = path.display();
    let machine = match (asset.machines(), name) {
        ([], _) => bail!(
            "{file}: it stores no controller; add one with convert --controller, or a recipe's controller"
        ),
        (_, Some(name)) => asset.machine(name).with_context(|| file.to_string())?,
        ([only], None) => only,
        (several, None) => {
            let names: Vec<_> = several.iter().map(Machine::name).collect();
            bail!("{file}: it stores the controllers {names:?}; pick one with --stored NAME")
        }
    };
    Ok(Source::stored(machine, path))
}

fn pair(text: &str) -> Result<(String, String), String> {
    let pair = text.split_once('=').filter(|(old, new)| !old.is_empty() && !new.is_empty());
    let (old, new) = pair.ok_or("expected two names, as in Walk=Walk_Loop")?;
    Ok((old.into(), new.into()))
}
