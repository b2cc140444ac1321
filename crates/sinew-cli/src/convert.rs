//! `sinew convert`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sinew::Asset;

use crate::console::Console;
use crate::source::Source;
use crate::{numbers, output, summary};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: .sinew or .glb [default: FILE, ending in .sinew]
    #[arg(short, long, value_name = "OUT", value_parser = output::ending_in(&["sinew", "glb"]))]
    output: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
}

pub fn run(args: &Args, console: Console) -> Result<()> {
    let output = args.output.clone().unwrap_or_else(|| args.source.file.with_extension("sinew"));
    console.summarize(&convert(&args.source, &output, console)?)
}

/// Converts and writes a file, and returns the summary.
pub fn convert(source: &Source, output: &Path, console: Console) -> Result<String> {
    let conversion = source.load_for(output, console)?;
    let asset = conversion.asset();
    if console.is_strict() {
        console.warn(output, &rehearse(asset, output)?)?;
    }
    output::make_folder(output)?;
    let losses = sinew_convert::write(asset, output)?;
    console.warn(output, &losses)?;
    let dropped = match conversion.warnings().len() + losses.len() {
        0 => "nothing".into(),
        count => format!("see the {} above", numbers::count(count, "warning", "warnings")),
    };
    Ok(format!("Wrote {}  dropped  {dropped}\n", summary::describe(asset, output)?))
}

/// The warnings that writing would give, found without touching the output.
fn rehearse(asset: &Asset, output: &Path) -> Result<Vec<String>> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    Ok(sinew_convert::write(asset, folder.path().join(output.file_name().unwrap_or_default()))?)
}
