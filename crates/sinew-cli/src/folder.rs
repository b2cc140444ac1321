//! Converting every model in a folder, several at a time.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;
use sinew_convert::Outputs;

use crate::console::{self, Console};
use crate::{numbers, output};

/// Converts the models directly in `folder` to files of `format` in `into`. One that fails is reported,
/// and the rest go on. They are written in order of name, so the same one always wins a clash.
pub fn convert_all<T: Send>(
    folder: &Path,
    into: &Path,
    format: &str,
    console: Console,
    convert: impl Fn(&Path, &Path) -> Result<T> + Sync,
    write: impl Fn(T, &Path, &mut Outputs) -> Result<()>,
) -> Result<()> {
    let output_of =
        |input: &Path| into.join(input.file_name().unwrap_or_default()).with_extension(format);
    let in_place = same_file::is_same_file(folder, into).unwrap_or(false);
    let inputs = models(folder, in_place.then_some(format))?;
    let mut outputs = Outputs::default();
    outputs.spare(&inputs);
    // Windows and macOS tell no cases apart.
    let key = |input: &Path| output_of(input).to_string_lossy().to_lowercase();
    let firsts: HashMap<_, _> = inputs.iter().rev().map(|input| (key(input), input)).collect();
    let job = |input: &PathBuf| match firsts[&key(input)] {
        first if first == input => convert(input, &output_of(input)),
        first => Err(anyhow!(
            "{}: {} is {}'s; convert this one by itself, under another name",
            input.display(),
            output_of(input).display(),
            first.display()
        )),
    };
    let bar = console.progress("converting", inputs.len());
    let mut failed = 0;
    for batch in inputs.chunks(rayon::current_num_threads() * 4) {
        let converted: Vec<_> = batch.par_iter().with_max_len(1).map(job).collect();
        for (input, converted) in batch.iter().zip(converted) {
            let written = converted.and_then(|files| write(files, &output_of(input), &mut outputs));
            failed += usize::from(written.inspect_err(console::tell_error).is_err());
            bar.inc(1);
        }
    }
    let all = numbers::count(inputs.len(), "file", "files");
    ensure!(failed == 0, "{}: {failed} of {all} could not be converted", folder.display());
    Ok(())
}

/// In order of name, without those that are `converted` already and what an earlier run has written.
/// A `.bbanim` goes with its model, and a recipe stands in for the models of its name.
fn models(folder: &Path, converted: Option<&str>) -> Result<Vec<PathBuf>> {
    let entries =
        folder.read_dir().with_context(|| format!("{}: cannot be read", folder.display()))?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| {
        let hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !hidden
            && !file.is_dir()
            && sinew_convert::is_readable(file)
            && !output::ends_in(file, "bbanim")
            && !converted.is_some_and(|format| output::ends_in(file, format))
    });
    let is_output = |file: &Path| {
        output::ends_in(file, "sinew")
            || output::ends_in(file, "bbmod")
            || Outputs::is_made_by_sinew(file)
    };
    let sources = files.iter().filter(|file| !is_output(file));
    // On Windows and macOS, an output keeps the case of the file that it replaces.
    let stem = |file: &PathBuf| file.with_extension("").to_string_lossy().to_lowercase();
    let stems: HashSet<_> = sources.map(stem).collect();
    files.retain(|file| !(is_output(file) && stems.contains(&stem(file))));
    for file in &mut files {
        let recipe = file.with_extension("toml");
        if sinew_convert::is_recipe(&recipe) {
            *file = recipe;
        }
    }
    files.sort();
    files.dedup();
    ensure!(!files.is_empty(), "{}: there is no model to convert in this folder", folder.display());
    Ok(files)
}
