//! Walking up a hill with the feet on the ground.

use sinew::glam::Vec3;
use sinew::ik::{Feet, Ground};
use sinew::{Buffers, Play, Player, Skinning, Transform};

/// A game would cast a ray down from `above`.
fn hill(above: Vec3) -> Option<Ground> {
    Some(Ground::new(above.with_y(above.z * 0.25), Vec3::new(0.0, 1.0, -0.25)))
}

fn main() -> sinew::Result<()> {
    let hero = sinew_mannequin::asset();
    let left_ankle = hero.skeleton().joint("Foot.L")?;
    let mut player = Player::new(&hero);
    let mut buffers = Buffers::new(&hero, Skinning::DualQuat);
    let feet = player.add_stage(Feet::humanoid(hero.skeleton())?)?;

    let mut character = Transform::IDENTITY;
    let dt = 0.1;
    player.play("Walk", Play::looping())?;
    for _ in 0..12 {
        character.translation += Vec3::new(0.0, 0.25, 1.0) * sinew_mannequin::WALK_SPEED * dt;
        player.update(dt)?;
        player.set_place(character)?;
        let frame = player.evaluate_on(&mut buffers, hill)?;
        let ankle = character.transform_point(frame.joint(left_ankle).translation());
        println!(
            "left ankle {ankle:.2}, {:.2} m above the hill, planted: {}",
            ankle.y - ankle.z * 0.25,
            player.stage(feet)?.is_planted(0)
        );
    }
    Ok(())
}
