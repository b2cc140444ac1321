//! Converting every model in a folder, several at a time.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use sinew_convert::Encoded;

use crate::console::{self, Console, printable};
use crate::{numbers, output};

/// One file to convert.
pub struct Job<'a> {
    pub input: &'a Path,
    pub output: &'a Path,
    pub claims: &'a Claims,
    pub console: Console,
}

/// The files that the jobs have written so far, each with a hash of its bytes.
#[derive(Default)]
pub struct Claims(Mutex<HashMap<String, u64>>);

impl Claims {
    /// Refuses a file that another job has written with other bytes. Without a prefix all BBMOD logs
    /// have one name, and there the last wins.
    pub fn take(&self, encoded: &Encoded) -> Result<()> {
        let files = encoded.files().filter(|(path, _)| !output::ends_in(path, "txt"));
        let hash = |bytes: &[u8]| foldhash::quality::FixedState::default().hash_one(bytes);
        let files: Vec<_> = files.map(|(path, bytes)| (path, hash(bytes))).collect();
        let mut taken = self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let clashes =
            |(path, hash): &&(&Path, u64)| taken.get(&key(path)).is_some_and(|other| other != hash);
        if let Some((path, _)) = files.iter().find(clashes) {
            bail!("{}: another model of the folder has another file of this name", path.display());
        }
        taken.extend(files.into_iter().map(|(path, hash)| (key(path), hash)));
        Ok(())
    }
}

/// Windows and macOS tell no cases apart.
fn key(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// Converts the models directly in `folder` to files of `format` in `into`. One that fails is reported,
/// and the rest go on.
pub fn convert_all(
    folder: &Path,
    into: &Path,
    format: &str,
    console: Console,
    convert: impl Fn(Job<'_>) -> Result<()> + Sync,
) -> Result<()> {
    let inputs = models(folder, format)?;
    let output_of =
        |input: &Path| into.join(input.file_name().unwrap_or_default()).with_extension(format);
    let mut firsts = HashMap::new();
    for input in &inputs {
        firsts.entry(key(&output_of(input))).or_insert(input);
    }
    let (bar, claims) = (console.progress("converting", inputs.len()), Claims::default());
    let converted = inputs.par_iter().with_max_len(1).filter(|&input| {
        let (output, console) = (&output_of(input), console.without_progress());
        let result = match firsts[&key(output)] {
            first if first == input => convert(Job { input, output, claims: &claims, console }),
            first => Err(anyhow!(
                "{}: {} is {}'s; convert this one by itself, under another name",
                input.display(),
                output.display(),
                first.display()
            )),
        };
        let line = format!("Wrote {}\n", printable(&output.display().to_string()));
        let told = result.and_then(|()| bar.suspend(|| console.summarize(&line)));
        bar.inc(1);
        told.inspect_err(|error| console::tell("error", &format!("{error:#}"))).is_ok()
    });
    let (failed, all) = (inputs.len() - converted.count(), inputs.len());
    let all = numbers::count(all, "file", "files");
    ensure!(failed == 0, "{}: {failed} of {all} could not be converted", folder.display());
    Ok(())
}

/// In order of name, without what an earlier run has written. A `.bbanim` goes with its model.
fn models(folder: &Path, format: &str) -> Result<Vec<PathBuf>> {
    let entries =
        folder.read_dir().with_context(|| format!("{}: cannot be read", folder.display()))?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| {
        let hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !hidden
            && !file.is_dir()
            && sinew_convert::is_readable(file)
            && !output::ends_in(file, "bbanim")
    });
    let is_output =
        |file: &Path| ["sinew", "bbmod", format].iter().any(|own| output::ends_in(file, own));
    let sources = files.iter().filter(|file| !is_output(file));
    let stems: HashSet<_> = sources.map(|file| file.with_extension("")).collect();
    files.retain(|file| {
        let is_stale = is_output(file) && stems.contains(&file.with_extension(""));
        !(is_stale || output::ends_in(file, format))
    });
    files.sort();
    ensure!(!files.is_empty(), "{}: there is no model to convert in this folder", folder.display());
    Ok(files)
}
