//! Carrying a rig over to other joints and to other units.

use sinew::JointId;
use sinew::glam::Vec3;
use sinew::math::Mat3x4;
use sinew::rig::{Rig, Shape};

/// The largest setting that a rig takes.
const MOST: f32 = 1e6;

/// Gives each joint a new id. The humanoid's T-pose is dropped, as it is of the old skeleton.
pub(crate) fn renumber(rig: &mut Rig, new: impl Fn(JointId) -> JointId) {
    rig.humanoid = None;
    let roles = rig.roles.iter_mut().map(|(_, joint)| joint);
    let springs = rig
        .springs
        .iter_mut()
        .flat_map(|spring| spring.center.iter_mut().chain([&mut spring.joint]));
    let colliders = rig.colliders.iter_mut().map(|collider| &mut collider.joint);
    let constraints = rig.constraints.iter_mut().flat_map(|it| [&mut it.joint, &mut it.source]);
    let gaze =
        rig.gaze.iter_mut().flat_map(|gaze| gaze.eyes.iter_mut().flatten().chain([&mut gaze.head]));
    roles
        .chain(springs)
        .chain(colliders)
        .chain(constraints)
        .chain(gaze)
        .chain(rig.bodies.iter_mut().map(|body| &mut body.joint))
        .for_each(|joint| *joint = new(*joint));
}

/// `into_joints` takes each joint's old space to its new one, and `scale` is what the whole model has grown by.
/// A setting that is out of range counts as the nearest that is not, and a spring with no length is dropped.
pub(super) fn convert(rig: &mut Rig, into_joints: &[Mat3x4], scale: f32) {
    let moved = |joint: JointId, point: &mut Vec3| {
        *point = into_joints[joint.index()].transform_vector(*point)
    };
    for spring in &mut rig.springs {
        moved(spring.joint, &mut spring.tail);
        spring.stiffness = (spring.stiffness * scale).clamp(0.0, MOST);
        spring.drag = spring.drag.clamp(0.0, 1.0);
        spring.gravity = (spring.gravity * scale).clamp_length_max(MOST / 2.0);
        spring.radius = (spring.radius * scale).clamp(0.0, MOST);
    }
    rig.springs.retain(|spring| spring.tail.length() > 1e-6 * scale.min(1.0));
    for collider in &mut rig.colliders {
        let (points, radius) = match &mut collider.shape {
            Shape::Sphere { center, radius, .. } => (vec![center], Some(radius)),
            Shape::Capsule { ends, radius, .. } => (ends.iter_mut().collect(), Some(radius)),
            Shape::Plane { point, normal } => (vec![point, normal], None),
        };
        points.into_iter().for_each(|point| moved(collider.joint, point));
        radius.into_iter().for_each(|radius| *radius = (*radius * scale).clamp(0.0, MOST));
    }
    rig.gaze.iter_mut().for_each(|gaze| moved(gaze.head, &mut gaze.origin));
}
