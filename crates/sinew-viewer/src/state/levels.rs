//! Baking clips to the level that is being tried, as they are needed.

use sinew::clip::Level;
use sinew::machine::Machine;
use sinew::{Asset, Clip, Controller, Result, Skinning};

#[derive(Clone, Copy, Default)]
pub struct Baking {
    pub level: Level,
    pub skinning: Skinning,
}

impl Baking {
    /// A clip that its file stores above level 0 stays as it is.
    pub fn clip(self, clip: &Clip, asset: &Asset) -> Result<Clip> {
        match (clip.level(), self.level) {
            (Level::ParentSpace, Level::ModelSpace) => clip.bake_model_space(),
            (Level::ParentSpace, Level::ShaderReady) => {
                clip.bake_palettes(asset.skin(), self.skinning)
            }
            _ => Ok(clip.clone()),
        }
    }

    pub fn controller(self, machine: &Machine, asset: &Asset) -> Result<Controller> {
        if self.level == Level::ParentSpace {
            return Controller::new(asset, machine);
        }
        let states = machine.definition().layers.iter().flat_map(|layer| &layer.states);
        let used = states.flat_map(|state| state.plays.clips()).map(|name| asset.clip(name));
        let used = used.collect::<Result<Vec<_>>>()?;
        let mut baked =
            Asset::builder(asset.skeleton()).skin(asset.skin().clone()).rig(asset.rig().clone());
        baked = asset.morphs().iter().fold(baked, |baked, morph| baked.morph(morph.clone()));
        baked = asset.masks().fold(baked, |baked, (name, mask)| baked.mask(name, mask.clone()));
        for clip in asset.clips() {
            baked = baked.clip(if used.contains(clip) {
                self.clip(clip, asset)?
            } else {
                clip.clone()
            });
        }
        Controller::new(&baked.build()?, machine)
    }
}
