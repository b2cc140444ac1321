//! What the release's manual showed, and today's does another way.

use sinew::glam::Vec3;
use sinew::ik::{Feet, Goal, TwoBone};
use sinew::machine::LayerId;
use sinew::math::Mat3x4;
use sinew::skin::Palette;
use sinew::{Asset, Buffers, Controller, Player, Skinning, Time, Transform};

use crate::game::{self, Engine};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn feet_in_a_crowd() -> Outcome {
    use sinew::crowd::{Character, Crowd};
    let (hero, physics, dt) = (game::start(), Engine, 0.1);
    let (skeleton, mut crowd) = (hero.skeleton(), Crowd::new(&hero, Skinning::Linear));
    let [hips, hip, knee, ankle] = ["Hips", "Thigh.L", "Shin.L", "Foot.L"].map(|name| skeleton.joint(name).unwrap());
    let (feet, foot) = (Feet::new(skeleton, hips, [TwoBone::new(skeleton, hip, knee, ankle)?])?, crowd.add_socket(ankle)?);
    let mut soldiers = [Soldier { controller: Controller::new(&hero, &hero.machines()[0])?, feet, place: Transform::IDENTITY }];
    struct Soldier { controller: Controller, feet: Feet, place: Transform }

    impl Character for Soldier {
        fn advance(&mut self, step: Time) -> sinew::Result<()> { self.controller.advance(step) }
        fn player(&self) -> &Player { self.controller.player() }
    }

    // every frame
    crowd.update_with(&mut soldiers, dt, |soldier: &mut Soldier, body| {
        soldier.feet.place(body, soldier.place, body.elapsed(), |above| physics.ray_down(above))
    })?;
    assert!(crowd.socket(0, foot).translation().y > 0.15);
    Ok(())
}

#[test]
fn feet() -> Outcome {
    let hero = game::start();
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
    let skeleton = hero.skeleton();
    let joints = |names: [&str; 3]| names.map(|name| skeleton.joint(name).unwrap());
    let [shoulder, elbow, hand] = joints(["UpperArm.L", "Forearm.L", "Hand.L"]);
    let (handle, behind_elbow, grip) = (Vec3::new(0.3, 1.3, 0.3), Vec3::NEG_Z, 1.0);
    let arm = player.add_ik(TwoBone::new(skeleton, shoulder, elbow, hand)?)?;   // once

    player.set_goal(arm, Goal::at(handle).pole(behind_elbow).weight(grip))?;    // every frame
    let frame = player.evaluate(&mut buffers);
    assert!(frame.joint(hand).translation().distance(handle) < 1e-3);
    let legs = [["Thigh.L", "Shin.L", "Foot.L"], ["Thigh.R", "Shin.R", "Foot.R"]].map(joints);
    let [left_leg, right_leg] = legs.map(|[hip, knee, ankle]| TwoBone::new(skeleton, hip, knee, ankle).unwrap());
    let (hips, jumping, character, dt, physics) = (skeleton.joint("Hips")?, false, Transform::IDENTITY, 1.0, Engine);
    let mut feet = Feet::new(skeleton, hips, [left_leg, right_leg])?;          // one for each character

    feet.set_airborne(jumping);
    let frame = player.evaluate_with(&mut buffers, |body| {
        feet.place(body, character, body.elapsed(), |above| physics.ray_down(above))
    })?;
    assert!(frame.joint(legs[0][2]).translation().y > 0.15);
    Ok(())
}

#[test]
fn walkthrough() -> Outcome {
    game::start();
    let (velocity, button, physics, character, dt) = (Vec3::X, Engine, Engine, Transform::IDENTITY, 0.1);
    let draw = |hero: &Asset, _, palette: Palette<'_>| assert_eq!(palette.len(), hero.skin().len());
    let draw_still = |_: &Asset, at: Mat3x4| assert!(at.translation().y > 0.5);
    use sinew::ik::{Feet, TwoBone};
    use sinew::{Asset, Buffers, Controller, Skinning};

    let (hero, sword) = (Asset::load("hero.sinew")?, Asset::load("sword.sinew")?);
    let (skeleton, machine) = (hero.skeleton(), hero.machine("Hero")?);
    let (speed, attack) = (machine.float("speed")?, machine.trigger("ATTACK")?);
    let grip = skeleton.joint("Grip")?;
    let leg = |side| {
        let joint = |name| skeleton.joint(&format!("{name}.{side}"));
        TwoBone::new(skeleton, joint("Thigh")?, joint("Shin")?, joint("Foot")?)
    };
    let mut feet = Feet::new(skeleton, skeleton.joint("Hips")?, [leg("L")?, leg("R")?])?;
    let mut controller = Controller::new(&hero, machine)?;
    let mut buffers = Buffers::new(&hero, Skinning::DualQuat);

    // every frame, where `character` is the hero's Transform in the world
    controller.set_float(speed, velocity.length())?;
    if button.was_pressed() {
        controller.trigger(attack);
    }
    controller.update(dt)?;
    let frame = controller.evaluate_with(&mut buffers, |body| {
        feet.place(body, character, body.elapsed(), |above| physics.ray_down(above))
    })?;
    draw(&hero, character.to_matrix(), frame.palette());
    draw_still(&sword, character * frame.joint(grip));
    assert_eq!(controller.state_name(LayerId::BASE), "Attack");
    Ok(())
}
