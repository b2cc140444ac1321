//! `sinew convert`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::error::ErrorKind;
use serde_json::json;
use sinew::Asset;
use sinew_convert::{Claim, Conversion, Encoded, Outputs};

use crate::console::{self, Console, printable};
use crate::machine::Attached;
use crate::source::Source;
use crate::{folder, numbers, output, summary, warnings};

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
    /// Write the clips of all files as a library, which any humanoid plays at run time
    #[arg(long, conflicts_with_all = ["controller", "pack"], requires = "output")]
    library: bool,
    /// Print the files and the warnings as JSON, in a line for each model
    #[arg(long)]
    json: bool,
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
    source.library = args.library;
    if source.file.is_dir() {
        let into = args.output.as_ref().unwrap_or(&source.file);
        ensure!(
            into.is_dir() || !FORMATS.iter().any(|format| output::ends_in(into, format)),
            "{}: a folder converts into a folder, not {}; pick the format with --format",
            source.file.display(),
            into.display()
        );
        let quiet = console.without_progress();
        let convert = |input: &Path, output: &Path| {
            Converted::new(&source.with_file(input), &args.controller, output, quiet)
        };
        let style = if args.json { Style::Json } else { Style::Line };
        let write = |converted: Converted, _: &Path, outputs: &mut Outputs| {
            converted.write(Claim::Derived, outputs, style, console)
        };
        return folder::convert_all(&source.file, into, format, console, convert, write);
    }
    let output = args.output.clone().unwrap_or_else(|| source.file.with_extension(format));
    let allowed = if args.format.is_some() { &[format][..] } else { &FORMATS };
    if !allowed.iter().any(|format| output::ends_in(&output, format)) {
        let endings = allowed.join(" or .");
        let message = format!("{}: the name must end in .{endings}\n", output.display());
        clap::Error::raw(ErrorKind::InvalidValue, message).exit();
    }
    let claim = if args.output.is_some() { Claim::Named } else { Claim::Derived };
    let style = if args.json { Style::Json } else { Style::Summary };
    let converted = Converted::new(&source, &args.controller, &output, console)?;
    converted.write(claim, &mut Outputs::default(), style, console)
}

/// How to tell what was written.
#[derive(Clone, Copy)]
pub enum Style {
    Summary,
    Line,
    Json,
}

/// A file that is converted, and not yet written.
pub struct Converted {
    conversion: Conversion,
    /// With the controller.
    asset: Asset,
    encoded: Encoded,
    output: PathBuf,
}

impl Converted {
    /// The controller replaces a stored one of its name.
    pub fn new(
        source: &Source,
        controller: &Attached,
        output: &Path,
        console: Console,
    ) -> Result<Self> {
        let conversion = source.load_for(output, console)?;
        let mut asset = conversion.asset().clone();
        if let Some(machine) = controller.load(&asset, output, console)? {
            let others = asset.machines().iter().filter(|stored| stored.name() != machine.name());
            asset = asset
                .to_builder()
                .set_machines(others.cloned())
                .machine(machine.clone())
                .build()?;
        }
        let encoded = sinew_convert::encode(&asset, output)?;
        console.report(encoded.warnings())?;
        Ok(Self { conversion, asset, encoded, output: output.to_owned() })
    }

    pub fn write(
        self,
        claim: Claim,
        outputs: &mut Outputs,
        style: Style,
        console: Console,
    ) -> Result<()> {
        let Self { conversion, asset, encoded, output } = self;
        let encoded = encoded.with_claim(claim);
        outputs.spare(conversion.inputs());
        let written = output::write_all(&encoded, outputs, console)?;
        let warnings = [conversion.warnings(), encoded.warnings(), &written.warnings].concat();
        let name = |path: &Path| path.display().to_string();
        let kept = Vec::from_iter(written.kept.iter().map(|path| name(path)));
        let files = encoded.files().map(|(path, _)| name(path)).filter(|file| !kept.contains(file));
        let files: Vec<_> = files.collect();
        drop(encoded);
        match style {
            Style::Json => {
                let warnings = warnings::to_json(&warnings);
                console::print_json(&json!({ "files": files, "kept": kept, "warnings": warnings }))
            }
            Style::Line => console.summarize(&format!("Wrote {}\n", printable(&name(&output)))),
            Style::Summary => {
                let mut text = summary::maps(conversion.joint_maps())?;
                text += &format!("Wrote {}", summary::describe(&asset, &output)?);
                if files.len() > 1 {
                    let beside = numbers::count(files.len() - 1, "more file", "more files");
                    text += &format!("  beside   {beside}\n");
                }
                if !kept.is_empty() {
                    text += &format!("  kept     {}\n", printable(&kept.join(", ")));
                }
                let dropped = match warnings.len() {
                    0 => "nothing".into(),
                    count => {
                        format!("see the {} above", numbers::count(count, "warning", "warnings"))
                    }
                };
                console.summarize(&format!("{text}  dropped  {dropped}\n"))
            }
        }
    }
}
