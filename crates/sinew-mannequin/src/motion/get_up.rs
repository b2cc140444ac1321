//! Rising from the back, and from the front.

use sinew::glam::dvec3;
use sinew::{Clip, Result, Skeleton};

use super::foot::Foot;
use super::pose::{Arm, Pose};
use super::{bake, stance};
use crate::spline::smoothstep;

/// The frames from one key pose to the next.
const SPAN: f64 = 18.0;

pub fn clips(skeleton: &Skeleton) -> Result<Vec<Clip>> {
    let lying = |shift: [f64; 2], lean: f64, chest: f64, arm: Arm, [y, z, pitch]: [f64; 3]| Pose {
        shift: [0.0, shift[0], shift[1]],
        pelvis: [lean, 0.0, 0.0],
        chest: [chest, 0.0, 0.0],
        gaze: [lean + chest, 0.0, 0.0],
        arms: [arm; 2],
        feet: [Foot { ankle: dvec3(0.13, y, z), pitch, splay: 0.0, toes: 0.0 }; 2],
    };
    let from_back = [
        lying([-0.83, -0.35], -88.0, 0.0, [0.0, 25.0, 0.0, 10.0, 0.0, 0.0], [0.08, 0.45, -60.0]),
        lying([-0.82, -0.35], -25.0, 35.0, [-30.0, 25.0, 0.0, 20.0, 0.0, 0.0], [0.09, 0.1, 0.0]),
    ];
    let from_front = [
        lying([-0.81, 0.3], 88.0, 0.0, [-10.0, 50.0, 60.0, 100.0, 0.0, 0.0], [0.13, -0.55, 120.0]),
        lying([-0.45, 0.05], 80.0, 5.0, [85.0, 15.0, 0.0, 15.0, 0.0, 0.0], [0.15, -0.42, 80.0]),
    ];
    let clip = |(name, [first, second]): (&str, [Pose; 2])| {
        let keys = [first, second, stance::crouch(0.0), stance::idle(0.0)];
        bake(skeleton, name, 3.0 * SPAN, |frame| {
            let key = ((frame / SPAN) as usize).min(2);
            keys[key].mix(&keys[key + 1], smoothstep(0.0, 1.0, frame / SPAN - key as f64))
        })
    };
    [("GetUpFromBack", from_back), ("GetUpFromFront", from_front)].into_iter().map(clip).collect()
}
