//! The demo's game loop: a scripted pad, feet on the ground, and a head that follows a target.

use std::f32::consts::TAU;

use sinew::glam::Vec3;
use sinew::ik::{Feet, Goal, Limit, LookAt};
use sinew::machine::Machine;
use sinew::{Asset, Buffers, Controller, Frame, Result, Skeleton, Skinning, Transform};
use sinew_mannequin::{CROUCH_WALK_SPEED, RUN_SPEED, WALK_SPEED};
use sinew_preview::Film;

use super::sole::Sole;
use super::terrain::Terrain;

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
pub const LENGTH: f32 = 9.4;
/// Metres a second, each second.
const ACCELERATION: f32 = 6.0;
/// Seconds into the rise at which the feet leave the ground.
const TAKE_OFF: f64 = 0.4;
/// Seconds into the fall at which they look for it again, so as to have faded in when they land.
const TOUCH_DOWN: f64 = 0.1;

pub struct Performance {
    film: Film,
    /// For each frame: the speed until the next, and how far the character has come.
    course: Vec<(f32, f32)>,
    pub terrain: Terrain,
}

impl Performance {
    /// Lays out the course, and ground that ends as it begins.
    pub fn new(film: Film) -> Self {
        let (dt, mut wanted, mut speed, mut travel) = (film.time(1), 0.0, 0.0_f32, 0.0);
        let mut course = Vec::new();
        for frame in 0..film.frame_count() {
            for input in inputs(film, frame) {
                if let Input::Move(speed) = input {
                    wanted = speed;
                }
            }
            speed += (wanted - speed).clamp(-ACCELERATION * dt, ACCELERATION * dt);
            course.push((speed, travel));
            travel += speed * dt;
        }
        Self { film, course, terrain: Terrain::new(travel) }
    }

    /// Gives `shoot` each frame's pose, the character's position, and its target in model space.
    pub fn run(
        &self,
        hero: &Asset,
        machine: &Machine,
        mut shoot: impl FnMut(&Frame<'_>, Vec3, Vec3),
    ) -> Result<()> {
        let (speed_input, crouch) = (machine.float("speed")?, machine.flag("CROUCH")?);
        let (jump, attack) = (machine.trigger("JUMP")?, machine.trigger("ATTACK")?);
        let (rise, fall) = (machine.state("Body", "RISE")?, machine.state("Body", "FALL")?);
        let (layer, dt) = (machine.layer("Body")?, self.film.time(1));
        let mut controller = Controller::new(hero, machine)?;
        let gaze = controller.add_ik(gaze(hero.skeleton())?)?;
        let feet = controller.add_stage(Feet::humanoid(hero.skeleton())?)?;
        for side in ["L", "R"] {
            controller.add_stage(Sole::new(hero.skeleton(), side)?)?;
        }
        let mut buffers = Buffers::new(hero, Skinning::DualQuat);
        for (frame, &(speed, travel)) in self.course.iter().enumerate() {
            let position = self.terrain.under(Vec3::Z * travel).point;
            let target = target(self.film.time(frame));
            controller.set_goal(gaze, Goal::at(target))?;
            let time = controller.time_in_state(layer).seconds();
            let is_airborne = controller.is_in(rise) && time > TAKE_OFF
                || controller.is_in(fall) && time < TOUCH_DOWN;
            controller.stage_mut(feet)?.set_airborne(is_airborne);
            controller.set_place(Transform::from_translation(position))?;
            let pose =
                controller.evaluate_on(&mut buffers, |above| Some(self.terrain.under(above)))?;
            shoot(&pose, position, target);

            for input in inputs(self.film, frame) {
                match input {
                    Input::Move(_) => {}
                    Input::Crouch(on) => controller.set_flag(crouch, on),
                    Input::Jump => controller.trigger(jump),
                    Input::Attack => controller.trigger(attack),
                }
            }
            controller.set_float(speed_input, speed)?;
            controller.update(dt)?;
        }
        Ok(())
    }
}

/// What the player has done since the frame before.
fn inputs(film: Film, frame: usize) -> impl Iterator<Item = Input> {
    let (before, now) = (film.time(frame.saturating_sub(1)), film.time(frame));
    SCRIPT
        .into_iter()
        .filter(move |&(time, _)| before < time && time <= now)
        .map(|(_, input)| input)
}

/// A point that flies to and fro before the character, and ends where it began.
fn target(time: f32) -> Vec3 {
    let phase = time / LENGTH * TAU;
    let (across, ahead) = (0.1 + (3.0 * phase + 1.0).sin()).sin_cos();
    Vec3::new(across * 0.85, 1.6 + 0.4 * (2.0 * phase + 0.5).sin(), ahead * 1.05)
}

fn gaze(skeleton: &Skeleton) -> Result<LookAt> {
    let (neck, head) = (skeleton.joint("Neck")?, skeleton.joint("Head")?);
    LookAt::new(skeleton, neck, head, Vec3::Z)?
        .with_limit(neck, Limit::ball(0.5, -0.6, 0.6))?
        .with_limit(head, Limit::ball(0.8, -0.3, 0.3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_character_stands_on_the_ground_and_nothing_sinks_into_it() {
        let hero = sinew_mannequin::asset();
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let source =
            sinew_machine::load(&[folder.join("../sinew-mannequin/assets/mannequin.toml")])
                .unwrap();
        let film = Film::new(LENGTH, 20.0);
        let performance = Performance::new(film);
        let mut gaps = Vec::new();
        let measure = |frame: &Frame<'_>, position: Vec3, _| {
            let vertices = crate::pose::vertices(&hero, frame).unwrap();
            let points = vertices.into_iter().map(|vertex| position + Vec3::from(vertex));
            let heights = points.map(|point| point.y - performance.terrain.under(point).point.y);
            gaps.push(heights.fold(f32::MAX, f32::min));
        };
        performance.run(&hero, source.machine(), measure).unwrap();
        for (frame, gap) in gaps.into_iter().enumerate() {
            let time = film.time(frame);
            let may_fly = (2.6..5.5).contains(&time) || (7.9..8.6).contains(&time);
            assert!(gap > -0.01 && (may_fly || gap < 0.01), "{gap} m at {time} s");
        }
    }
}
