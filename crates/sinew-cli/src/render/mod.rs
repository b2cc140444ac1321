//! `sinew render`

mod shots;

use std::path::PathBuf;

use anyhow::Result;
use sinew::Transform;
use sinew::glam::Vec3;
use sinew_convert::Claim;
use sinew_preview::{Camera, Figure, Model, Scene};

use crate::attach::Attachments;
use crate::console::Console;
use crate::ik::Targets;
use crate::machine::Attached;
use crate::numbers;
use crate::output::{ending_in, ends_in};
use crate::picture::{self, Look};
use crate::playback::Playback;
use crate::route::{Route, Runner};
use crate::source::Source;
use crate::timeline::{self, Setting};

/// The longest GIF of a controller, in seconds.
const LONGEST: f32 = 600.0;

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
    /// Steer a matched character along the velocities of this file, as `sinew match run` does
    #[arg(long, value_name = "FILE", conflicts_with = "clip", group = "motion")]
    path: Option<PathBuf>,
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

    let is_driven = !args.set.is_empty() || (args.until.is_some() && args.path.is_none());
    let machine = if is_driven && args.controller.sources.is_empty() {
        Some(args.controller.own(&asset, &source.file, console)?)
    } else {
        args.controller.load(&asset, output, console)?
    };
    let route = args.path.as_ref().map(|path| Route::load(path, &asset)).transpose()?;
    let (film, mut shots) = match (&machine, &route) {
        (None, None) => shots::of_clip(args, is_gif, &asset, clip)?,
        (machine, route) => {
            shots::of_run(args, is_gif, &asset, machine.as_ref(), route.as_ref(), console)?
        }
    };
    shots.iter_mut().try_for_each(|shot| reaches.attach(&mut shot.player).map(drop))?;
    let mut buffers = playback.buffers(&asset);
    let mut scene = |shot: &Runner, place: Transform| {
        let frame = shot.player.evaluate(&mut buffers);
        let figure = Figure::new(&model, &frame).placed(place);
        let figure = if args.skeleton { figure.with_skeleton() } else { figure };
        let scene = props
            .iter()
            .map(|prop| prop.held_in(&frame, place))
            .fold(Scene::from(figure), Scene::with);
        args.targets
            .points()
            .map(|point| place.transform_point(point))
            .fold(scene, Scene::with_marker)
    };

    // The camera goes with the character over the ground.
    let framing = console.progress("framing", shots.len());
    let on_the_spot = |shot: &Runner| {
        scene(shot, Transform { translation: shot.place.translation * Vec3::Y, ..shot.place })
    };
    let front = if route.is_some() { Vec3::Z } else { asset.rig().forward };
    let camera =
        Camera::framing(framing.wrap_iter(shots.iter()).map(on_the_spot), look.view(front));
    let mut draw = |frame: usize| {
        let shot @ Runner { place, player, .. } = &shots[frame];
        let wanted = player.matching().into_iter().flat_map(|matching| matching.query.path);
        let scene = wanted
            .map(|point| place.transform_point(point.position))
            .fold(scene(shot, *place), Scene::with_marker);
        camera.moved(place.translation.x, place.translation.z).draw(&scene)
    };
    let file = if is_gif { picture::gif(film, console, draw)? } else { picture::png(&draw(0))? };
    file.write(output, if args.output.is_some() { Claim::Named } else { Claim::Derived }, console)?;
    if is_gif
        && chosen.is_none()
        && machine.is_none()
        && route.is_none()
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
