//! Walking up a hill with the feet on the ground.

use sinew::glam::Vec3;
use sinew::ik::{Feet, Ground, TwoBone};
use sinew::{Buffers, Play, Player, Skinning, Transform};

/// A game would cast a ray down from `above`.
fn hill(above: Vec3) -> Option<Ground> {
    Some(Ground::new(above.with_y(above.z * 0.25), Vec3::new(0.0, 1.0, -0.25)))
}

fn main() -> sinew::Result<()> {
    let hero = sinew_mannequin::asset();
    let skeleton = hero.skeleton();
    let joint = |name: &str, side: &str| skeleton.joint(&format!("{name}.{side}"));
    let leg = |side| {
        TwoBone::new(skeleton, joint("Thigh", side)?, joint("Shin", side)?, joint("Foot", side)?)
    };
    let mut feet = Feet::new(skeleton, skeleton.joint("Hips")?, [leg("L")?, leg("R")?])?;

    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::DualQuat));
    let (mut character, dt) = (Transform::IDENTITY, 0.1);
    player.play("Walk", Play::looping())?;
    for _ in 0..12 {
        character.translation += Vec3::new(0.0, 0.25, 1.0) * sinew_mannequin::WALK_SPEED * dt;
        player.update(dt)?;
        let frame =
            player.evaluate_with(&mut buffers, |body| feet.place(body, character, dt, hill))?;
        let ankle = character.transform_point(frame.joint(joint("Foot", "L")?).translation());
        println!(
            "left ankle {ankle:.2}, {:.2} m above the hill, planted: {}",
            ankle.y - ankle.z * 0.25,
            feet.is_planted(0)
        );
    }
    Ok(())
}
