//! `play.c` in Rust, to show that both give the same bits.

use sinew::{Asset, Buffers, Play, Player, Result, Skinning};

fn main() -> Result<()> {
    let hero =
        Asset::load(std::env::args_os().nth(1).unwrap_or("sinew-demo/mannequin.sinew".into()))?;
    let (walk, run, hand) =
        (hero.clip("Walk")?, hero.clip("Run")?, hero.skeleton().joint("Hand.R")?);
    let (mut player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
    for step in 0..20 {
        player.change(if step < 10 { &walk } else { &run }, Play::looping().fade(0.3))?;
        player.update(0.1)?;
        let frame = player.evaluate(&mut buffers);
        let bytes: &[u8] = bytemuck::cast_slice(frame.palette().matrices().unwrap_or_default());
        let hash =
            bytes.iter().fold(0_u32, |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        let [x, y, z] = frame.joint(hand).translation().to_array();
        println!("hand at {x:.3} {y:.3} {z:.3}, palette {hash:08x}");
    }
    Ok(())
}
