//! `sinew demo`: the path from a rigged file to a moving, skinned character.

use std::path::PathBuf;

use anyhow::Result;
use sinew::glam::{Mat3, Vec3};
use sinew::math::Mat3x4;
use sinew::{Asset, Buffers, Play, Player, Skinning};
use sinew_mannequin::{CROUCH_WALK_SPEED, RUN_SPEED, WALK_SPEED};
use sinew_preview::{Camera, Figure, Film, Model, Scene};

use crate::console::Console;
use crate::picture::{self, Look};
use crate::source::Source;
use crate::{convert, output};

/// Seconds from one clip to the next.
const FADE: f32 = 0.2;

/// What the character does, ending in the pose that it starts in so that the GIF loops.
const SCRIPT: [Act; 9] = [
    Act::looping("Idle", 0.4, 0.0),
    Act::looping("Walk", 2.0, WALK_SPEED),
    Act::looping("Run", 1.6, RUN_SPEED),
    Act::looping("CrouchWalk", 1.4, CROUCH_WALK_SPEED),
    Act::looping("Crouch", 0.4, 0.0),
    Act::looping("Idle", 0.3, 0.0),
    Act::once("JumpUp", FADE),
    Act::once("JumpDown", 0.0),
    Act::once("Attack", 0.0),
];

struct Act {
    clip: &'static str,
    /// How long it loops. Without this, it plays once.
    seconds: Option<f32>,
    /// Metres a second.
    speed: f32,
    fade: f32,
}

impl Act {
    const fn looping(clip: &'static str, seconds: f32, speed: f32) -> Self {
        Self { clip, seconds: Some(seconds), speed, fade: FADE }
    }

    const fn once(clip: &'static str, fade: f32) -> Self {
        Self { clip, seconds: None, speed: 0.0, fade }
    }

    fn length(&self, asset: &Asset) -> sinew::Result<f32> {
        Ok(self.seconds.unwrap_or(asset.clip(self.clip)?.duration()))
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// The folder for mannequin.glb, mannequin.sinew and mannequin.gif
    #[arg(short, long, value_name = "DIR", default_value = "sinew-demo")]
    output: PathBuf,
    #[command(flatten)]
    look: Look,
}

pub fn run(args: &Args, console: Console) -> Result<()> {
    let [glb, converted, gif] = ["glb", "sinew", "gif"]
        .map(|extension| args.output.join("mannequin").with_extension(extension));
    output::make_folder(&glb)?;
    sinew_convert::write(&sinew_mannequin::asset(), &glb)?;
    console.summarize(&convert::convert(&Source::new(glb), &converted, console)?)?;

    let hero = Asset::load(&converted)?;
    let length = SCRIPT.iter().map(|act| act.length(&hero)).sum::<sinew::Result<f32>>()?;
    let film = args.look.film(length);
    let shots = perform(&hero, film)?;
    let in_place = shots.iter().map(|(figure, _)| Scene::from(figure.clone()));
    let camera = Camera::framing(in_place, args.look.view());
    let written = picture::write_gif(&gif, film, console, |frame| {
        let (figure, travel) = shots[frame].clone();
        let placement = Mat3x4::new(Mat3::IDENTITY, Vec3::Z * travel);
        camera.moved(0.0, travel).draw(&figure.placed(placement).into())
    })?;
    console.summarize(&format!("Played {}\n{written}", SCRIPT.map(|act| act.clip).join(", ")))
}

/// The game loop. Gives, for each frame, the skinned character and how far it has come.
fn perform(hero: &Asset, film: Film) -> sinew::Result<Vec<(Figure, f32)>> {
    let model = Model::new(hero);
    let mut player = Player::new(hero);
    let mut buffers = Buffers::new(hero, Skinning::DualQuat);
    let mut shots = Vec::new();
    let (dt, mut end, mut travel, mut old_speed) = (film.time(1), 0.0, 0.0, 0.0);
    player.play(&hero.clip(SCRIPT[0].clip)?, Play::looping())?;
    for act in &SCRIPT {
        let play = if act.seconds.is_some() { Play::looping() } else { Play::once() };
        player.change(&hero.clip(act.clip)?, play.fade(act.fade))?;
        let start = end;
        end += act.length(hero)?;
        while shots.len() < film.frame_count() && film.time(shots.len()) < end {
            shots.push((Figure::new(&model, &player.evaluate(&mut buffers)), travel));
            player.update(dt)?;
            let faded = ((film.time(shots.len()) - start) / FADE).min(1.0);
            travel += (old_speed + (act.speed - old_speed) * faded) * dt;
        }
        old_speed = act.speed;
    }
    // Over whole metres, the floor's grid ends as it began.
    let whole = travel.round() / travel;
    shots.iter_mut().for_each(|(_, travel)| *travel *= whole);
    Ok(shots)
}
