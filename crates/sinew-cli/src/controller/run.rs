//! `sinew controller run`

use anyhow::{Result, bail};
use serde::Serialize;
use sinew::machine::Stepper;
use sinew::{Controller, Time};

use super::Subject;
use crate::console::{self, Console, table};
use crate::numbers;
use crate::timeline::{self, Driven, Setting, Timeline, Transition};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Set a flag to 1 or 0, pull a trigger with 1, or set a float; may be repeated
    #[arg(long, value_name = "TIME:NAME=VALUE", value_parser = timeline::setting)]
    set: Vec<Setting>,
    /// The seconds to simulate
    #[arg(long, value_name = "S", value_parser = numbers::time, allow_negative_numbers = true)]
    until: Time,
    /// The seconds in one update; inputs apply at their own times [default: all at once]
    #[arg(long, value_name = "S", value_parser = step, allow_negative_numbers = true)]
    step: Option<Time>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    transitions: &'a [Transition],
}

pub fn run(args: &Args, console: Console) -> Result<()> {
    let (machine, asset) = args.subject.load(None, console)?;
    let mut timeline = Timeline::new(&args.set, &machine)?;
    match asset {
        Some(asset) => play(args, &mut timeline, Controller::new(&asset, &machine)?)?,
        None => {
            if let Some(name) = machine.definition().marker_ranges.first() {
                bail!(
                    "the marker range {name:?} needs the clips' times; give the character with --asset"
                );
            }
            play(args, &mut timeline, Stepper::new(&machine))?;
        }
    }
    console.warn(&args.subject.sources[0], &timeline.warnings)?;
    if args.json {
        return console::print_json(&Report { transitions: &timeline.transitions });
    }
    let count = numbers::count(timeline.transitions.len(), "transition", "transitions");
    let rows =
        timeline.transitions.into_iter().map(|Transition { time, layer, from, to, blend }| {
            [format!("{time:.3} s"), layer, from, to, format!("{blend} s")]
        });
    console::print(|out| {
        writeln!(out, "{count} in {} s", args.until.seconds())?;
        table(out, ["Time", "Layer", "From", "To", "Blend"], rows)
    })
}

fn play(args: &Args, timeline: &mut Timeline, mut driven: impl Driven) -> Result<()> {
    let mut now = Time::ZERO;
    loop {
        now = args.until.min(now + args.step.unwrap_or(args.until));
        timeline.play_to(now, &mut driven)?;
        if now == args.until {
            return Ok(());
        }
    }
}

fn step(text: &str) -> Result<Time, String> {
    let step = Some(numbers::time(text)?).filter(|step| step.seconds() >= 1e-4);
    step.ok_or_else(|| "must be 0.0001 or more".into())
}
