//! Keyframes written in code: for a door with no skeleton, and as a clip for a character.

use sinew::curve::{Animation, Channel, Ease, Key};
use sinew::glam::{Quat, Vec3};
use sinew::player::Animator;
use sinew::{Buffers, Clip, Play, Player, Skinning};

fn main() -> sinew::Result<()> {
    let open = Animation::new("Open")
        .with("angle", Channel::new([Key::new(0.0, 0.0).eased(Ease::IN_OUT), Key::new(1.0, 90.0)])?)
        .with("lamp", Channel::new([Key::new(0.0, Vec3::X).step(), Key::new(0.5, Vec3::Y)])?);
    let mut door = Animator::new([open])?;
    door.play("Open", Play::once())?;
    while !door.is_finished() {
        door.update(0.25)?;
        println!(
            "door at {:4.1}°, lamp {}",
            door.value::<f32>("angle")?,
            door.value::<Vec3>("lamp")?
        );
    }

    let hero = sinew_mannequin::asset();
    let turn = |time: f32, angle: f32| Key::new(time, Quat::from_rotation_y(angle)).smooth();
    let shake = Channel::new([turn(0.0, -0.5), turn(0.4, 0.5)])?.looping(0.8)?;
    let no =
        Clip::from_animation(&Animation::new("No").with("Head.rotation", shake), hero.skeleton())?;
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
    let head = hero.skeleton().joint("Head")?;
    player.play(&no, Play::looping())?;
    for _ in 0..4 {
        player.update(0.2)?;
        println!(
            "the head faces {:.2}",
            player.evaluate(&mut buffers).joint(head).transform_vector(Vec3::Z)
        );
    }
    Ok(())
}
