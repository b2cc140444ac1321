//! Attacking with the upper body while the legs run, and breathing on top.

use sinew::player::Layer;
use sinew::pose::{Mask, Pose};
use sinew::{Buffers, Play, Player, Skinning};

fn main() -> sinew::Result<()> {
    let hero = sinew_mannequin::asset();
    let skeleton = hero.skeleton();
    let (hand, foot) = (skeleton.joint("Hand.R")?, skeleton.joint("Foot.L")?);
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::DualQuat));

    let upper_body = Mask::none(skeleton).with_feathered(skeleton.joint("Spine")?, 1.0, 1)?;
    let attack = player.add_layer(Layer::new("Attack").mask(upper_body).model_space())?;
    let mut first_frame = Pose::new(skeleton);
    hero.clip("Idle")?.sample(0.0, &mut first_frame)?;
    let breath = player.add_layer(Layer::new("Breath").additive(first_frame).weight(0.5))?;

    player.play("Run", Play::looping())?;
    player.layer_mut(breath).play("Idle", Play::looping())?;
    player.layer_mut(attack).play("Attack", Play::once().fade(0.1))?;
    for _ in 0..10 {
        player.update(0.2)?;
        if player.layer(attack).is_finished() {
            player.layer_mut(attack).stop(0.3)?;
        }
        let frame = player.evaluate(&mut buffers);
        println!(
            "hand {:5.2}  foot {:5.2}",
            frame.joint(hand).translation(),
            frame.joint(foot).translation()
        );
    }
    Ok(())
}
