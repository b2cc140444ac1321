//! `sinew render`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use sinew::machine::Machine;
use sinew::{Asset, Buffers, Clip, Controller, Player, Skinning, Time};
use sinew_convert::Claim;
use sinew_preview::{Camera, Figure, Film, Model, Scene};

use crate::attach::Attachments;
use crate::console::Console;
use crate::ik::Targets;
use crate::machine::Attached;
use crate::numbers;
use crate::output::{ending_in, ends_in};
use crate::picture::{self, Look};
use crate::playback::{self, Playback};
use crate::source::Source;
use crate::timeline::{self, Setting, Timeline};

/// The longest GIF of a controller, in seconds.
const LONGEST: f32 = 600.0;
/// How long springs swing before the first frame, in seconds.
const SETTLING: f32 = 2.0;

#[derive(clap::Args)]
pub struct Args {
    /// A .png of one pose, or a .gif of the motion from --time to its end [default: FILE's name, as a .gif]
    #[arg(short, long, value_name = "OUT", value_parser = ending_in(&["png", "gif"]))]
    output: Option<PathBuf>,
    #[command(flatten)]
    playback: Playback,
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    attachments: Attachments,
    /// Show the skeleton over the meshes
    #[arg(long)]
    skeleton: bool,
    #[command(flatten)]
    controller: Attached,
    /// Set a flag to 1 or 0, pull a trigger with 1, or set a float; may be repeated
    #[arg(long, value_name = "TIME:NAME=VALUE", value_parser = timeline::setting)]
    #[arg(conflicts_with = "clip")]
    set: Vec<Setting>,
    /// The second at which the GIF of a controller ends: FILE's own, without --controller
    #[arg(long, value_name = "S", conflicts_with = "clip")]
    #[arg(value_parser = |text: &str| numbers::within(text, 0.0, LONGEST))]
    until: Option<f32>,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    source: Source,
}

pub fn run(args: &Args, console: Console) -> Result<()> {
    let Args { playback, look, source, .. } = args;
    let output = &args.output.clone().unwrap_or_else(|| source.file.with_extension("gif"));
    let is_gif = ends_in(output, "gif");
    let asset = source.load_for(output, console)?.asset().clone();
    let chosen = playback.clip(&asset, &source.file)?;
    let added = asset.clips().last().filter(|_| is_gif && !source.clip_files.is_empty());
    let clip = chosen.as_ref().or(added);
    let reaches = args.targets.resolve(asset.skeleton(), &source.file)?;
    let props = args.attachments.load(&asset, output, console)?;
    let model = Model::new(&asset);
    console.warn(&source.file, model.warnings())?;

    let is_driven = !args.set.is_empty() || args.until.is_some();
    let machine = if is_driven && args.controller.sources.is_empty() {
        Some(args.controller.own(&asset, &source.file, console)?)
    } else {
        args.controller.load(&asset, output, console)?
    };
    let (film, mut players) = match &machine {
        Some(machine) => drive(args, is_gif, &asset, machine, console)?,
        None => play(args, is_gif, &asset, clip)?,
    };
    players.iter_mut().try_for_each(|player| reaches.attach(player).map(drop))?;
    let frames = 0..film.frame_count();
    let mut buffers = playback.buffers(&asset);
    let mut scene = |frame: usize| {
        let frame = players[frame].evaluate(&mut buffers);
        let figure = Figure::new(&model, &frame);
        let figure = if args.skeleton { figure.with_skeleton() } else { figure };
        let scene =
            props.iter().map(|prop| prop.held_in(&frame)).fold(Scene::from(figure), Scene::with);
        args.targets.points().fold(scene, Scene::with_marker)
    };

    let framing = console.progress("framing", frames.len());
    let camera =
        Camera::framing(framing.wrap_iter(frames).map(&mut scene), look.view(asset.rig().forward));
    let file = if is_gif {
        picture::gif(film, console, |frame| camera.draw(&scene(frame)))?
    } else {
        picture::png(&camera.draw(&scene(0)))?
    };
    file.write(output, if args.output.is_some() { Claim::Named } else { Claim::Derived }, console)?;
    if is_gif
        && chosen.is_none()
        && machine.is_none()
        && asset.clips().len() > usize::from(clip.is_some())
    {
        console.summarize(&match clip {
            Some(clip) => format!(
                "It shows {:?}. For another clip, add --clip with a name or an index.\n",
                clip.name()
            ),
            None => "It shows the rest pose. To see motion, add --clip with a name or an index.\n"
                .into(),
        })?;
    }
    Ok(())
}

/// A player for each frame of a clip.
fn play(
    args: &Args,
    is_gif: bool,
    asset: &Asset,
    clip: Option<&Clip>,
) -> Result<(Film, Vec<Player>)> {
    let moving = clip.filter(|_| is_gif);
    // A GIF repeats, so it plays what a loop would.
    let loop_start = moving.map_or(0.0, |clip| clip.loop_start().seconds() as f32);
    let start = args.playback.time.unwrap_or(loop_start);
    let film = args.look.film(moving.map_or(0.0, |clip| clip.duration() - start));
    let times = (0..film.frame_count()).map(|frame| start + film.time(frame));
    if asset.rig().springs.is_empty() {
        return Ok((
            film,
            times.map(|time| playback::player_at(asset, clip, time)).collect::<Result<_>>()?,
        ));
    }
    Ok((film, swinging(asset, clip, times)?))
}

/// A player at each of these rising times, with springs that have swung up to it.
fn swinging(
    asset: &Asset,
    clip: Option<&Clip>,
    times: impl Iterator<Item = f32>,
) -> Result<Vec<Player>> {
    const RATE: f32 = 60.0;
    let mut buffers = Buffers::new(asset, Skinning::Linear);
    let mut player = playback::player_at(asset, clip, 0.0)?;
    let mut players = Vec::new();
    let mut last = None;
    for time in times {
        // Before the clip's start, its first pose holds while the springs come to hang.
        let from = last.replace(time).unwrap_or(time - SETTLING);
        let steps = ((time - from) * RATE).ceil().clamp(1.0, LONGEST * RATE);
        for step in 1..=steps as usize {
            player.update((time - from) / steps)?;
            player.seek(
                (from + (time - from) * step as f32 / steps)
                    .clamp(0.0, clip.map_or(0.0, Clip::duration)),
            )?;
            player.simulate(&mut buffers);
        }
        players.push(player.clone());
    }
    Ok(players)
}

/// A player for each frame of a controller's run.
fn drive(
    args: &Args,
    is_gif: bool,
    asset: &Asset,
    machine: &Machine,
    console: Console,
) -> Result<(Film, Vec<Player>)> {
    let start = args.playback.time.or(args.until.filter(|_| !is_gif)).unwrap_or(0.0);
    let end = args.until.filter(|_| is_gif).unwrap_or(start);
    ensure!(start <= LONGEST, "a controller is drawn for at most {LONGEST} s; lower --time");
    ensure!(!is_gif || end > start, "a GIF of a controller needs an --until beyond {start} s");
    let film = args.look.film(end - start);
    let mut controller = Controller::new(asset, machine)?;
    let mut timeline = Timeline::new(&args.set, machine)?;
    let mut players = Vec::new();
    let mut buffers = args.playback.buffers(asset);
    for frame in 0..film.frame_count() {
        timeline.play_to(Time::from_seconds(start + film.time(frame))?, &mut controller)?;
        controller.simulate(&mut buffers);
        players.push(controller.player().clone());
    }
    console
        .warn(args.controller.sources.first().unwrap_or(&args.source.file), &timeline.warnings)?;
    Ok((film, players))
}
