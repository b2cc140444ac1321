//! `sinew bbmod`, which is also what runs when the program is named `BBMOD`.

mod line;
mod switches;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use sinew_convert::bbmod::Flags;

use crate::console::{self, Console, printable};
use crate::folder::{self, Claims, Job};
use crate::{numbers, output};
use line::Line;

#[derive(clap::Args)]
pub struct Args {
    /// INPUT [OUTPUT] [-option=value]...; `sinew bbmod -h` lists the options
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

/// BBMOD's grammar is not the other commands', so it gets its words as they are.
pub fn run_if_called() -> Option<Result<()>> {
    let mut words = std::env::args_os();
    let program = PathBuf::from(words.next()?);
    let named = program.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("bbmod"));
    let called = named || words.next()? == "bbmod";
    called.then(|| run(&Args { words: words.collect() }, Console::default()))
}

pub fn run(args: &Args, console: Console) -> Result<()> {
    let Line { paths, flags, console, answer, warnings } = Line::parse(&args.words, console)?;
    if let Some(text) = answer {
        return console::print(|out| out.write_all(text.as_bytes()));
    }
    let (input, output) = match &paths[..] {
        [input] => (input, input),
        [input, output] => (input, output),
        [] => bail!("name a model or a folder to convert; -h shows how"),
        [_, _, third, ..] => bail!(
            "{0}: there is room for an input and an output only; add a clip file with --clips={0}",
            third.display()
        ),
    };
    console.warn(input, &warnings)?;
    if input.is_dir() {
        ensure!(output.is_dir(), "{}: a folder converts into one that exists", output.display());
        let convert = |job: Job<'_>| convert(&job, &flags).map(drop);
        return folder::convert_all(input, output, "bbmod", console, convert);
    }
    let names_folder = output.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(
        output.is_dir() || !names_folder,
        "{}: there is no such folder; make it first",
        output.display()
    );
    let inside = input.file_name().filter(|_| output.is_dir()).map(|name| output.join(name));
    let output = &inside.as_ref().unwrap_or(output).with_extension("bbmod");
    let folder = output.parent().filter(|&folder| folder != Path::new("") && !folder.is_dir());
    if let Some(folder) = folder {
        bail!("{}: there is no such folder; make it first", folder.display());
    }
    let beside = convert(&Job { input, output, claims: &Claims::default(), console }, &flags)?;
    let (name, beside) = (output.display(), numbers::count(beside, "file", "files"));
    console.summarize(&format!("Wrote {}, and {beside} beside it\n", printable(&name.to_string())))
}

/// Gives the number of files beside the model.
fn convert(job: &Job<'_>, flags: &Flags) -> Result<usize> {
    let encoded = sinew_convert::bbmod::convert(job.input, job.output, flags)?;
    job.console.warn(job.input, encoded.warnings())?;
    output::write_all(&encoded, &[], job.claims)?;
    Ok(encoded.files().len() - 1)
}
