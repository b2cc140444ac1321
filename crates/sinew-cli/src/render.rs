//! `sinew render`

use std::path::PathBuf;

use anyhow::Result;
use sinew_preview::{Camera, Figure, Model, Scene};

use crate::console::Console;
use crate::output::{ending_in, ends_in};
use crate::picture::{self, Look};
use crate::playback::{self, Playback};
use crate::source::Source;

#[derive(clap::Args)]
pub struct Args {
    /// A .png of one pose, or a .gif of the clip from --time to its end
    #[arg(short, long, value_name = "OUT", value_parser = ending_in(&["png", "gif"]))]
    output: PathBuf,
    #[command(flatten)]
    playback: Playback,
    /// Show the skeleton over the meshes
    #[arg(long)]
    skeleton: bool,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    source: Source,
}

pub fn run(args: &Args, console: Console) -> Result<()> {
    let Args { output, playback, look, source, .. } = args;
    let asset = source.load_for(output, console)?.asset().clone();
    let clip = playback.clip(&asset, &source.file)?;
    let model = Model::new(&asset);
    console.warn(&source.file, model.warnings())?;

    let is_gif = ends_in(output, "gif");
    let start = playback.time.unwrap_or(0.0);
    let moving = clip.as_ref().filter(|_| is_gif);
    let film = look.film(moving.map_or(0.0, |clip| clip.duration() - start));
    let frames = 0..film.frame_count();
    let players = frames
        .clone()
        .map(|frame| playback::player_at(&asset, clip.as_ref(), start + film.time(frame)));
    let players = players.collect::<Result<Vec<_>>>()?;
    let mut buffers = playback.buffers(&asset);
    let mut scene = |frame: usize| {
        let figure = Figure::new(&model, &players[frame].evaluate(&mut buffers));
        Scene::from(if args.skeleton { figure.with_skeleton() } else { figure })
    };

    let framing = console.progress("framing", frames.len());
    let camera = Camera::framing(framing.wrap_iter(frames).map(&mut scene), look.view());
    let mut summary = if is_gif {
        picture::write_gif(output, film, console, |frame| camera.draw(&scene(frame)))?
    } else {
        picture::write_png(output, &camera.draw(&scene(0)))?
    };
    if is_gif && clip.is_none() && !asset.clips().is_empty() {
        summary += "It shows the rest pose. To see motion, add --clip with a name or an index.\n";
    }
    console.summarize(&summary)
}
