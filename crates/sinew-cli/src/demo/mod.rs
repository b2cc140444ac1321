//! `sinew demo`: the path from a rigged file and a controller to a moving, skinned character.

mod matching;
mod performance;
mod sole;
mod terrain;

use std::path::PathBuf;

use anyhow::Result;
use sinew::glam::Vec3;
use sinew::{Asset, Transform};
use sinew_convert::{Claim, Outputs};
use sinew_mannequin::CONTROLLER;
use sinew_preview::{Camera, Figure, Model, Scene};

use self::performance::{LENGTH, Performance};
use crate::console::Console;
use crate::convert::{Converted, Style};
use crate::machine::Attached;
use crate::output::{self, File};
use crate::picture::{self, Look};
use crate::source::Source;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the character, its controller, its takes and the GIFs
    #[arg(short, long, value_name = "DIR", default_value = "sinew-demo")]
    output: PathBuf,
    #[command(flatten)]
    look: Look,
}

pub fn run(args: &Args, console: Console) -> Result<()> {
    let [glb, converted, svg, gif] = ["glb", "sinew", "svg", "gif"]
        .map(|extension| args.output.join("mannequin").with_extension(extension));
    for (name, text) in CONTROLLER {
        File::text(text).write(&args.output.join(name), Claim::Editable, console)?;
    }
    let model = sinew_convert::encode(&sinew_mannequin::asset(), &glb)?.with_claim(Claim::Editable);
    let mut outputs = Outputs::default();
    output::write_all(&model, &mut outputs, console)?;
    let controller = Attached::new(args.output.join(CONTROLLER[0].0));
    let character = Converted::new(&Source::new(glb.clone()), &controller, &converted, console)?;
    character.write(Claim::Derived, &mut outputs, Style::Summary, console)?;

    let hero = Asset::load(&converted)?;
    let machine = hero.machine("Mannequin")?;
    File::text(&sinew_machine::to_svg(machine)).write(&svg, Claim::Editable, console)?;

    let film = args.look.film(LENGTH);
    let (performance, model) = (Performance::new(film), Model::new(&hero));
    let mut shots = Vec::new();
    performance.run(&hero, machine, |frame, position, target| {
        shots.push((Figure::new(&model, frame), position, target));
    })?;
    let scene = |set: Scene, frame: usize, position: Vec3| {
        let (figure, _, target) = &shots[frame];
        set.with(figure.clone().placed(Transform::from_translation(position)))
            .with_marker(position + *target)
    };
    let in_place =
        (0..shots.len()).map(|frame| scene(Scene::new(), frame, shots[frame].1.with_z(0.0)));
    let camera = Camera::framing(in_place, args.look.view(Vec3::Z));
    let set = Scene::new().with_ground(performance.terrain.mesh())?;
    let picture = picture::gif(film, console, |frame| {
        let position = shots[frame].1;
        camera.moved(0.0, position.z).draw(&scene(set.clone(), frame, position))
    })?;
    picture.write(&gif, Claim::Editable, console)?;
    matching::run(&glb, &args.look, &mut outputs, console)
}
