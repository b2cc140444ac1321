//! What is compared of a frame.

use std::ops::Range;

use glam::{Vec3, vec3};

use crate::kernel::nearest::{DIMENSIONS, Point};

/// How far ahead the points of a path are.
pub const PATH_SECONDS: [f32; 3] = [1.0 / 3.0, 2.0 / 3.0, 1.0];

/// The numbers that are scaled together, as places in [`Features::to_array`], each with its weight. The first two
/// are the path's.
pub(super) const GROUPS: [(Range<usize>, f32); 5] =
    [(0..6, 2.0), (6..12, 1.25), (12..18, 1.0), (18..24, 1.25), (24..27, 0.5)];
/// How many of the numbers are the path's.
pub(super) const PATH: usize = 12;

/// Where a character will be. Heights do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Waypoint {
    /// Its place.
    pub position: Vec3,
    /// The way that it faces.
    pub facing: Vec3,
}

/// A frame as the search sees it, in model space. Velocities are over the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Features {
    /// At each of [`PATH_SECONDS`].
    pub path: [Waypoint; 3],
    /// The left ankle and the right.
    pub feet: [Vec3; 2],
    /// Their velocities.
    pub foot_velocities: [Vec3; 2],
    /// The hips' velocity.
    pub hips_velocity: Vec3,
}

impl Features {
    /// The path's places and facings as X and Z, and then the others in their order.
    #[must_use]
    pub fn to_array(&self) -> [f32; DIMENSIONS] {
        let mut out = [0.0; DIMENSIONS];
        for (index, Waypoint { position, facing }) in self.path.iter().enumerate() {
            out[2 * index..][..2].copy_from_slice(&[position.x, position.z]);
            out[6 + 2 * index..][..2].copy_from_slice(&[facing.x, facing.z]);
        }
        for (out, vector) in out[PATH..].as_chunks_mut().0.iter_mut().zip(self.of_pose()) {
            *out = vector.to_array();
        }
        out
    }

    pub(crate) fn from_array(numbers: &Point) -> Self {
        let level = |at: usize| vec3(numbers[at], 0.0, numbers[at + 1]);
        let vector = |index: usize| Vec3::from_slice(&numbers[PATH + 3 * index..]);
        Self {
            path: [0, 2, 4].map(|at| Waypoint { position: level(at), facing: level(6 + at) }),
            feet: [vector(0), vector(1)],
            foot_velocities: [vector(2), vector(3)],
            hips_velocity: vector(4),
        }
    }

    /// With left and right swapped, for a character that faces `forward`.
    pub(crate) fn mirrored(&self, forward: Vec3) -> Self {
        let side = Vec3::Y.cross(forward);
        let reflect = |vector: Vec3| vector - side * (2.0 * vector.dot(side));
        let swap = |[left, right]: [Vec3; 2]| [reflect(right), reflect(left)];
        let waypoint =
            |it: Waypoint| Waypoint { position: reflect(it.position), facing: reflect(it.facing) };
        Self {
            path: self.path.map(waypoint),
            feet: swap(self.feet),
            foot_velocities: swap(self.foot_velocities),
            hips_velocity: reflect(self.hips_velocity),
        }
    }

    fn of_pose(&self) -> [Vec3; 5] {
        [
            self.feet[0],
            self.feet[1],
            self.foot_velocities[0],
            self.foot_velocities[1],
            self.hips_velocity,
        ]
    }
}
