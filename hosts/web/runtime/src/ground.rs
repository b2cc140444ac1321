//! Asking JavaScript for the ground.

use sinew::glam::Vec3;
use sinew::ik::Ground;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// `query` has a point, whose height is replaced, and room for the normal.
    safe fn find_ground(character: usize, query: &mut [Vec3; 2]) -> bool;
}

pub fn below(character: usize, point: Vec3) -> Option<Ground> {
    let mut query = [point, Vec3::Y];
    find_ground(character, &mut query).then_some(Ground::new(query[0], query[1]))
}
