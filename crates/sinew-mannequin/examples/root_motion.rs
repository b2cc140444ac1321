//! Letting a clip move the character.

use std::f32::consts::FRAC_PI_2;

use sinew::curve::Channel;
use sinew::glam::{Quat, Vec3};
use sinew::{Play, Player, Transform};

fn main() -> sinew::Result<()> {
    let hero = sinew_mannequin::asset();
    let (root, walk) = (hero.skeleton().joint("Root")?, hero.clip("Walk")?);

    // The mannequin walks on the spot, so first make a clip that goes round a corner. For one that
    // travels already, `clip.with_root_motion(root)?` is all it takes.
    let end = walk.end().seconds();
    let corner = (walk.to_builder())
        .translation(root, Channel::linear([(0.0, Vec3::ZERO), (end, Vec3::new(1.0, 0.0, 1.0))])?)
        .rotation(
            root,
            Channel::linear([(0.0, Quat::IDENTITY), (end, Quat::from_rotation_y(FRAC_PI_2))])?,
        )
        .root_motion(root)
        .build()?;

    let (mut player, mut character) = (Player::new(&hero), Transform::IDENTITY);
    player.play(&corner, Play::looping())?;
    for _ in 0..8 {
        player.update(end / 2.0)?;
        player.root_motion().apply(&mut character);
        println!("at {:5.2}, facing {:5.2}", character.translation, character.rotation * Vec3::Z);
    }
    Ok(())
}
