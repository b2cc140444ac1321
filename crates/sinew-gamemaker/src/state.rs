//! All that the library remembers between calls.

use sinew::crowd::Crowd;
use sinew::{Asset, Buffers, Clip, Frame, Result, Skeleton, Skinning};

use crate::arguments::pick;
use crate::character::{Animation, Character};
use crate::handles::{Handles, Lent};

pub struct State {
    pub models: Handles<Model>,
    pub clips: Handles<Animation>,
    pub machines: Handles<Machine>,
    pub characters: Handles<Character>,
    /// One serves all of the game's, since it keeps nothing of a character.
    pub crowd: Option<Crowd>,
    pub members: Vec<Lent<Character>>,
    /// For a pose outside a crowd: one for each skeleton, while a model has that.
    buffers: Vec<(Skeleton, Buffers)>,
    /// What the last call gave besides its answer.
    pub results: [f32; 8],
    pub error: String,
}

pub struct Model {
    pub model: sinew_bbmod::Model,
    /// Clones of a `BBMOD_Model` share one, and so its clips.
    pub bytes: Vec<u8>,
    pub users: usize,
}

/// A controller's definition, and what it is being built from.
pub struct Machine {
    pub asset: Asset,
    pub clips: Vec<Clip>,
    pub files: Vec<(std::path::PathBuf, Vec<u8>)>,
}

impl State {
    pub const fn new() -> Self {
        Self {
            models: Handles::new("model"),
            clips: Handles::new("clip"),
            machines: Handles::new("machine"),
            characters: Handles::new("player"),
            crowd: None,
            members: Vec::new(),
            buffers: Vec::new(),
            results: [0.0; 8],
            error: String::new(),
        }
    }

    pub fn evaluate(&mut self, player: f64) -> Result<Frame<'_>> {
        let player = &self.characters.get(player)?.player;
        let asset = player.asset();
        let known = self.buffers.iter().position(|(skeleton, _)| skeleton == asset.skeleton());
        let index = known.unwrap_or_else(|| {
            self.buffers.push((asset.skeleton().clone(), Buffers::new(asset, Skinning::DualQuat)));
            self.buffers.len() - 1
        });
        Ok(player.evaluate(&mut self.buffers[index].1))
    }

    pub fn result(&mut self, index: f64) -> Result<f64> {
        pick("result", self.results, index).map(f64::from)
    }

    pub fn last_error(&mut self) -> Result<String> {
        Ok(self.error.clone())
    }

    /// For a handle of any kind.
    pub fn destroy(&mut self, handle: f64) -> Result<()> {
        if self.clips.has(handle) {
            self.clips.remove(handle)
        } else if self.machines.has(handle) {
            self.machines.remove(handle)
        } else if self.models.has(handle) {
            let model = self.models.get(handle)?;
            model.users -= 1;
            if model.users > 0 {
                return Ok(());
            }
            self.buffers.retain(|(skeleton, _)| skeleton != model.model.asset().skeleton());
            self.models.remove(handle)
        } else {
            let skeleton = self.characters.get(handle)?.player.asset().skeleton();
            if self.models.find(|model| model.model.asset().skeleton() == skeleton).is_none() {
                self.buffers.retain(|(own, _)| own != skeleton);
            }
            self.characters.remove(handle)
        }
    }
}
