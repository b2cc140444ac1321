//! `sinew controller`

mod run;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sinew::Asset;
use sinew::machine::{Machine, Placing, Plays, State};
use sinew_convert::Claim;
use sinew_machine::Language;

use crate::console::{self, Console};
use crate::machine::{self, Names};
use crate::output::{File, ending_in, ends_in};
use crate::summary;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find mistakes: unknown names, dead ends, conditions that overlap or never hold
    Check(Subject),
    /// Draw the layers, states and transitions
    Graph(Graph),
    /// Generate a C++ header or a Rust module
    Codegen(Codegen),
    /// Play a timeline of inputs, and list the transitions taken
    Run(run::Args),
}

/// The controller that a command works on.
#[derive(clap::Args)]
pub struct Subject {
    /// A .toml, a .sinew or a recipe that has a controller, or a .fsm for each layer from the bottom
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// The character, unless SOURCE is one; without any, clips and joints go unchecked and END is an
    /// ordinary input
    #[arg(long, value_name = "FILE")]
    asset: Option<PathBuf>,
    #[command(flatten)]
    names: Names,
}

#[derive(clap::Args)]
pub struct Graph {
    #[command(flatten)]
    subject: Subject,
    /// The file to write: .svg, .dot or .gv [default: DOT on stdout]
    #[arg(short, long, value_name = "OUT", value_parser = ending_in(&["svg", "dot", "gv"]))]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Codegen {
    #[command(flatten)]
    subject: Subject,
    /// The language [default: rust if OUT ends in .rs, or else cpp]
    #[arg(long, value_enum)]
    lang: Option<Lang>,
    /// The name to generate under [default: the controller's]
    #[arg(long)]
    name: Option<String>,
    /// The file to write [default: stdout]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Lang {
    Cpp,
    Rust,
}

pub fn run(command: &Command, console: Console) -> Result<()> {
    match command {
        Command::Check(subject) => check(subject, console),
        Command::Graph(args) => graph(args, console),
        Command::Codegen(args) => codegen(args, console),
        Command::Run(args) => run::run(args, console),
    }
}

impl Subject {
    /// Reads and checks the controller, unless writing `output` would overwrite what is read.
    fn load(&self, output: Option<&Path>, console: Console) -> Result<(Machine, Option<Asset>)> {
        let read = |file: &PathBuf| machine::read_character(file, output, console);
        // Other names are for another character.
        if let ([file], None) = (&self.sources[..], &self.asset)
            && machine::is_character(file)
            && !self.names.renames()
        {
            let asset = read(file)?;
            return Ok((self.names.pick_from(&asset, file, console)?, Some(asset)));
        }
        let asset = self.asset.as_ref().map(read).transpose()?;
        Ok((machine::load(&self.sources, &self.names, asset.as_ref(), output, console)?, asset))
    }
}

fn check(subject: &Subject, console: Console) -> Result<()> {
    let (machine, asset) = subject.load(None, console)?;
    let unchecked =
        if asset.is_none() { "Clips and joints are checked with --asset.\n" } else { "" };
    console.summarize(&format!("Checked {}\n{unchecked}", summary::controller(&machine)))
}

fn graph(Graph { subject, output }: &Graph, console: Console) -> Result<()> {
    let output = output.as_deref();
    let (machine, _) = subject.load(output, console)?;
    let is_svg = output.is_some_and(|output| ends_in(output, "svg"));
    let draw = if is_svg { sinew_machine::to_svg } else { sinew_machine::to_dot };
    deliver(&draw(&machine), output, console)
}

fn codegen(Codegen { subject, lang, name, output }: &Codegen, console: Console) -> Result<()> {
    let output = output.as_deref();
    let machine = match subject.load(output, console)? {
        (machine, Some(asset)) => machine.with_sync_times(&asset)?,
        (machine, None) => {
            refuse_without_asset(&machine)?;
            machine
        }
    };
    let language = match lang {
        Some(Lang::Rust) => Language::Rust,
        None if output.is_some_and(|output| ends_in(output, "rs")) => Language::Rust,
        Some(Lang::Cpp) | None => Language::Cpp,
    };
    deliver(&sinew_machine::generate(&machine, language, name.as_deref()), output, console)
}

/// Refuses a machine that needs times which only the clips have.
fn refuse_without_asset(machine: &Machine) -> Result<()> {
    const CURE: &str = "give the character with --asset";
    let definition = machine.definition();
    let states = || definition.layers.iter().flat_map(|layer| &layer.states);
    let is_synced =
        |state: &State| matches!(&state.plays, Plays::Space(space) if !space.sync.is_empty());
    ensure!(
        !states().any(is_synced),
        "a blend space keeps its clips in step by their markers; {CURE}"
    );
    let is_unplaced = |state: &State| matches!(&state.plays, Plays::Space(space) if space.placing == Placing::Pending);
    ensure!(!states().any(is_unplaced), "a blend space takes its positions from its clips; {CURE}");
    for (index, name) in definition.marker_ranges.iter().enumerate() {
        let mut windows = states().flat_map(|state| &state.windows);
        let is_placed = windows.any(|window| window.range.index() == index);
        ensure!(is_placed, "the marker range {name:?} is in the clips; {CURE}");
    }
    Ok(())
}

fn deliver(text: &str, output: Option<&Path>, console: Console) -> Result<()> {
    match output {
        Some(output) => File::text(text).write(output, Claim::Named, console),
        None => console::print(|out| out.write_all(text.as_bytes())),
    }
}
