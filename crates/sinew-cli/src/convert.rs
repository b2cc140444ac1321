//! `sinew convert`

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::console::Console;
use crate::machine::Attached;
use crate::source::Source;
use crate::{numbers, output, summary};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: .sinew or .glb [default: FILE, ending in .sinew]
    #[arg(short, long, value_name = "OUT", value_parser = output::ending_in(&["sinew", "glb"]))]
    output: Option<PathBuf>,
    #[command(flatten)]
    controller: Attached,
    #[command(flatten)]
    source: Source,
}

pub fn run(args: &Args, console: Console) -> Result<()> {
    let output = args.output.clone().unwrap_or_else(|| args.source.file.with_extension("sinew"));
    console.summarize(&convert(&args.source, &args.controller, &output, console)?)
}

/// Converts and writes a file, and returns the summary. The controller replaces a stored one of its
/// name.
pub fn convert(
    source: &Source,
    controller: &Attached,
    output: &Path,
    console: Console,
) -> Result<String> {
    let conversion = source.load_for(output, console)?;
    let mut asset = conversion.asset().clone();
    if let Some(machine) = controller.load(&asset, output, console)? {
        let others = asset.machines().iter().filter(|stored| stored.name() != machine.name());
        asset = asset.to_builder().machines(others.cloned()).machine(machine.clone()).build()?;
    }
    let encoded = sinew_convert::encode(&asset, output)?;
    console.warn(output, encoded.warnings())?;
    output::make_folder(output)?;
    encoded.write()?;
    let dropped = match conversion.warnings().len() + encoded.warnings().len() {
        0 => "nothing".into(),
        count => format!("see the {} above", numbers::count(count, "warning", "warnings")),
    };
    Ok(format!("Wrote {}  dropped  {dropped}\n", summary::describe(&asset, output)?))
}
