//! Loading assets through Bevy's asset server.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;

use crate::CharacterAsset;

/// All but the first need the converter.
pub(crate) const EXTENSIONS: [&str; 6] = ["sinew", "sinew.toml", "fbx", "vrm", "dae", "bvh"];

/// Loads `.sinew` files, and with the cargo feature `convert` all that `sinew convert` reads.
#[derive(TypePath)]
pub struct CharacterLoader {
    /// Whether the app has a renderer, for which meshes and images are made ready.
    #[cfg(feature = "render")]
    draws: bool,
}

impl FromWorld for CharacterLoader {
    fn from_world(_world: &mut World) -> Self {
        Self {
            #[cfg(feature = "render")]
            draws: crate::model::draws(_world),
        }
    }
}

impl AssetLoader for CharacterLoader {
    type Asset = CharacterAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _settings: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<CharacterAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let asset = CharacterAsset::named(read(bytes, context).await?, context.path().to_string());
        #[cfg(feature = "render")]
        if self.draws {
            asset.0.model.get_or_init(|| crate::model::Model::new(&asset, &asset.0.name, context));
        }
        Ok(asset)
    }

    /// glTF and TOML are left to other loaders. Asked for as a [`CharacterAsset`], any file comes here.
    fn extensions(&self) -> &[&str] {
        if cfg!(feature = "convert") { &EXTENSIONS } else { &EXTENSIONS[..1] }
    }
}

/// A processed file keeps its source's name, so the first bytes count before the extension does.
async fn read(bytes: Vec<u8>, context: &mut LoadContext<'_>) -> Result<sinew::Asset> {
    let is_converted =
        bytes.starts_with(b"SINEW") || context.path().get_extension() == Some("sinew");
    if is_converted {
        return Ok(sinew::Asset::from_bytes(&bytes)?);
    }
    #[cfg(feature = "convert")]
    return crate::convert::convert(&context.path().clone(), bytes, context).await;
    #[cfg(not(feature = "convert"))]
    Err("this is no .sinew file; run `sinew convert` on it, or turn on bevy_sinew's feature `convert`".into())
}
