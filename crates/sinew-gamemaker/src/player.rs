//! Playing clips on one character.

use sinew::skin::Palette;
use sinew::{Play, Player, Result};

use crate::arguments::{Address, is_true, pick, room};
use crate::character::Character;
use crate::state::State;

/// BBMOD's pose array, as floats. Its files hold no scale, so there is never a stretch.
pub fn pose_bytes(palette: Palette<'_>) -> &[u8] {
    match palette {
        Palette::DualQuats { rigid, .. } => bytemuck::cast_slice(rigid),
        Palette::Matrices(_) => unreachable!("all palettes here are of dual quaternions"),
    }
}

impl State {
    pub fn create_player(&mut self, model: f64) -> Result<f64> {
        let player = Player::new(self.models.get(model)?.model.asset());
        self.characters.add(Character::new(player))
    }

    pub fn play(
        &mut self,
        player: f64,
        clip: f64,
        loops: f64,
        transition: f64,
        is_cross_fade: f64,
    ) -> Result<()> {
        let how = if is_true(loops) { Play::looping() } else { Play::once() };
        let animation = self.clips.get(clip)?;
        self.characters.get(player)?.play(animation, how, transition as f32, is_true(is_cross_fade))
    }

    pub fn set_interpolation(&mut self, player: f64, interpolates: f64) -> Result<()> {
        self.characters.get(player)?.interpolates = is_true(interpolates);
        Ok(())
    }

    pub fn seek(&mut self, player: f64, seconds: f64) -> Result<()> {
        self.characters.get(player)?.seek(seconds)
    }

    /// Answers with the number of events.
    pub fn update(&mut self, player: f64, seconds: f64) -> Result<f64> {
        let character = self.characters.get(player)?;
        character.update(seconds)?;
        Ok(character.events.len() as f64)
    }

    pub fn time(&mut self, player: f64) -> Result<f64> {
        Ok(self.characters.get(player)?.time())
    }

    pub fn event_name(&mut self, player: f64, index: f64) -> Result<String> {
        Ok(pick("event", &self.characters.get(player)?.events, index)?.0.clone())
    }

    pub fn event_subject(&mut self, player: f64, index: f64) -> Result<String> {
        Ok(pick("event", &self.characters.get(player)?.events, index)?.1.clone())
    }

    pub fn write_pose(&mut self, player: f64, mut address: Address, size: f64) -> Result<()> {
        let bytes = pose_bytes(self.evaluate(player)?.palette());
        room(address.bytes(size)?, bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }
}
