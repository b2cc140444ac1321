//! Asking the game for the ground.

use std::ffi::c_void;

use sinew::glam::Vec3;
use sinew::ik::Ground;

use crate::plain::SinewVec3;

/// Casts a ray down from a point in the world. If it meets the ground, it writes where and the normal there,
/// and returns true. It runs on the thread that computes the pose, and must not use the character, its frame
/// or its crowd, nor throw.
pub type SinewGroundQuery = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        from: *const SinewVec3,
        point: *mut SinewVec3,
        normal: *mut SinewVec3,
    ) -> bool,
>;

/// The game's query, with its data.
#[derive(Clone, Copy)]
pub(crate) struct GroundSource {
    pub query: SinewGroundQuery,
    pub user: *mut c_void,
}

impl GroundSource {
    pub(crate) const NONE: Self = Self { query: None, user: std::ptr::null_mut() };

    pub fn below(self, from: Vec3) -> Option<Ground> {
        let mut point = SinewVec3::default();
        let mut normal = Vec3::Y.into();
        // SAFETY: the game gave the function and its `user` together, and the points are ours.
        let hit = unsafe { self.query?(self.user, &from.into(), &raw mut point, &raw mut normal) };
        hit.then(|| Ground::new(point.into(), normal.into()))
    }
}
