//! Turning a head, over whatever plays.

use sinew::glam::{Quat, Vec3};
use sinew::{Buffers, Play, Player, Skinning};

fn main() -> sinew::Result<()> {
    let hero = sinew_mannequin::asset();
    let head = hero.skeleton().joint("Head")?;
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
    player.play("Walk", Play::looping())?;

    for degrees in [0.0_f32, 30.0, 60.0] {
        player.add_rotation(head, Quat::from_rotation_y(degrees.to_radians()))?;
        player.update(0.1)?;
        let gaze = player.evaluate(&mut buffers).joint(head).transform_vector(Vec3::Z);
        println!("turned {degrees:2}°, the head faces {gaze:.2}");
    }
    player.clear_override(head);
    Ok(())
}
