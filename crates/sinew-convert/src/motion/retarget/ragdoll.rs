//! Fitting a ragdoll's capsules and limits to a skin.

use std::f32::consts::PI;

use sinew::glam::{Mat3, Quat, Vec3, vec3};
use sinew::math::Mat3x4;
use sinew::rig::RigidBody;
use sinew::{Asset, JointId, Transform, limits};

use super::figure::Figure;
use super::shape::flesh;
use crate::anatomy::{Body, Limb, Role, Segment, Side};
use crate::motion::sampling::percentile;

/// In kilograms for a cubic metre.
const DENSITY: f32 = 1000.0;
/// Fewer vertices than this tell no shape.
const FEW: usize = 8;
/// Engines lose their hold on a body that is lighter than this share of the heaviest.
const LIGHTEST: f32 = 0.08;
/// The share of all vertices that a creature's joint must move to get a body.
const NOTABLE: f32 = 0.015;

/// A body to be, in the space of a neutral pose.
struct Part {
    joint: JointId,
    /// To the end of its bone, and how thick that is without a skin.
    bone: Vec3,
    radius: f32,
    /// Where the bone goes as it bends, and where it points in the middle of its range.
    bends: Vec3,
    middle: Vec3,
    /// How far it twists, bends and leans to each side of that.
    ranges: [f32; 3],
    is_hinge: bool,
}

pub(super) fn of_humanoid(model: &Asset, figure: &Figure<'_>) -> Vec<RigidBody> {
    let Figure { body, humanoid, .. } = figure;
    let pose = figure.t_pose();
    let leg = figure.leg_length();
    let place = |joint: JointId| pose[joint.index()].translation();
    let upright = |joint, top: Vec3, radius: f32, ranges| {
        let bone = Vec3::Y * (top.y - place(joint).y).max(leg * 0.05);
        Part {
            joint,
            bone,
            radius: leg * radius,
            bends: Vec3::Z,
            middle: vec3(0.0, 1.0, 0.15),
            ranges,
            is_hinge: false,
        }
    };
    let spine = body.path(humanoid.hips(), humanoid.chest());
    let carries_a_leg =
        |joint: JointId| humanoid.uppers(Limb::Leg).iter().any(|&hip| body.is_within(hip, joint));
    let spine: Vec<_> = spine.into_iter().filter(|&joint| !carries_a_leg(joint)).collect();
    let mut trunk = vec![humanoid.hips()];
    trunk.extend(
        spine
            .first()
            .into_iter()
            .chain(spine.get(spine.len() / 2 + spine.len() % 2).or(spine.last())),
    );
    trunk.dedup();
    let tops = trunk
        .iter()
        .skip(1)
        .map(|&joint| place(joint))
        .chain([place(humanoid.uppers(Limb::Arm)[0])]);
    let mut parts: Vec<_> = trunk
        .iter()
        .zip(tops)
        .map(|(&joint, top)| upright(joint, top, 0.13, [0.3, 0.45, 0.3]))
        .collect();
    parts.extend(
        humanoid
            .get(Role::Head)
            .map(|head| upright(head, place(head) + Vec3::Y * leg * 0.22, 0.11, [0.9, 0.7, 0.5])),
    );
    parts.extend(Limb::ALL.into_iter().flat_map(|(limb, side)| of_limb(figure, limb, side)));
    fit(parts, body, &pose, &flesh(model, figure, &pose))
}

fn of_limb(figure: &Figure<'_>, limb: Limb, side: Side) -> Vec<Part> {
    let leg = figure.leg_length();
    let [along, bends] = [limb.along(side), limb.bends()];
    let [upper, lower] = figure.lengths(limb, side);
    let part = |segment, bone: Vec3, radius: f32, bends, middle, ranges| {
        let joint = figure.humanoid.get(Role::Limb(limb, side, segment))?;
        Some(Part {
            joint,
            bone,
            radius: leg * radius,
            bends,
            middle,
            ranges,
            is_hinge: segment == Segment::Lower,
        })
    };
    let lower = along * if lower > 0.0 { lower } else { upper };
    let parts = match limb {
        Limb::Arm => [
            part(
                Segment::Upper,
                along * upper,
                0.05,
                bends,
                along + vec3(0.0, -0.7, 0.6),
                [1.0, 1.2, 1.2],
            ),
            part(Segment::Lower, lower, 0.042, bends, along, [0.6, 0.0, 0.05]),
            part(Segment::End, lower * 0.6, 0.035, bends, along, [0.3, 0.4, 0.9]),
        ],
        Limb::Leg => [
            part(
                Segment::Upper,
                along * upper,
                0.085,
                bends,
                along + Vec3::Z * 0.8,
                [0.5, 1.1, 0.55],
            ),
            part(Segment::Lower, lower, 0.06, bends, along, [0.1, 0.0, 0.05]),
            part(
                Segment::End,
                Vec3::Z * leg * 0.2,
                0.045,
                Vec3::Y,
                vec3(0.0, -0.2, 1.0),
                [0.3, 0.55, 0.3],
            ),
        ],
    };
    parts.into_iter().flatten().collect()
}

/// For any creature, with bodies on the `listed` joints, or else on those that move many vertices.
pub(crate) fn fit_ragdoll(model: &Asset, listed: Option<Vec<JointId>>) -> Vec<RigidBody> {
    let body = Body::of(model);
    let skeleton = model.skeleton();
    let pose: Vec<_> = skeleton.joints().map(|joint| skeleton.rest_in_model(joint)).collect();
    let bones: Vec<_> = model.skin().bones().collect();
    let mut points = Vec::new();
    for mesh in model.meshes().iter().filter(|mesh| mesh.is_visible_at_rest()) {
        for (index, &position) in mesh.geometry().positions.iter().enumerate() {
            let heaviest = mesh.binding().influences(index).max_by(|a, b| a.1.total_cmp(&b.1));
            let bone = heaviest.map(|(bone, _)| bones[usize::from(bone)]);
            points.extend(bone.map(|bone| {
                (
                    bone.joint,
                    (pose[bone.joint.index()] * bone.offset).transform_point(position.into()),
                )
            }));
        }
    }
    let mut counts = vec![0.0; skeleton.len()];
    points.iter().for_each(|(joint, _)| counts[joint.index()] += 1.0);
    let notable = || {
        skeleton
            .joints()
            .filter(|joint| counts[joint.index()] > points.len() as f32 * NOTABLE)
            .collect()
    };
    let part = |joint: JointId| {
        let next = body
            .chain(joint)
            .into_iter()
            .map(|next| body.place(next) - body.place(joint))
            .find(|bone| bone.length() > 1e-6);
        let onwards = skeleton
            .parent(joint)
            .map(|parent| body.place(joint) - body.place(parent))
            .filter(|bone| bone.length() > 1e-6);
        let bone = next.or(onwards).unwrap_or(Vec3::Y * skeleton.size().max(1e-3) * 0.1);
        Part {
            joint,
            bone,
            radius: bone.length() * 0.25,
            bends: bone.normalize().any_orthonormal_vector(),
            middle: bone,
            ranges: [0.3, 0.6, 0.6],
            is_hinge: false,
        }
    };
    fit(listed.unwrap_or_else(notable).into_iter().map(part).collect(), &body, &pose, &points)
}

/// `points` are vertices in the space of `pose`, each with its joint.
fn fit(
    mut parts: Vec<Part>,
    body: &Body,
    pose: &[Mat3x4],
    points: &[(JointId, Vec3)],
) -> Vec<RigidBody> {
    parts.sort_by_key(|part| (body.lineage(part.joint).count(), part.joint));
    parts.dedup_by_key(|part| part.joint);
    parts.truncate(limits::BODIES);
    let mut owners = vec![None; pose.len()];
    parts.iter().enumerate().for_each(|(index, part)| owners[part.joint.index()] = Some(index));
    for &joint in body.order() {
        owners[joint.index()] = owners[joint.index()]
            .or(body.carrier(joint).and_then(|carrier| owners[carrier.index()]));
    }
    let mut owned = vec![Vec::new(); parts.len()];
    points.iter().for_each(|&(joint, point)| {
        owners[joint.index()].into_iter().for_each(|owner| owned[owner].push(point))
    });
    let space = |part: &Part| Transform::from_matrix(pose[part.joint.index()]);
    let rigid_body = |(index, (part, points)): (usize, (&Part, &Vec<Vec3>))| {
        let parent = body
            .carrier(part.joint)
            .and_then(|carrier| owners[carrier.index()])
            .or((index > 0).then_some(0));
        let Transform { translation, rotation, .. } = space(part);
        let (ends, radius) = capsule(part, translation, points);
        let (middle, ranges) = part.range(radius);
        let along = part.bone.normalize();
        let axes = Quat::from_mat3(&Mat3::from_cols(along, along.cross(part.bends), -part.bends));
        let above = parent.map_or(Quat::IDENTITY, |parent| space(&parts[parent]).rotation);
        RigidBody {
            joint: part.joint,
            parent: parent.map(|parent| parent as u8),
            ends: ends.map(|end| rotation.inverse() * (end - translation)),
            radius,
            mass: DENSITY * PI * radius * radius * (ends[0].distance(ends[1]) + radius * 4.0 / 3.0),
            axes: (rotation.inverse() * axes).normalize(),
            neutral: (above.inverse() * Quat::from_rotation_arc(along, middle) * axes).normalize(),
            limits: ranges.map(|range| [-range, range]),
        }
    };
    let mut bodies: Vec<_> = parts.iter().zip(&owned).enumerate().map(rigid_body).collect();
    let heaviest = bodies.iter().map(|body| body.mass).fold(f32::MIN_POSITIVE, f32::max);
    bodies.iter_mut().for_each(|body| body.mass = body.mass.max(heaviest * LIGHTEST));
    let is_sound = |body: &RigidBody| {
        body.radius > 0.0
            && body.mass.is_finite()
            && body.ends.iter().all(|end| end.length() < 1e6)
            && body.axes.is_finite()
            && body.neutral.is_finite()
    };
    if bodies.iter().all(is_sound) { bodies } else { Vec::new() }
}

impl Part {
    /// Its middle and its ranges. A knee or an elbow bends from straight until its flesh meets.
    fn range(&self, radius: f32) -> (Vec3, [f32; 3]) {
        if !self.is_hinge {
            return (self.middle.normalize(), self.ranges);
        }
        let half = (PI / 2.0 - (1.5 * radius / self.bone.length()).atan()).clamp(0.6, 1.3);
        (
            self.bone.normalize() * half.cos() + self.bends * half.sin(),
            [self.ranges[0], half, self.ranges[2]],
        )
    }
}

/// The ends and the radius of one that holds most of the points. It lies along the bone, or across it if they are wider than long.
fn capsule(part: &Part, joint: Vec3, points: &[Vec3]) -> ([Vec3; 2], f32) {
    let along = part.bone.normalize();
    if points.len() < FEW {
        let inset = along * part.radius.min(part.bone.length() / 2.0);
        return ([joint + inset, joint + part.bone - inset], part.radius);
    }
    let axes = [along, along.cross(part.bends), part.bends];
    let spans = axes.map(|axis| {
        [3, 96].map(|share| percentile(share, points.iter().map(|point| point.dot(axis))))
    });
    let centre: Vec3 =
        axes.iter().zip(spans).map(|(axis, [low, high])| axis * low.midpoint(high)).sum();
    let halves = spans.map(|[low, high]| (high - low) / 2.0);
    let longest = usize::from(halves[1] > halves[0] * 1.2);
    let radius = halves[1 - longest].midpoint(halves[2]).max(part.radius * 0.25);
    let reach = axes[longest] * (halves[longest] - radius).max(0.0);
    ([centre - reach, centre + reach], radius)
}
