//! Springs and their colliders, painted over the meshes.

use std::f32::consts::TAU;

use sinew::Frame;
use sinew::glam::Vec3;
use sinew::rig::{Rig, Shape};

use super::canvas::Canvas;
use super::theme;

/// Sides of a circle.
const SIDES: usize = 24;
/// Half the width of the patch that stands for a plane.
const PATCH: f32 = 0.25;

pub fn paint(canvas: &Canvas, rig: &Rig, frame: &Frame<'_>) {
    for collider in &rig.colliders {
        let joint = frame.joint(collider.joint);
        match collider.shape {
            Shape::Sphere { center, radius, .. } => {
                paint_sphere(canvas, joint.transform_point(center), radius)
            }
            Shape::Capsule { ends, radius, .. } => {
                paint_capsule(canvas, ends.map(|end| joint.transform_point(end)), radius);
            }
            Shape::Plane { point, normal } => {
                let point = joint.transform_point(point);
                let normal = joint.transform_vector(normal).normalize_or(Vec3::Y);
                paint_circle(canvas, point, normal, PATCH);
                canvas.line([point, point + normal * PATCH / 2.0], (1.0, theme::TARGET));
            }
        }
    }
    for spring in &rig.springs {
        let joint = frame.joint(spring.joint);
        let tail = joint.transform_point(spring.tail);
        canvas.line([joint.translation(), tail], (2.0, theme::AMBER));
        if let Some(place) = canvas.place(tail) {
            canvas.painter.circle(place, 3.0, theme::AMBER, (1.0, theme::WELL));
        }
    }
}

fn paint_sphere(canvas: &Canvas, center: Vec3, radius: f32) {
    Vec3::AXES.into_iter().for_each(|axis| paint_circle(canvas, center, axis, radius));
}

fn paint_capsule(canvas: &Canvas, ends: [Vec3; 2], radius: f32) {
    ends.into_iter().for_each(|end| paint_sphere(canvas, end, radius));
    let (across, through) = (ends[1] - ends[0]).normalize_or(Vec3::Y).any_orthonormal_pair();
    for side in [across, -across, through, -through] {
        canvas.line(ends.map(|end| end + side * radius), (1.0, theme::TARGET));
    }
}

fn paint_circle(canvas: &Canvas, center: Vec3, axis: Vec3, radius: f32) {
    let (across, through) = axis.any_orthonormal_pair();
    let point = |side: usize| {
        let (sine, cosine) = (side as f32 * TAU / SIDES as f32).sin_cos();
        center + (across * cosine + through * sine) * radius
    };
    (0..SIDES).for_each(|side| canvas.line([point(side), point(side + 1)], (1.0, theme::TARGET)));
}
