//! A stage of the game's own: the chest kicks back at a shot, and settles.

use sinew::adjust::{Stage, StateReader, StateWriter};
use sinew::glam::Quat;
use sinew::ik::Body;
use sinew::{Buffers, JointId, Play, Player, Result, Skinning, Time};

#[derive(Clone)]
struct Recoil {
    chest: JointId,
    /// In radians.
    kick: f32,
}

impl Stage for Recoil {
    fn advance(&mut self, step: Time) {
        self.kick = (self.kick - step.seconds() as f32).max(0.0);
    }

    fn apply(&self, body: &mut Body<'_>) -> Result<()> {
        body.turn(self.chest, Quat::from_rotation_x(-self.kick))
    }

    fn save(&self, out: &mut StateWriter<'_>) {
        out.put(self.kick);
    }

    fn restore(&mut self, input: &mut StateReader<'_>) {
        self.kick = input.get();
    }
}

fn main() -> Result<()> {
    let hero = sinew_mannequin::asset();
    let chest = hero.skeleton().joint("Chest")?;
    let head = hero.skeleton().joint("Head")?;
    let mut player = Player::new(&hero);
    let mut buffers = Buffers::new(&hero, Skinning::DualQuat);
    let recoil = player.add_stage(Recoil { chest, kick: 0.0 })?;

    player.play("Idle", Play::looping())?;
    player.stage_mut(recoil)?.kick = 0.3;
    let at_the_shot = player.snapshot();
    for pass in ["played", "rolled back"] {
        for _ in 0..4 {
            let head = player.evaluate(&mut buffers).joint(head).translation();
            println!("{pass}: the head is at z = {:.3} m", head.z);
            player.update(0.1)?;
        }
        player.restore(&at_the_shot)?;
    }
    Ok(())
}
