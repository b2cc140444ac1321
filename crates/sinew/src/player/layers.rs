//! A player's layers.

use std::sync::LazyLock;

use super::{Layer, LayerId, LayerMut, LayerState, Player};
use crate::error::ensure;
use crate::playback::Driver;
use crate::{Result, limits, names};

impl Player {
    /// Adds a layer on top of the others.
    ///
    /// # Errors
    /// Its name is taken, its weight is not from 0 to 1, its mask or reference pose is for another
    /// skeleton, or there are too many.
    pub fn add_layer(&mut self, layer: Layer) -> Result<LayerId> {
        let layers = &self.playback.layers;
        let index = layers.len();
        let name = layer.name();
        layer.check(self.asset().skeleton())?;
        limits::check("layers", index + 1, limits::LAYERS)?;
        ensure!(layers.iter().all(|other| other.name() != name), "two layers are named {name:?}");
        self.playback.add_layer(game_layer(layer, false));
        Ok(LayerId(index as u8))
    }

    /// The layer of this name.
    ///
    /// # Errors
    /// There is none; the message suggests the nearest.
    pub fn layer_id(&self, name: &str) -> Result<LayerId> {
        let names = self.playback.layers.iter().map(LayerState::name);
        names::find("layer", name, names).map(|index| LayerId(index as u8))
    }

    /// Every layer, from the bottom.
    pub fn layer_ids(&self) -> impl ExactSizeIterator<Item = LayerId> + use<> {
        (0..self.playback.layers.len() as u8).map(LayerId)
    }

    /// What a layer is doing. One that the player lacks has no name and plays nothing.
    #[must_use]
    #[inline]
    pub fn layer(&self, id: LayerId) -> &LayerState {
        static NONE: LazyLock<LayerState> =
            LazyLock::new(|| LayerState::new(Layer::new("").weight(0.0), false, Driver::Game));
        self.playback.layers.get(id.index()).unwrap_or_else(|| &NONE)
    }

    /// A layer, to give it commands.
    #[must_use]
    #[inline]
    pub fn layer_mut(&mut self, id: LayerId) -> LayerMut<'_> {
        LayerMut { player: self, id }
    }

    /// Refuses a `feature` while a clip of level 1 or 2 is current or queued.
    pub(crate) fn require_parent_space(&self, feature: &'static str) -> Result<()> {
        let layers = self.playback.layers.iter();
        let mut clips = layers.flat_map(|layer| layer.clip().into_iter().chain(layer.queued()));
        clips.try_for_each(|clip| clip.require_parent_space(feature))
    }
}

pub(super) fn game_layer(settings: Layer, is_base: bool) -> LayerState {
    let mut layer = LayerState::new(settings, is_base, Driver::Game);
    layer.timeline.queue.to_mut().make_room(1);
    layer
}
