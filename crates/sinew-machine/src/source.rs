//! Loading a controller from its files.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use sinew::Asset;
use sinew::machine::{Definition, Machine};

use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::draft::Draft;
use crate::include::{Includes, Open};
use crate::origin::LayerOrigin;
use crate::text::{File, Reader, read_from_disk};
use crate::value::{Table, Value};
use crate::{assemble, check, qfsm, toml};

/// Reads a controller. Each `.fsm` file that no other includes is a layer, the first at the bottom; a
/// `.toml` file is a whole controller.
///
/// # Errors
/// A file cannot be read or understood. What is only doubtful is left to [`Source::check`].
pub fn load(paths: &[impl AsRef<Path>]) -> Result<Source, Diagnostics> {
    load_with(paths, &read_from_disk)
}

/// As [`load`], with each file's bytes from `read`.
///
/// # Errors
/// As for [`load`].
pub fn load_with(paths: &[impl AsRef<Path>], read: Reader<'_>) -> Result<Source, Diagnostics> {
    let open = |path: &Path| File::read(path, read);
    let root = |path: &Path| open(path).map_err(|cause| Diagnostic::about_file(path, cause));
    let files = paths.iter().map(|path| root(path.as_ref())).collect::<Result<_>>()?;
    Source::new(files, &open)
}

/// As [`load`], from each file's name and text. If one is TOML, the others are there for it to include.
///
/// # Errors
/// As for [`load`].
pub fn load_text(files: &[(impl AsRef<Path>, impl AsRef<str>)]) -> Result<Source, Diagnostics> {
    let files: Vec<_> =
        files.iter().map(|(name, text)| File::new(name.as_ref(), text.as_ref())).collect();
    let has_toml = files.iter().any(|file| is_toml(file));
    let roots = files.iter().filter(|file| is_toml(file) == has_toml).cloned().collect();
    Source::new(roots, &|path| {
        let found = files.iter().find(|file| plain(&file.path) == plain(path));
        found.cloned().ok_or_else(|| format!("{} is not among the texts given", path.display()))
    })
}

/// By its extension, or else by how it starts.
fn is_toml(file: &File) -> bool {
    let is = |wanted| {
        file.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
    };
    is("toml") || !is("fsm") && !file.text.trim_start().starts_with('<')
}

/// The path with its `.` and `..` worked out.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components().filter(|&part| part != Component::CurDir) {
        if part == Component::ParentDir && plain.file_name().is_some() {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// A controller, and where each part of it was written.
#[derive(Clone, Debug)]
pub struct Source {
    machine: Machine,
    files: Vec<PathBuf>,
    origins: Vec<LayerOrigin>,
    /// What was doubtful in the text itself.
    warnings: Vec<Diagnostic>,
}

impl Source {
    fn new(roots: Vec<Arc<File>>, open: Open<'_>) -> Result<Self, Diagnostics> {
        let mut includes = Includes::new(open);
        let draft = match roots.iter().find(|file| is_toml(file)) {
            None => diagrams(&roots, open, &mut includes)?,
            Some(file) if roots.len() > 1 => {
                let rule = "a TOML file is a whole controller, so give it alone; \
                            a layer in it can include a diagram with file = \"name.fsm\"";
                return Err(file.place(0..0).error(rule).into());
            }
            Some(file) => toml::read(file, &mut includes)?,
        };
        let Includes { mut included, warnings, .. } = includes;
        included.retain(|path| roots.iter().all(|root| root.path != *path));
        let files = roots.iter().map(|root| root.path.clone()).chain(included).collect();
        let (machine, origins) = assemble::machine(&draft)?;
        let mut source = Self { machine, files, origins, warnings };
        source.map_names(&draft.settings, "clips", "clip", Names::CLIPS)?;
        source.map_names(&draft.settings, "joints", "joint", Names::JOINTS)?;
        Ok(source)
    }

    /// A controller that has no text, such as one from the `.sinew` file at `path`, so that it can be
    /// checked and renamed. Its diagnostics name a layer and a state in place of a line.
    #[must_use]
    pub fn stored(machine: &Machine, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let layers = machine.definition().layers.iter();
        Self {
            machine: machine.clone(),
            files: vec![path.into()],
            origins: layers.map(|layer| LayerOrigin::stored(layer, path)).collect(),
            warnings: Vec::new(),
        }
    }

    /// The controller.
    #[must_use]
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// Every file that was read, the included ones too: what a build script should watch.
    #[must_use]
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Gives clips and joints other names, all at once, for a character that calls them so.
    ///
    /// # Errors
    /// A name to change is given twice, or the controller has no such clip or joint. Nothing is changed.
    pub fn rename(
        &mut self,
        names: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Result<(), Diagnostics> {
        let names = names.iter().map(|(from, to)| (from.as_ref(), to.as_ref()));
        self.replace(names, "clip or joint", Names::BOTH)
            .map_err(|(_, cause)| Diagnostic::about_file(&self.files[0], cause).into())
    }

    /// Looks for what cannot work, which is an error, and for what is probably not meant, which is a
    /// warning. Clips, joints and markers are looked up only if there is an asset.
    pub fn check(&self, asset: Option<&Asset>) -> Diagnostics {
        let mut all = self.warnings.clone();
        all.extend(check::machine(&self.machine, &self.origins, asset, &self.files[0]));
        all.sort_by_key(|one| {
            (self.files.iter().position(|file| *file == one.file), one.line, one.column)
        });
        let is_stored = self.origins.iter().any(|origin| !origin.has_lines);
        Diagnostics(if is_stored { all.iter().map(Diagnostic::inlined).collect() } else { all })
    }

    /// Applies one of a TOML file's tables of names.
    fn map_names(
        &mut self,
        root: &Table,
        key: &str,
        noun: &'static str,
        which: Names,
    ) -> Result<()> {
        let Some(Table(table)) = root.get(key).map(Value::table).transpose()? else {
            return Ok(());
        };
        let targets: Vec<_> = table.iter().map(|(_, to)| to.text()).collect::<Result<_>>()?;
        let names = table.iter().zip(&targets).map(|((from, _), to)| (&*from.text, &*to.text));
        self.replace(names, noun, which).map_err(|(index, cause)| table[index].0.place.error(cause))
    }

    /// An error comes with the index of its pair.
    fn replace<'a>(
        &mut self,
        names: impl Iterator<Item = (&'a str, &'a str)>,
        noun: &'static str,
        which: Names,
    ) -> Result<(), (usize, String)> {
        let mut definition = self.machine.definition().clone();
        let mut used = Vec::new();
        let mut seen = HashSet::new();
        which.visit(&mut definition, |name| {
            used.extend(seen.insert(name.to_owned()).then(|| name.to_owned()));
            None
        });
        let mut new_names = HashMap::new();
        for (index, (from, to)) in names.enumerate() {
            let found = sinew::names::find(noun, from, used.iter().map(String::as_str));
            let found = found.map_err(|cause| (index, format!("cannot rename: {cause}")))?;
            if new_names.insert(&used[found], to).is_some() {
                return Err((index, format!("{from:?} is renamed twice")));
            }
        }
        which.visit(&mut definition, |name| new_names.get(&name.to_owned()).map(|&to| to.into()));
        self.machine = Machine::new(definition).map_err(|cause| (0, cause.to_string()))?;
        Ok(())
    }
}

/// Each is a layer, unless another holds it as a nested machine. The controller takes its bottom
/// layer's name.
fn diagrams(files: &[Arc<File>], open: Open<'_>, includes: &mut Includes<'_>) -> Result<Draft> {
    let mut survey = Includes::new(open);
    files.iter().try_for_each(|file| qfsm::read(file, &mut survey).map(drop))?;
    let is_nested =
        |file: &File| survey.included.iter().any(|path| plain(path) == plain(&file.path));
    let layers =
        files.iter().filter(|file| !is_nested(file)).map(|file| qfsm::read(file, includes));
    let layers: Vec<_> = layers.collect::<Result<_>>()?;
    let none =
        || Diagnostic::about_file(Path::new(""), "a controller needs a .toml or an .fsm file");
    Ok(Draft {
        name: layers.first().ok_or_else(none)?.name.clone(),
        settings: Table::default(),
        layers,
    })
}

/// Which of a definition's names to rename.
#[derive(Clone, Copy)]
struct Names {
    clips: bool,
    joints: bool,
}

impl Names {
    const CLIPS: Self = Self { clips: true, joints: false };
    const JOINTS: Self = Self { clips: false, joints: true };
    const BOTH: Self = Self { clips: true, joints: true };

    fn visit(self, definition: &mut Definition, mut new_name: impl FnMut(&str) -> Option<String>) {
        if self.clips {
            definition.rename_clips(&mut new_name);
        }
        if self.joints {
            definition.rename_joints(&mut new_name);
        }
    }
}
