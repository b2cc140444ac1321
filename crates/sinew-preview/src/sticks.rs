//! A skeleton as a mesh: a ball at each joint and a tapered stick to its parent. Also a marker.

use std::collections::BTreeSet;
use std::f32::consts::{PI, TAU};

use sinew::glam::Vec3;
use sinew::mesh::Geometry;
use sinew::{JointId, Skeleton};

const LEFT: [f32; 4] = [0.04, 0.27, 0.85, 1.0];
const RIGHT: [f32; 4] = [0.95, 0.27, 0.03, 1.0];
const MARKER: [f32; 4] = [0.05, 1.0, 0.12, 1.0];
const MIDDLE: [f32; 4] = [0.10, 0.12, 0.17, 1.0];

/// `joints` holds each joint's position.
pub(crate) fn build(skeleton: &Skeleton, joints: &[Vec3]) -> Geometry {
    let rest = |joint: JointId| skeleton.rest_in_model(joint).translation();
    let body = body(skeleton);
    let size = extent(body.iter().map(|&joint| rest(joint)))
        .or_else(|| extent(body.iter().map(|joint| joints[joint.index()])))
        .unwrap_or(1.0);
    let count = body.len() as f32;
    let middle = median(body.iter().map(|&joint| rest(joint).x).collect());
    let thinnest = size * (0.03 / count.sqrt()).min(0.004);
    let mut mesh = Geometry::default();
    for joint in body {
        let color = match (rest(joint).x - middle) / size {
            0.01.. => LEFT,
            ..-0.01 => RIGHT,
            _ => MIDDLE,
        };
        let tip = joints[joint.index()];
        let mut radius = size * 0.008;
        if let Some(parent) = skeleton.parent(joint) {
            let base = joints[parent.index()];
            let length = base.distance(tip);
            radius = (length * 0.09).max(thinnest).min(size * 0.014);
            // In a whole body, a long link from the origin is no limb: it leads to hips or a target.
            let loose = count >= 10.0 && rest(parent).length() < size * 1e-3 && length > size * 0.1;
            let width = if loose { thinnest * 0.4 } else { radius * 1.2 };
            let outline = [(0.0, 0.0), (length * 0.15, width), (length, width * 0.3)];
            lathe(&mut mesh, base, tip - base, &outline, color);
        }
        let ball = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0].map(|along: f32| (along * PI).sin_cos());
        let outline = ball.map(|(sin, cos)| (-cos * radius * 0.8, sin * radius * 0.8));
        lathe(&mut mesh, tip, Vec3::Y, &outline, color);
    }
    mesh
}

/// A ball of radius 1 about the origin.
pub(crate) fn marker() -> Geometry {
    let outline = (0..=8).map(|ring| (ring as f32 * PI / 8.0).sin_cos());
    let outline: Vec<_> = outline.map(|(sin, cos)| (-cos, sin)).collect();
    let mut mesh = Geometry::default();
    lathe(&mut mesh, Vec3::ZERO, Vec3::Y, &outline, MARKER);
    mesh
}

/// The joints to draw. Beside a hierarchy, lone ones are cameras and lights, often far away.
fn body(skeleton: &Skeleton) -> Vec<JointId> {
    let links = skeleton.joints().filter_map(|joint| Some([skeleton.parent(joint)?, joint]));
    let linked: BTreeSet<JointId> = links.flatten().collect();
    if linked.is_empty() { skeleton.joints().collect() } else { linked.into_iter().collect() }
}

/// The diagonal of the box around the points, if it has one.
fn extent(points: impl Iterator<Item = Vec3> + Clone) -> Option<f32> {
    let (min, max) = (points.clone().reduce(Vec3::min)?, points.reduce(Vec3::max)?);
    Some(min.distance(max)).filter(|size| size.is_normal())
}

fn median(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// Turns an outline of (distance along the axis, radius) about the axis.
fn lathe(mesh: &mut Geometry, base: Vec3, axis: Vec3, outline: &[(f32, f32)], color: [f32; 4]) {
    const SIDES: u32 = 8;
    let Some(axis) = axis.try_normalize() else { return };
    let across = axis.any_orthonormal_vector();
    for (ring, &(along, radius)) in outline.iter().enumerate() {
        let before = outline[ring.saturating_sub(1)];
        let after = outline[(ring + 1).min(outline.len() - 1)];
        let first = mesh.positions.len() as u32;
        for side in 0..SIDES {
            let (sin, cos) = (side as f32 * TAU / SIDES as f32).sin_cos();
            let out = across * cos + axis.cross(across) * sin;
            let normal = out * (after.0 - before.0) - axis * (after.1 - before.1);
            mesh.positions.push((base + axis * along + out * radius).into());
            mesh.normals.push(normal.normalize_or(out).into());
            mesh.colors.push(color);
            if ring > 0 {
                let (a, b) = (first + side, first + (side + 1) % SIDES);
                mesh.indices.extend([a - SIDES, b - SIDES, b, a - SIDES, b, a]);
            }
        }
    }
}
