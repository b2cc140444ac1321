//! Where a foot is, and how it rolls on the ground.

use sinew::glam::{DVec3, dvec3};

use crate::angle::{pitch, yaw};
use crate::rig::{ANKLE_HEIGHT, ANKLE_TO_BALL};

/// The heel rolls like a wheel with this hub, given from the ankle.
const HEEL_HUB: DVec3 = dvec3(0.0, HEEL_RADIUS - ANKLE_HEIGHT, -0.042);
const HEEL_RADIUS: f64 = 0.02;

/// A left foot in model space; a right one is mirrored. Angles are in degrees.
#[derive(Clone, Copy)]
pub struct Foot {
    pub ankle: DVec3,
    /// Positive with the heel up, negative with the toes up.
    pub pitch: f64,
    /// Toes outward.
    pub splay: f64,
    /// Toes up from the line of the sole.
    pub toes: f64,
}

impl Foot {
    /// A foot that stood flat with its ankle over `print`, and has rolled from there without slipping.
    pub fn planted(print: DVec3, splay: f64, tip: f64) -> Self {
        let (pivot, rolled) = match tip {
            0.0.. => (ANKLE_TO_BALL, 0.0),
            _ => (HEEL_HUB, HEEL_RADIUS * tip.to_radians()),
        };
        let moved = pivot + DVec3::Z * rolled - pitch(tip) * pivot;
        let ankle = print + DVec3::Y * ANKLE_HEIGHT + yaw(splay) * moved;
        Self { ankle, pitch: tip, splay, toes: tip.max(0.0) }
    }
}
