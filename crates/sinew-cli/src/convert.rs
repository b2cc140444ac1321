//! `sinew convert`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::error::ErrorKind;

use crate::console::Console;
use crate::folder::{self, Claims};
use crate::machine::Attached;
use crate::source::Source;
use crate::{numbers, output, summary};

const FORMATS: [&str; 3] = ["sinew", "glb", "bbmod"];

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: .sinew, .glb or .bbmod; for a folder, the folder [default: FILE, ending in
    /// .sinew]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The format to write where no OUT file names one [default: sinew]
    #[arg(long, value_parser = FORMATS)]
    format: Option<String>,
    /// Write only the clips, as a pack that loads beside the model
    #[arg(long, conflicts_with = "controller", requires = "output")]
    pack: bool,
    #[command(flatten)]
    controller: Attached,
    #[command(flatten)]
    source: Source,
    /// Files whose clips are added, as by --clips
    #[arg(value_name = "CLIP_FILE", help_heading = None::<&str>)]
    further: Vec<PathBuf>,
}

pub fn run(args: &Args, console: Console) -> Result<()> {
    let (mut source, format) = (args.source.clone(), args.format.as_deref().unwrap_or(FORMATS[0]));
    source.clip_files.splice(..0, args.further.iter().cloned());
    source.pack = args.pack;
    if source.file.is_dir() {
        let into = args.output.as_ref().unwrap_or(&source.file);
        ensure!(
            into.is_dir() || !FORMATS.iter().any(|format| output::ends_in(into, format)),
            "{}: a folder converts into a folder, not {}; pick the format with --format",
            source.file.display(),
            into.display()
        );
        return folder::convert_all(&source.file, into, format, console, |job| {
            let source = source.with_file(job.input);
            convert(&source, &args.controller, job.output, job.claims, job.console).map(drop)
        });
    }
    let output = args.output.clone().unwrap_or_else(|| source.file.with_extension(format));
    let allowed = if args.format.is_some() { &[format][..] } else { &FORMATS };
    if !allowed.iter().any(|format| output::ends_in(&output, format)) {
        let endings = allowed.join(" or .");
        let message = format!("{}: the name must end in .{endings}\n", output.display());
        clap::Error::raw(ErrorKind::InvalidValue, message).exit();
    }
    console.summarize(&convert(&source, &args.controller, &output, &Claims::default(), console)?)
}

/// Converts and writes a file, and returns the summary. The controller replaces a stored one of its
/// name.
pub fn convert(
    source: &Source,
    controller: &Attached,
    output: &Path,
    claims: &Claims,
    console: Console,
) -> Result<String> {
    let conversion = source.load_for(output, console)?;
    let mut asset = conversion.asset().clone();
    if let Some(machine) = controller.load(&asset, output, console)? {
        let others = asset.machines().iter().filter(|stored| stored.name() != machine.name());
        asset =
            asset.to_builder().set_machines(others.cloned()).machine(machine.clone()).build()?;
    }
    let encoded = sinew_convert::encode(&asset, output)?;
    console.warn(output, encoded.warnings())?;
    output::make_folder(output)?;
    output::write_all(&encoded, conversion.inputs(), claims)?;
    let dropped = match conversion.warnings().len() + encoded.warnings().len() {
        0 => "nothing".into(),
        count => format!("see the {} above", numbers::count(count, "warning", "warnings")),
    };
    let beside = match encoded.files().len() - 1 {
        0 => String::new(),
        count => format!("  beside   {}\n", numbers::count(count, "more file", "more files")),
    };
    let maps = summary::maps(conversion.joint_maps())?;
    Ok(format!("{maps}Wrote {}{beside}  dropped  {dropped}\n", summary::describe(&asset, output)?))
}
