//! The sword: its grip at the origin, its point along +Y and its edges to ±Z.

use sinew::glam::{DAffine3, DVec3};

use super::loft::{Loft, Section};
use super::paint::Paint::{self, Brass, Leather, Steel};
use super::surface::Surface;
use crate::angle::pitch;

const BLADE: &[(Paint, Section)] = &[
    (Steel, [760, 0, 0, 0, 0, 0, 0]),
    (Steel, [752, 0, 0, 1, 4, 4, 0]),
    (Steel, [680, 0, 0, 6, 22, 22, 0]),
    (Steel, [72, 0, 0, 8, 29, 29, 0]),
    (Steel, [66, 0, 0, 0, 0, 0, 0]),
];

const HILT: &[(Paint, Section)] = &[
    (Leather, [70, 0, 0, 0, 0, 0, 0]),
    (Leather, [62, 0, 0, 13, 15, 15, 0]),
    (Brass, [-66, 0, 0, 12, 14, 14, 0]),
    (Brass, [-76, 0, 0, 17, 20, 20, 0]),
    (Brass, [-90, 0, 0, 17, 20, 20, 0]),
    (Brass, [-102, 0, 0, 0, 0, 0, 0]),
];

/// From end to end, sweeping towards the point.
const GUARD: &[(Paint, Section)] = &[
    (Brass, [92, 0, -16, 0, 0, 0, 0]),
    (Brass, [82, 0, -13, 10, 10, 10, 0]),
    (Brass, [48, 0, -3, 10, 8, 8, 0]),
    (Brass, [0, 0, 0, 17, 11, 16, 0]),
    (Brass, [-48, 0, -3, 10, 8, 8, 0]),
    (Brass, [-82, 0, -13, 10, 10, 10, 0]),
    (Brass, [-92, 0, -16, 0, 0, 0, 0]),
];

pub fn surface() -> Surface {
    let loft = |sections, sides| Loft { sections, sides, spacing: 1.0, squareness: 2.0 }.surface();
    let across = DAffine3::from_rotation_translation(pitch(90.0), DVec3::Y * 0.07);
    loft(BLADE, 4).faceted().with(loft(HILT, 10)).with(loft(GUARD, 8).placed(across))
}
