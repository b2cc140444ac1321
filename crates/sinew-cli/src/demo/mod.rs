//! `sinew demo`: the path from a rigged file and a controller to a moving, skinned character.

use std::path::PathBuf;

use anyhow::Result;
use sinew::glam::{Mat3, Vec3};
use sinew::machine::Machine;
use sinew::math::Mat3x4;
use sinew::{Asset, Buffers, Controller, Skinning};
use sinew_mannequin::{CONTROLLER, CROUCH_WALK_SPEED, RUN_SPEED, WALK_SPEED};
use sinew_preview::{Camera, Figure, Film, Model, Scene};

use crate::console::Console;
use crate::machine::Attached;
use crate::picture::{self, Look};
use crate::source::Source;
use crate::{convert, output};

/// What a player does with the pad.
#[derive(Clone, Copy)]
enum Input {
    /// Metres a second.
    Move(f32),
    Crouch(bool),
    Jump,
    Attack,
}

/// Each input with its time in seconds. No clip is named: that is the controller's business.
const SCRIPT: [(f32, Input); 9] = [
    (0.3, Input::Move(WALK_SPEED)),
    (1.2, Input::Attack),
    (2.6, Input::Move(RUN_SPEED)),
    (3.6, Input::Attack),
    (5.0, Input::Move(CROUCH_WALK_SPEED)),
    (5.2, Input::Crouch(true)),
    (6.7, Input::Move(0.0)),
    (7.2, Input::Crouch(false)),
    (7.6, Input::Jump),
];
/// Seconds, until the character stands as it began, so that the GIF loops.
const LENGTH: f32 = 9.4;
/// Metres a second, each second.
const ACCELERATION: f32 = 6.0;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the character, its controller and the GIF
    #[arg(short, long, value_name = "DIR", default_value = "sinew-demo")]
    output: PathBuf,
    #[command(flatten)]
    look: Look,
}

pub fn run(args: &Args, console: Console) -> Result<()> {
    let [glb, converted, svg, gif] = ["glb", "sinew", "svg", "gif"]
        .map(|extension| args.output.join("mannequin").with_extension(extension));
    for (name, text) in CONTROLLER {
        console.summarize(&output::write(&args.output.join(name), text.as_bytes(), None)?)?;
    }
    sinew_convert::write(&sinew_mannequin::asset(), &glb)?;
    let controller = Attached::new(args.output.join(CONTROLLER[0].0));
    console.summarize(&convert::convert(&Source::new(glb), &controller, &converted, console)?)?;

    let hero = Asset::load(&converted)?;
    let machine = hero.machine("Mannequin")?;
    console.summarize(&output::write(&svg, sinew_machine::to_svg(machine).as_bytes(), None)?)?;

    let film = args.look.film(LENGTH);
    let shots = perform(&hero, machine, film)?;
    let in_place = shots.iter().map(|(figure, _)| Scene::from(figure.clone()));
    let camera = Camera::framing(in_place, args.look.view());
    console.summarize(&picture::write_gif(&gif, film, console, |frame| {
        let (figure, travel) = shots[frame].clone();
        let placement = Mat3x4::new(Mat3::IDENTITY, Vec3::Z * travel);
        camera.moved(0.0, travel).draw(&figure.placed(placement).into())
    })?)
}

/// The game loop. Gives, for each frame, the skinned character and how far it has come.
fn perform(hero: &Asset, machine: &Machine, film: Film) -> sinew::Result<Vec<(Figure, f32)>> {
    let (speed_input, crouch) = (machine.float("speed")?, machine.flag("CROUCH")?);
    let (jump, attack) = (machine.trigger("JUMP")?, machine.trigger("ATTACK")?);
    let mut controller = Controller::new(hero, machine)?;
    let (model, mut buffers) = (Model::new(hero), Buffers::new(hero, Skinning::DualQuat));
    let (mut script, mut shots) = (SCRIPT.into_iter().peekable(), Vec::new());
    let (dt, mut wanted, mut speed, mut travel) = (film.time(1), 0.0, 0.0_f32, 0.0);
    for frame in 0..film.frame_count() {
        shots.push((Figure::new(&model, &controller.evaluate(&mut buffers)), travel));
        while let Some((_, input)) = script.next_if(|&(time, _)| time <= film.time(frame)) {
            match input {
                Input::Move(speed) => wanted = speed,
                Input::Crouch(on) => controller.set_flag(crouch, on),
                Input::Jump => controller.trigger(jump),
                Input::Attack => controller.trigger(attack),
            }
        }
        speed += (wanted - speed).clamp(-ACCELERATION * dt, ACCELERATION * dt);
        controller.set_float(speed_input, speed)?;
        controller.update(dt)?;
        travel += speed * dt;
    }
    // Over whole metres, the floor's grid ends as it began.
    let whole = travel.round() / travel;
    shots.iter_mut().for_each(|(_, travel)| *travel *= whole);
    Ok(shots)
}
