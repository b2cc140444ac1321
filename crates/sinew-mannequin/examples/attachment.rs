//! A sword that follows a hand.

use sinew::glam::Vec3;
use sinew::player::Socket;
use sinew::{Buffers, Play, Player, Skinning, Transform};

fn main() -> sinew::Result<()> {
    let hero = sinew_mannequin::unarmed();
    let grip = Socket::new(
        hero.skeleton().joint("Socket.R")?,
        Transform::from_translation(Vec3::Y * 0.02),
    );
    let character = Transform::from_translation(Vec3::new(10.0, 0.0, 0.0)).to_matrix();
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));

    player.play("Attack", Play::once())?;
    while !player.is_finished() {
        player.update(0.2)?;
        // Draw `sinew_mannequin::sword()` with this matrix.
        let sword = character * player.evaluate(&mut buffers).socket(&grip);
        println!(
            "{:.1} s: the point is at {:.2}",
            player.time(),
            sword.transform_point(Vec3::Y * 0.8)
        );
    }
    Ok(())
}
