//! `sinew bench`

mod controlled;
mod matched;
mod solving;
mod timing;
mod workloads;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Serialize, Serializer};
use sinew::InstructionSet;

use crate::console::{self, Console};
use crate::numbers;
use crate::source::Source;
use workloads::{
    PER_CHARACTER, PER_HUMANOID, PER_LIBRARY, PER_MATCHED, PER_SEARCH, PER_VERTEX, Recipe, Scene,
    Workload,
};

#[derive(clap::Args)]
pub struct Args {
    /// A model with clips, of which the first three are used; further ones join it in `mixed` [default: the
    /// built-in character]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The first FILE's clips from `convert --library`, for `play_library`
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// The size of the crowd
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    characters: u32,
    /// How long to measure for
    #[arg(long, value_name = "S", default_value_t = 2.0, value_parser = |text: &str| numbers::within(text, 0.0, 3600.0))]
    seconds: f32,
    /// The instructions to use: scalar, sse, avx2, avx512 or neon [default: the widest]
    #[arg(long, value_name = "NAME", value_parser = instruction_set)]
    simd: Option<InstructionSet>,
    /// Run only these workloads, such as play,copy [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    simd: &'static str,
    joints: usize,
    characters: u32,
    /// Those of `play_parallel`. All else runs on one.
    threads: usize,
    #[serde(serialize_with = "as_object")]
    ns_per_character: Vec<(&'static str, f64)>,
    #[serde(serialize_with = "as_object")]
    ns_per_vertex: Vec<(&'static str, f64)>,
    #[serde(serialize_with = "as_object")]
    ns_per_solve: Vec<(&'static str, f64)>,
    #[serde(serialize_with = "as_object")]
    ns_per_search: Vec<(&'static str, f64)>,
    /// For the files, with their conversion.
    seconds_to_read: f64,
}

pub fn run(args: &Args, console: Console) -> Result<()> {
    args.simd.map_or(Ok(()), InstructionSet::select)?;
    let start = Instant::now();
    let scene = load(args, console)?;
    let seconds_to_read = start.elapsed().as_secs_f64();
    let mut per_solve = solving::workloads()?;
    let of_scene = PER_CHARACTER
        .iter()
        .chain(&PER_HUMANOID)
        .chain(&PER_LIBRARY)
        .chain(&PER_MATCHED)
        .chain(&PER_SEARCH)
        .chain(&PER_VERTEX)
        .map(|(name, _)| *name);
    let names: Vec<_> = of_scene.chain(per_solve.iter().map(|(name, _)| *name)).collect();
    let only = args
        .only
        .iter()
        .map(|name| Ok(names[sinew::names::find("workload", name, names.iter().copied())?]));
    let only: Vec<_> = only.collect::<Result<_>>()?;
    let wanted = |name: &str| only.is_empty() || only.contains(&name);
    per_solve.retain(|(name, _)| wanted(name));
    let set_up = |recipes: &[(&'static str, Recipe)], applies: bool| {
        let recipes = recipes.iter().filter(|(name, _)| applies && wanted(name));
        recipes
            .map(|&(name, recipe)| Ok((name, recipe(&scene)?)))
            .collect::<Result<Vec<(_, Workload<'_>)>>>()
    };
    let mut per_character = set_up(&PER_CHARACTER, true)?;
    per_character.extend(set_up(&PER_HUMANOID, scene.humanoid().is_some())?);
    per_character.extend(set_up(&PER_LIBRARY, scene.library.is_some())?);
    per_character.extend(set_up(&PER_MATCHED, scene.is_matched())?);
    let mut per_search = set_up(&PER_SEARCH, scene.is_matched())?;
    let mut per_vertex = set_up(&PER_VERTEX, scene.vertices() > 0)?;
    let mut all: Vec<_> = per_character
        .iter_mut()
        .chain(&mut per_vertex)
        .chain(&mut per_solve)
        .chain(&mut per_search)
        .map(|(_, work)| work)
        .collect();
    let mut times =
        timing::best_times(&mut all, Duration::from_secs_f32(args.seconds))?.into_iter();
    let mut share = |named: &[(&'static str, _)], count: usize| {
        let pairs = named.iter().zip(&mut times);
        pairs
            .map(|((name, _), time)| (*name, (time / count as f64 * 100.0).round() / 100.0))
            .collect()
    };
    let report = Report {
        simd: InstructionSet::current().name(),
        joints: scene.joints(),
        characters: args.characters,
        threads: rayon::current_num_threads(),
        ns_per_character: share(&per_character, args.characters as usize),
        ns_per_vertex: share(&per_vertex, scene.vertices()),
        ns_per_solve: share(&per_solve, solving::SOLVES),
        ns_per_search: share(&per_search, matched::SEARCHES),
        seconds_to_read,
    };
    if args.json { console::print_json(&report) } else { console::print(|out| report.write(out)) }
}

fn load(args: &Args, console: Console) -> Result<Scene> {
    let characters = args.characters as usize;
    let mut scenes = args.files.iter().map(|file| {
        let scene = Scene::new(&Source::new(file.clone()).load(console)?, characters)?;
        scene.with_context(|| format!("{}: there is no clip to play", file.display()))
    });
    let built_in =
        || Scene::new(&sinew_mannequin::asset(), characters)?.context("there is no clip to play");
    let mut scene = scenes.next().unwrap_or_else(built_in)?;
    scenes.try_for_each(|other| other.map(|other| scene.mix_in(other)))?;
    scene.library = args.library.as_ref().map(sinew::Asset::load).transpose()?;
    Ok(scene)
}

impl Report {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { simd, joints, characters, threads, .. } = self;
        writeln!(
            out,
            "{characters} characters of {joints} joints, with {simd}, on one thread ({threads} for play_parallel)."
        )?;
        let row = |(name, time): &(&str, f64)| [name.to_string(), format!("{time:9.1} ns")];
        console::table(out, ["Workload", "Per character"], self.ns_per_character.iter().map(row))?;
        console::table(out, ["CPU skinning", "Per vertex"], self.ns_per_vertex.iter().map(row))?;
        console::table(
            out,
            ["Inverse kinematics", "Per solve"],
            self.ns_per_solve.iter().map(row),
        )?;
        console::table(out, ["Motion matching", "Per search"], self.ns_per_search.iter().map(row))?;
        writeln!(out, "\nReading and converting took {:.2} s.", self.seconds_to_read)
    }
}

fn instruction_set(name: &str) -> Result<InstructionSet, String> {
    InstructionSet::available().find(|set| set.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<_> = InstructionSet::available().map(InstructionSet::name).collect();
        format!("this machine has {}", names.join(", "))
    })
}

fn as_object<S: Serializer>(
    pairs: &[(&'static str, f64)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}
