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
#[derive(clap::Args)]
pub struct Attached {
    /// A controller: a .toml, a .sinew that stores one, or a .fsm for each layer from the bottom
    #[arg(id = "controller", long, value_name = "SOURCE", num_args = 1.., group = "motion")]
    pub sources: Vec<PathBuf>,
    #[command(flatten)]
    names: Names,
}

impl Attached {
    pub fn new(source: PathBuf) -> Self {
        Self { sources: vec![source], names: Names::default() }
    }

    /// As [`load`], if a controller was given.
    pub fn load(&self, asset: &Asset, output: &Path, console: Console) -> Result<Option<Machine>> {
        if self.sources.is_empty() {
            let Names { map, stored } = &self.names;
            ensure!(map.is_empty() && stored.is_none(), "--map and --stored need --controller");
            return Ok(None);
        }
        load(&self.sources, &self.names, Some(asset), Some(output), console).map(Some)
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
    let refuse = |found: Diagnostics| {
        console.diagnose(first, &found).err().unwrap_or_else(|| anyhow!("{found}"))
    };
    let mut source = match paths.iter().find(|path| output::ends_in(path, "sinew")) {
        Some(path) => {
            ensure!(paths.len() == 1, "{}: a .sinew file must be the only SOURCE", path.display());
            stored(path, names.stored.as_deref())?
        }
        None if names.stored.is_some() => bail!("--stored needs a .sinew file as the SOURCE"),
        None => sinew_machine::load(paths).map_err(refuse)?,
    };
    if let Some(output) = output {
        source.files().iter().try_for_each(|file| output::spare_input(file, output))?;
    }
    source.rename(&names.map).map_err(refuse)?;
    console.diagnose(first, &source.check(asset))?;
    Ok(source.machine().clone())
}

fn stored(path: &Path, name: Option<&str>) -> Result<Source> {
    let (asset, file) = (Asset::load(path)?, path.display());
    let machine = match (asset.machines(), name) {
        ([], _) => bail!("{file}: it stores no controller; add one with convert --controller"),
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
