//! The `sinew` command. Each command has a file of its name; the other modules are what they share.

mod attach;
mod bbmod;
mod bench;
mod completions;
mod console;
mod controller;
mod convert;
mod demo;
mod examples;
mod folder;
mod ik;
mod inspect;
mod machine;
mod matching;
mod numbers;
mod output;
mod picture;
mod playback;
mod pose;
mod recipe;
mod render;
mod route;
mod shader;
mod source;
mod summary;
mod timeline;
mod warnings;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::console::Console;

/// Skeletal animation for games: convert, inspect, pose and draw rigged models.
#[derive(Parser)]
#[command(name = "sinew", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    console: Console,
}

#[derive(Subcommand)]
enum Command {
    /// Convert, play and draw the built-in character
    Demo(demo::Args),
    /// Convert a model and its clips to .sinew, .glb or .bbmod
    Convert(convert::Args),
    /// Convert as BBMOD's converter does, with its flags
    #[command(disable_help_flag = true)]
    Bbmod(bbmod::Args),
    /// Write a first recipe for a model and its clip files
    Recipe(recipe::Args),
    /// List a file's joints, meshes, materials and clips
    Inspect(inspect::Args),
    /// Print one pose, as the runtime computes it
    Pose(pose::Args),
    /// Draw a pose to a PNG, or a clip or a controller to a GIF
    Render(render::Args),
    /// Check, draw, run or generate code for an animation controller
    #[command(subcommand)]
    Controller(controller::Command),
    /// Try motion matching
    #[command(subcommand)]
    Match(matching::Command),
    /// Print the skinning shader, in WGSL, GLSL 3.30 or GLSL ES 1.00
    Shader(shader::Args),
    /// Time sampling, playing and blending on a crowd
    Bench(bench::Args),
    /// Print a script that completes these commands in your shell
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let result = bbmod::run_if_called().unwrap_or_else(|| run(parse()));
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::tell_error(&error);
            ExitCode::FAILURE
        }
    }
}

fn parse() -> Cli {
    // Windows's shells leave wildcards to the program.
    let matches = examples::add_to(Cli::command()).get_matches_from(wild::args_os());
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

fn run(Cli { command, console }: Cli) -> anyhow::Result<()> {
    match command {
        Command::Demo(args) => demo::run(&args, console),
        Command::Convert(args) => convert::run(&args, console),
        Command::Bbmod(args) => bbmod::run(&args, console),
        Command::Recipe(args) => recipe::run(&args, console),
        Command::Inspect(args) => inspect::run(&args, console),
        Command::Pose(args) => pose::run(&args, console),
        Command::Controller(command) => controller::run(&command, console),
        Command::Match(command) => matching::run(&command, console),
        Command::Shader(args) => shader::run(&args, console),
        Command::Bench(args) => bench::run(&args, console),
        Command::Completions(args) => completions::run(&args, Cli::command()),
        Command::Render(args) => render::run(&args, console),
    }
}
