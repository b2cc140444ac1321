//! One clip at all three levels, with fades between them.

use sinew::glam::Quat;
use sinew::{Buffers, Play, Player, Skinning};

fn main() -> sinew::Result<()> {
    let hero = sinew_mannequin::asset();
    let head = hero.skeleton().joint("Head")?;
    let near = hero.clip("Run")?;
    let middle = near.bake_model_space()?;
    let far = near.bake_palettes(hero.skin(), Skinning::DualQuat)?;
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::DualQuat));

    for clip in [&near, &middle, &far] {
        player.play(clip, Play::looping().start_at(player.time()).fade(0.2))?;
        player.update(0.5)?;
        let height = player.evaluate(&mut buffers).joint(head).translation().y;
        let (bytes, error) = (clip.size_in_bytes(), clip.accuracy().between_frames * 1e3);
        println!(
            "{}: {bytes} bytes, {error:.1} mm between frames, head at {height:.2} m",
            clip.level()
        );
    }
    if let Err(refusal) = player.add_rotation(head, Quat::from_rotation_y(0.5)) {
        println!("{refusal}");
    }
    Ok(())
}
