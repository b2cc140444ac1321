//! Loading assets, and making others from them.

use sinew::Asset;
use sinew::crowd::Bounds;
use sinew::glam::Vec3;

use crate::memory::{Rotation, receive};
use crate::names::Name;
use crate::reply::object;
use crate::status::{Status, answer};

#[unsafe(no_mangle)]
extern "C" fn asset_load(length: usize) -> Status {
    answer(|| Ok(Box::new(Asset::from_bytes(&receive(length)?)?)))
}

#[unsafe(no_mangle)]
extern "C" fn asset_free(_asset: Box<Asset>) {}

#[unsafe(no_mangle)]
extern "C" fn asset_with_pack(asset: &Asset, pack: &Asset) -> Status {
    answer(|| Ok(Box::new(asset.with_pack(pack)?)))
}

#[unsafe(no_mangle)]
extern "C" fn asset_with_room_for(asset: &Asset, part: &Asset) -> Status {
    answer(|| Ok(Box::new(asset.with_room_for([part])?)))
}

#[unsafe(no_mangle)]
extern "C" fn asset_fit(asset: &Asset, part: &Asset) -> Status {
    answer(|| Ok(Box::new(asset.fit(part)?)))
}

#[unsafe(no_mangle)]
extern "C" fn asset_bounds(asset: &Asset, clip: Name) -> Status {
    answer(|| {
        let Bounds { min, max } = Bounds::of(asset, &asset.clip(&clip.text())?)?;
        object! { min: min, max: max }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn asset_rotation_to_face(asset: &Asset, direction: &Vec3, out: &mut Rotation) {
    *out = asset.rig().rotation_to_face(*direction).to_array();
}
