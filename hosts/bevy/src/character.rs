//! The component that makes an entity a character.

use bevy::asset::AsAssetId;
use bevy::prelude::*;

use crate::CharacterAsset;

/// An animated character. Once the asset has loaded, the entity gets a [`SinewPlayer`](crate::SinewPlayer), and a child for each mesh.
///
/// Give it another handle, and it goes on with what it was doing, as far as the names in both assets agree.
#[derive(
    Component, FromTemplate, Clone, Debug, Default, Deref, DerefMut, PartialEq, Eq, Reflect,
)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[cfg_attr(feature = "render", require(Visibility))]
pub struct Character(pub Handle<CharacterAsset>);

impl AsAssetId for Character {
    type Asset = CharacterAsset;

    fn as_asset_id(&self) -> AssetId<CharacterAsset> {
        self.id()
    }
}

/// A character has got a new [`SinewPlayer`](crate::SinewPlayer) and new meshes: after loading, after each
/// reload, and when its handle, `Controller` or `DriveJoints` changes. Its old state is restored after the observers have run.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct CharacterReady {
    /// The character.
    pub entity: Entity,
}
