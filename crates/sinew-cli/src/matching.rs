//! `sinew match`

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;
use sinew::glam::Vec3;
use sinew::rig::{Limb, Role, Segment};
use sinew::{Asset, Buffers, JointId, Skinning, Time};

use crate::console::{self, Console, table};
use crate::route::{RATE, Route, Runner};
use crate::source::Source;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Steer a character along a path, with no window
    Run(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// A JSON list of {"time", "velocity": [x, z]}, each holding until the next; the last ends the run
    #[arg(long, value_name = "FILE")]
    path: PathBuf,
    /// The matching database [default: the first]
    #[arg(long, value_name = "NAME")]
    database: Option<String>,
    /// Print every frame as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

#[derive(Serialize)]
struct Report<'a> {
    frames: Vec<Record<'a>>,
}

/// In the world.
#[derive(Serialize)]
struct Record<'a> {
    time: f64,
    position: [f32; 3],
    facing: [f32; 3],
    clip: String,
    clip_time: f32,
    joints: BTreeMap<&'a str, [f32; 3]>,
}

pub fn run(Command::Run(args): &Command, console: Console) -> Result<()> {
    let asset = args.source.load(console)?;
    let route = Route::load(&args.path, &asset)?;
    let mut runner = Runner::matched(&asset, args.database.as_deref(), &route)
        .with_context(|| args.source.file.display().to_string())?;
    let mut buffers = Buffers::new(&asset, Skinning::Linear);
    let joints = main_joints(&asset);
    let mut frames = Vec::new();
    for ticks in (0..=route.end().ticks()).step_by((Time::SECOND.ticks() / RATE) as usize) {
        let frame = runner.run_to(Time::from_ticks(ticks), &route, &mut buffers)?;
        let Runner { player, place, now } = &runner;
        let in_world = |&joint| {
            (
                asset.skeleton().name(joint),
                place.transform_point(frame.joint(joint).translation()).into(),
            )
        };
        frames.push(Record {
            time: now.seconds(),
            position: place.translation.into(),
            facing: (place.rotation * asset.rig().forward).into(),
            clip: player.clip().map_or("", |clip| clip.name()).into(),
            clip_time: player.time(),
            joints: joints.iter().map(in_world).collect(),
        });
    }
    if args.json { console::print_json(&Report { frames }) } else { print_halves(&frames) }
}

/// A row for each half of a second.
fn print_halves(frames: &[Record<'_>]) -> Result<()> {
    let rows =
        frames.windows(2).skip(RATE as usize / 2 - 1).step_by(RATE as usize / 2).map(|pair| {
            let Record { time, position: [x, _, z], clip, clip_time, .. } = &pair[1];
            let velocity =
                (Vec3::from(pair[1].position) - Vec3::from(pair[0].position)) * RATE as f32;
            [
                format!("{time:.1} s"),
                format!("{x:.2}, {z:.2}"),
                format!("{:.2}, {:.2}", velocity.x, velocity.z),
                format!("{clip} at {clip_time:.2} s"),
            ]
        });
    console::print(|out| table(out, ["Time", "Position", "Velocity", "Take"], rows))
}

/// Those with a role, but for fingers, and all below the ankles; or without roles, all.
fn main_joints(asset: &Asset) -> Vec<JointId> {
    let roles = &asset.rig().roles;
    let skeleton = asset.skeleton();
    let is_ankle = |joint| {
        roles.iter().any(|&(role, other)| {
            other == joint && matches!(role, Role::Limb(Limb::Leg, _, Segment::End))
        })
    };
    let is_main = |&joint: &JointId| {
        roles.is_empty()
            || roles
                .iter()
                .any(|&(role, other)| other == joint && !matches!(role, Role::Finger(..)))
            || std::iter::successors(Some(joint), |&joint| skeleton.parent(joint)).any(is_ankle)
    };
    skeleton.joints().filter(is_main).collect()
}
