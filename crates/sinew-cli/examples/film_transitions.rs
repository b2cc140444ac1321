//! Writes the manual's GIF of a cross-fade, at the left, beside an inertial transition:
//! `cargo run -p sinew-cli --example film_transitions docs/transitions.gif`.

use std::fs::File;

use anyhow::{Context, Result};
use sinew::glam::Vec3;
use sinew::{Buffers, Play, Player, Skinning, Transform};
use sinew_preview::{Camera, Figure, Film, Model, Scene, View};

/// The film is slower than life by this much.
const SLOW: f32 = 3.0;
const BLEND: f32 = 0.3;
/// The clips, each with the second at which it starts.
const SCRIPT: [(f32, &str); 4] = [(0.0, "Walk"), (0.45, "Run"), (1.2, "Crouch"), (1.8, "Walk")];
const LENGTH: f32 = 2.35;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("give the GIF's path")?;
    let hero = sinew_mannequin::unarmed();
    let model = Model::new(&hero);
    let film = Film::new(LENGTH * SLOW, 20.0);
    let mut buffers = Buffers::new(&hero, Skinning::DualQuat);
    let mut scenes = vec![Scene::new(); film.frame_count()];
    for (how, z) in [(Play::looping().fade(BLEND), 0.8), (Play::looping().inertial(BLEND), -0.8)] {
        let mut player = Player::new(&hero);
        for (frame, scene) in scenes.iter_mut().enumerate() {
            let due = SCRIPT.iter().rfind(|(start, _)| *start <= film.time(frame) / SLOW);
            player.change(due.context("the script starts late")?.1, how)?;
            let figure = Figure::new(&model, &player.evaluate(&mut buffers));
            *scene = scene.clone().with(figure.placed(Transform::from_translation(Vec3::Z * z)));
            player.update(film.time(1) / SLOW)?;
        }
    }
    let camera = Camera::framing(&scenes, View::new(480, 300)?.yaw(1.45).pitch(0.1));
    Ok(film.write_gif(File::create(path)?, |frame| camera.draw(&scenes[frame]))?)
}
