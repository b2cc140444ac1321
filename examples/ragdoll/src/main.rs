//! A runner goes limp, falls in rapier, and gets up. `cargo run -- fall.gif` also films it.

mod physics;

use std::error::Error;
use std::path::Path;

use physics::Physics;
use sinew::adjust::Ragdoll;
use sinew::glam::Vec3;
use sinew::ik::Ground;
use sinew::{Asset, Buffers, Frame, Play, Player, Skinning, Transform};
use sinew_preview::{Camera, Figure, Film, Model, Scene, View};

const STEP: f32 = 1.0 / 60.0;
/// In frames.
const TRIP: usize = 70;
const LYING: usize = 150;
const RISING: usize = 130;

fn main() -> Result<(), Box<dyn Error>> {
    let hero = hero()?;
    let model = Model::new(&hero);
    let mut scenes = Vec::new();
    let clip = fall(&hero, TRIP, |frame, place| {
        scenes.push(Scene::from(Figure::new(&model, frame).placed(place)))
    })?;
    println!("It got up by {clip}.");
    if let Some(path) = std::env::args_os().nth(1) {
        let camera = Camera::framing(&scenes, View::new(480, 360)?.yaw(1.2));
        let film = Film::new((scenes.len() - 1) as f32 * STEP, 30.0);
        film.write_gif(std::fs::File::create(path)?, |frame| camera.draw(&scenes[frame * 2]))?;
    }
    Ok(())
}

/// The converter fits the bodies to the skin.
fn hero() -> Result<Asset, Box<dyn Error>> {
    let mannequin = sinew_mannequin::unarmed();
    let clips = [mannequin.clips(), sinew_mannequin::get_ups().clips()].concat();
    let glb = sinew_convert::encode(&mannequin.to_builder().set_clips(clips).build()?, "hero.glb")?;
    let (_, bytes) = glb.files().next().ok_or("no file")?;
    let no_side_files = |_: &Path| Err(std::io::ErrorKind::NotFound.into());
    Ok(sinew_convert::convert_bytes("hero.glb", bytes, &no_side_files, &Default::default())?
        .asset()
        .clone())
}

/// It goes limp in the frame `trip`. Gives the name of the clip that it gets up by.
fn fall(
    hero: &Asset,
    trip: usize,
    mut show: impl FnMut(&Frame<'_>, Transform),
) -> sinew::Result<String> {
    let get_ups = [hero.clip("GetUpFromBack")?, hero.clip("GetUpFromFront")?];
    let mut player = Player::new(hero);
    let ragdoll = player.add_stage(Ragdoll::new(hero)?)?;
    let mut buffers = Buffers::new(hero, Skinning::DualQuat);
    let mut character = Transform::IDENTITY;
    let mut physics = None;
    let mut chosen = 0;
    player.play("Run", Play::looping())?;
    for frame in 0..trip + LYING + RISING {
        if frame < trip {
            character.translation += Vec3::Z * sinew_mannequin::RUN_SPEED * STEP;
        } else if frame == trip {
            physics = Some(Physics::take_over(player.stage(ragdoll)?)?);
        } else if frame == trip + LYING {
            physics = None;
            chosen = player.get_up(ragdoll, &get_ups, &mut character, 0.6)?;
        }
        player.update(STEP)?;
        if let Some(physics) = &mut physics {
            physics.step(player.stage_mut(ragdoll)?)?;
        }
        player.set_place(character)?;
        show(&player.evaluate_on(&mut buffers, Ground::level(0.0))?, character);
    }
    Ok(get_ups[chosen].name().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each frame, how far any joint is from where its velocity would have taken it.
    fn surprises(hero: &Asset, trip: usize) -> Vec<f32> {
        let mut frames: Vec<Vec<Vec3>> = Vec::new();
        // The root and the meshes' nodes go where the character is put.
        let hips = hero.role("hips").unwrap();
        let is_of_the_body = |&joint: &sinew::JointId| {
            std::iter::successors(Some(joint), |&it| hero.skeleton().parent(it))
                .any(|it| it == hips)
        };
        let joints = |frame: &Frame<'_>, place: Transform| {
            frames.push(
                hero.skeleton()
                    .joints()
                    .filter(is_of_the_body)
                    .map(|joint| place.transform_point(frame.joint(joint).translation()))
                    .collect(),
            );
        };
        fall(hero, trip, joints).unwrap();
        let fallen = frames[..trip + LYING].iter().flatten();
        let lowest = fallen.map(|joint| joint.y).fold(0.0, f32::min);
        assert!(lowest > -0.1, "a joint is {lowest} m under the floor");
        let surprise = |three: &[Vec<Vec3>]| {
            (0..three[0].len())
                .map(|joint| (three[1][joint] * 2.0 - three[0][joint]).distance(three[2][joint]))
                .fold(0.0, f32::max)
        };
        [0.0; 2].into_iter().chain(frames.windows(3).map(surprise)).collect()
    }

    #[test]
    fn neither_hand_off_is_more_abrupt_than_the_run_itself() {
        let hero = hero().unwrap();
        for trip in (50..92).step_by(3) {
            let surprises = surprises(&hero, trip);
            let most = |frames: &[f32]| frames.iter().copied().fold(0.0, f32::max);
            let [running, limp, rising] =
                [&surprises[..trip], &surprises[trip..=trip], &surprises[trip + LYING..]].map(most);
            println!("{running:.4} m running, {limp:.4} going limp, {rising:.4} getting up");
            assert!(limp <= running && rising <= running);
        }
    }
}
