//! Loading, saving and adding to assets.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::Asset;
use sinew_bbmod::document::ModelFile;
use sinew_bbmod::{Import, Model};

use crate::arguments::*;
use crate::plain::*;
use crate::status::*;

/// A skeleton with its skin, meshes, materials, clips and controllers. What was made from it keeps it as it
/// was then.
pub struct SinewAsset {
    pub(crate) asset: Asset,
    /// What `.bbanim` files need, if it came from BBMOD.
    pub(crate) bbmod: Option<Model>,
}

impl From<Asset> for Box<SinewAsset> {
    fn from(asset: Asset) -> Self {
        Self::new(SinewAsset { asset, bbmod: None })
    }
}

/// How many of each thing an asset has. Their indices go from 0.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewAssetInfo {
    pub joints: u32,
    pub bones: u32,
    pub meshes: u32,
    pub materials: u32,
    pub textures: u32,
    pub morphs: u32,
    pub clips: u32,
    pub controllers: u32,
    pub masks: u32,
    pub databases: u32,
}

/// Loads a `.sinew` file, or a `.bbmod` file with the `.bbanim` files beside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_load(
    path: *const c_char,
    out: Option<&mut MaybeUninit<Box<SinewAsset>>>,
) -> SinewStatus {
    guard(|| {
        let (path, out) = (std::path::Path::new(text("path", path)?), need!(out));
        if !path.extension().is_some_and(|own| own.eq_ignore_ascii_case("bbmod")) {
            return give(out, Asset::load(path)?);
        }
        let model = Model::new(&ModelFile::load(path)?, Import::default())
            .map_err(|cause| cause.about(path))?;
        give(out, SinewAsset { asset: model.with_clips_beside(path)?, bbmod: Some(model) })
    })
}

/// Loads the bytes of a `.sinew` or a `.bbmod` file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_load_memory(
    bytes: *const u8,
    size: usize,
    out: Option<&mut MaybeUninit<Box<SinewAsset>>>,
) -> SinewStatus {
    guard(|| {
        let (bytes, out) = (list("bytes", bytes, size)?, need!(out));
        if !bytes.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(b"bbmod")) {
            return give(out, Asset::from_bytes(bytes)?);
        }
        let model = Model::new(&ModelFile::from_bytes(bytes)?, Import::default())?;
        give(out, SinewAsset { asset: model.asset().clone(), bbmod: Some(model) })
    })
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_destroy(asset: Option<Box<SinewAsset>>) {
    drop(asset);
}

/// Writes a `.sinew` file. If that fails, a file that was there stays whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_save(
    asset: Option<&SinewAsset>,
    path: *const c_char,
) -> SinewStatus {
    guard(|| Ok(need!(asset).asset.save(text("path", path)?)?))
}

/// Counts what the asset has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_info(
    asset: Option<&SinewAsset>,
    out: *mut SinewAssetInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let own = &need!(asset).asset;
        let info = SinewAssetInfo {
            joints: own.skeleton().len() as u32,
            bones: own.skin().len() as u32,
            meshes: own.meshes().len() as u32,
            materials: own.materials().len() as u32,
            textures: own.textures().len() as u32,
            morphs: own.morphs().len() as u32,
            clips: own.clips().len() as u32,
            controllers: own.machines().len() as u32,
            masks: own.masks().len() as u32,
            databases: own.databases().len() as u32,
        };
        fill(out, size, info)
    })
}

/// Adds the clips of a pack or of a library, from `sinew convert --pack` or `--library`, after its own. Own clips
/// of the same names go, which moves those after them up.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_add_pack(
    asset: Option<&mut SinewAsset>,
    pack: Option<&SinewAsset>,
) -> SinewStatus {
    guard(|| {
        let own = &mut need!(asset).asset;
        *own = own.with_pack(&need!(pack).asset)?;
        Ok(())
    })
}

/// Gives each level-0 clip a copy at level 1 or 2, for characters of a low detail that are made from now on.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_add_level(
    asset: Option<&mut SinewAsset>,
    level: u32,
    skinning: u32,
) -> SinewStatus {
    guard(|| {
        let own = &mut need!(asset).asset;
        *own = own.with_added_level(self::level(level)?, self::skinning(skinning)?)?;
        Ok(())
    })
}

/// Writes the bytes of a `.sinew` file to `buffer`. `size` gets the bytes needed, also with
/// `SINEW_ERROR_SHORT_BUFFER`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_save_memory(
    asset: Option<&SinewAsset>,
    buffer: *mut u8,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> SinewStatus {
    guard(|| {
        let bytes = need!(asset).asset.to_bytes()?;
        need!(size).write(bytes.len());
        copy_out("buffer", &bytes, buffer, capacity)
    })
}

/// Lets go of meshes, materials and textures, once the engine has its own copies. Poses, visibility and bounds
/// stay as they were.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_drop_meshes(asset: Option<&mut SinewAsset>) -> SinewStatus {
    guard(|| {
        let own = &mut need!(asset).asset;
        *own = own.without_meshes();
        Ok(())
    })
}

/// Whether two assets have the same joints, bones and morphs, so that the poses of one move the other's meshes.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_poses_like(
    asset: Option<&SinewAsset>,
    other: Option<&SinewAsset>,
    out: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    guard(|| {
        give(
            need!(out),
            need!(asset).asset.fingerprint().poses_like(need!(other).asset.fingerprint()),
        )
    })
}

/// Whether they also list the same meshes, so that one's visibility holds for the other.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_has_meshes_of(
    asset: Option<&SinewAsset>,
    other: Option<&SinewAsset>,
    out: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    guard(|| {
        give(
            need!(out),
            need!(asset).asset.fingerprint().has_meshes_of(need!(other).asset.fingerprint()),
        )
    })
}
