//! Deciding what becomes of every file before any is written.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use sinew::StagedFile;

use super::ledger;
use crate::error::{Error, Fault, fault};
use crate::files::extension;
use crate::warning::{Cause, Warning};
use crate::write::{Claim, Encoded};

const INPUT: &str = "this is an input, which is never overwritten; name another output";

/// Writes the files of one run. It replaces what was asked for and what Sinew made itself, and never
/// an input, a file that someone changed, or another output of the run.
#[derive(Debug, Default)]
pub struct Outputs {
    inputs: Vec<PathBuf>,
    /// The checksums of the files so far. Windows and macOS tell no cases apart, so these are in lower case.
    planned: HashMap<String, u32>,
}

/// Files that are safe to write.
#[derive(Debug, Default)]
#[must_use]
pub struct Plan<'a> {
    writes: Vec<(&'a Path, &'a [u8])>,
    made: Vec<(&'a Path, u32)>,
    kept: Vec<PathBuf>,
    warnings: Vec<Warning>,
}

impl Outputs {
    /// Adds files that no output may replace, under any spelling or link.
    pub fn spare(&mut self, inputs: impl IntoIterator<Item = impl Into<PathBuf>>) {
        self.inputs.extend(inputs.into_iter().map(Into::into));
    }

    /// Refuses a path early, as [`plan`](Self::plan) would.
    ///
    /// # Errors
    /// It is an input's.
    pub fn check(&self, path: &Path) -> Result<(), Error> {
        if self.is_input(path) { Err(Error::new(path, fault!("{INPUT}"))) } else { Ok(()) }
    }

    fn is_input(&self, path: &Path) -> bool {
        // `new/../hero.glb` leads to an input only once `new` exists.
        if path.components().any(|step| step == Component::ParentDir) {
            let _ = make_folder(path);
        }
        let is_same = |input: &PathBuf| same_file::is_same_file(input, path).unwrap_or(false);
        path.is_file() && self.inputs.iter().filter(|input| input.is_file()).any(is_same)
    }

    /// Whether Sinew made this file, unasked for its name, and nobody has changed it.
    pub fn is_made_by_sinew(path: &Path) -> bool {
        let made = ledger::checksum(path);
        made.is_some() && made == fs::read(path).ok().as_deref().map(ledger::checksum_of)
    }

    /// Decides what becomes of each file. All go into one folder.
    ///
    /// # Errors
    /// A file would replace an input or another output, or its [`Claim`] forbids it.
    pub fn plan<'a>(
        &mut self,
        all: impl IntoIterator<Item = &'a Encoded>,
    ) -> Result<Plan<'a>, Error> {
        let mut plan = Plan::default();
        for encoded in all {
            self.spare(&encoded.inputs);
            let has_older_model = encoded.files[0].0.is_file();
            for (path, bytes, claim) in &encoded.files {
                let added = self.add(&mut plan, path, bytes, *claim, has_older_model);
                added.map_err(|fault| Error::new(path, fault))?;
            }
        }
        Ok(plan)
    }

    fn add<'a>(
        &mut self,
        plan: &mut Plan<'a>,
        path: &'a Path,
        bytes: &'a [u8],
        claim: Claim,
        has_older_model: bool,
    ) -> Result<(), Fault> {
        let checksum = ledger::checksum_of(bytes);
        let key = path.to_string_lossy().to_lowercase();
        if *self.planned.entry(key).or_insert(checksum) != checksum {
            return Err(fault!("another model of the folder has another file of this name"));
        }
        let is_input = self.is_input(path);
        if is_input && claim != Claim::Editable {
            return Err(fault!("{INPUT}"));
        }
        // No other program makes a `.sinew` file, and nobody edits one.
        let is_ours = claim == Claim::Named || extension(path) == "sinew" && !path.is_symlink();
        if is_ours || path.symlink_metadata().is_err() {
            plan.writes.push((path, bytes));
            plan.made.extend((!is_ours).then_some((path, checksum)));
            return Ok(());
        }
        let is_plain = path.is_file() && !path.is_symlink();
        let is_needed = claim != Claim::Editable && extension(path) != "txt";
        let older = match is_plain.then(|| fs::read(path)).transpose() {
            // On Windows, another program can hold a file so that nobody else may read it.
            Err(cause) if is_needed => {
                return Err(fault!("cannot be read, so it is not overwritten: {cause}"));
            }
            older => older.ok().flatten(),
        };
        let found = older.as_deref().map(ledger::checksum_of);
        let made = ledger::checksum(path);
        let is_unchanged = is_plain && !is_input && made.is_some() && found == made;
        let is_older_part = claim == Claim::PartOfModel
            && has_older_model
            && made.is_none()
            && older.as_deref().is_some_and(is_clip_or_log);
        if found == Some(checksum) || is_unchanged || is_older_part {
            plan.writes.extend((found != Some(checksum)).then_some((path, bytes)));
            plan.made.push((path, checksum));
        } else if is_needed {
            return Err(fault!(
                "Sinew did not make this file, or it was changed since, so it is not overwritten; \
                 move it away, or name another output"
            ));
        } else {
            plan.kept.push(path.into());
            let warning = Warning { file: path.into(), ..Cause::Kept.into() };
            plan.warnings.extend((made != Some(checksum)).then_some(warning));
        }
        Ok(())
    }
}

impl Plan<'_> {
    /// The files that someone changed, which are left as they are.
    #[must_use]
    pub fn kept(&self) -> &[PathBuf] {
        &self.kept
    }

    /// One for each file that is kept although there is something new to put in it.
    #[must_use]
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Writes the files. None takes an older one's place until all have been written.
    ///
    /// # Errors
    /// A file cannot be written.
    pub fn write(self) -> Result<(), Error> {
        // Each write waits for the disk, and they can wait together.
        let staged = self.writes.par_iter().map(|&(path, bytes)| {
            let file = make_folder(path).and_then(|()| StagedFile::new(path, bytes));
            Ok((path, file.map_err(|cause| unwritten(path, cause))?))
        });
        commit(staged.collect::<Result<_, Error>>()?, self.made)
    }
}

/// The ledger gets the files that were replaced before a failure too, or they would pass for edited.
fn commit(staged: Vec<(&Path, StagedFile)>, mut made: Vec<(&Path, u32)>) -> Result<(), Error> {
    let mut pending: HashSet<_> = staged.iter().map(|(path, _)| *path).collect();
    let committed = staged.into_iter().try_for_each(|(path, file)| {
        file.commit().map_err(|cause| unwritten(path, cause))?;
        pending.remove(path);
        Ok(())
    });
    made.retain(|(path, _)| !pending.contains(path));
    let recorded = ledger::record(&made).map_err(|cause| unwritten(made[0].0, cause));
    committed.and(recorded)
}

fn unwritten(path: &Path, cause: std::io::Error) -> Error {
    Error::new(path, fault!("cannot be written: {cause}"))
}

impl Encoded {
    /// Writes the files as [`Outputs`] does. Gives the warnings of encoding them and of writing them.
    ///
    /// # Errors
    /// As for [`Outputs::plan`] and [`Plan::write`].
    pub fn write(&self) -> Result<Vec<Warning>, Error> {
        let plan = Outputs::default().plan([self])?;
        let warnings = [self.warnings(), plan.warnings()].concat();
        plan.write().map(|()| warnings)
    }
}

/// As any release of BBMOD's converter starts them.
fn is_clip_or_log(bytes: &[u8]) -> bool {
    ["BBANIM", "bbanim", "Nodes:", "Vertex format:"]
        .iter()
        .any(|it| bytes.starts_with(it.as_bytes()))
}

fn make_folder(file: &Path) -> std::io::Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(Path::new("")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_was_replaced_before_a_failure_stays_sinews() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["first.bbanim", "blocked.bbanim"].map(|name| folder.path().join(name));
        let staged = paths.iter().map(|path| (&**path, StagedFile::new(path, b"new").unwrap()));
        let staged = staged.collect();
        fs::create_dir(&paths[1]).unwrap();
        let made = paths.iter().map(|path| (&**path, ledger::checksum_of(b"new"))).collect();
        assert!(commit(staged, made).unwrap_err().to_string().contains("blocked.bbanim"));
        assert!(Outputs::is_made_by_sinew(&paths[0]));
        assert_eq!(ledger::checksum(&paths[1]), None);
    }
}
