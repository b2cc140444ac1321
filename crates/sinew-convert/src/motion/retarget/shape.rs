//! Where a figure's flesh is, for the floor and for the arms to keep clear of.

use std::f32::consts::FRAC_PI_3;

use sinew::glam::Vec3;
use sinew::math::Mat3x4;
use sinew::{Asset, JointId};

use super::figure::Figure;
use super::links;
use crate::anatomy::{Limb, Role, Segment, Side};
use crate::motion::sampling::percentile;

/// Fewer vertices than this make no body.
const FEW_VERTICES: usize = 200;
/// Words for what hangs from a body, and so cannot hold it up.
const DANGLING: &[&str] = &["cape", "cloak", "tail", "wing", "hair", "cloth", "scarf", "weapon"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Region {
    Trunk,
    Head,
    /// The upper half of a limb, and its lower half up to the middle.
    Limb(Limb, Side),
    /// The rest: a hand or a foot.
    End(Limb, Side),
}

/// The outermost points of a region's vertices that one joint moves most, in that joint's space.
struct Hull {
    joint: JointId,
    region: Region,
    points: Vec<Vec3>,
    radius: f32,
}

pub(super) struct Shape {
    hulls: Vec<Hull>,
    /// Its height in the common space.
    pub floor: f32,
    /// How far from straight down a hanging arm must stand out to clear the body, if that has vertices.
    pub hang: Option<f32>,
}

struct Vertex {
    joint: JointId,
    region: Region,
    /// In the T-pose.
    place: Vec3,
}

impl Shape {
    /// A figure without a mesh is taken to be of a person's build.
    pub fn of(model: &Asset, figure: &Figure<'_>) -> Self {
        let t_pose = figure.t_pose();
        let vertices = vertices(model, figure, &t_pose);
        let on_its_feet =
            figure.standing - (t_pose[figure.ankle(Side::Left).index()].translation().y);
        let soles =
            vertices.iter().filter(|vertex| matches!(vertex.region, Region::End(Limb::Leg, _)));
        let sole = soles.map(|vertex| vertex.place.y).reduce(f32::min);
        let has_trunk = vertices.iter().any(|vertex| vertex.region == Region::Trunk);
        match sole.filter(|_| has_trunk && vertices.len() >= FEW_VERTICES) {
            Some(sole) => {
                let hang = hang(&vertices, figure, &t_pose);
                let shape =
                    Self { hulls: hulls(vertices, &t_pose), floor: sole + on_its_feet, hang };
                Self { floor: shape.floor + shape.height_at_rest(figure), ..shape }
            }
            None => {
                let floor = if figure.is_grounded() {
                    0.0
                } else {
                    figure.standing - figure.leg_length() * 0.09
                };
                Self { hulls: spheres(figure), floor, hang: None }
            }
        }
    }

    /// How far its feet are above the floor in its file, where that only shows that they are not flat in the T-pose.
    fn height_at_rest(&self, figure: &Figure<'_>) -> f32 {
        let skeleton = &figure.body.skeleton;
        let rest = figure.in_common_space(
            skeleton.joints().map(|joint| skeleton.rest_in_model(joint)).collect(),
        );
        let height = self.clearance(
            |region| matches!(region, Region::End(Limb::Leg, _)),
            |joint| rest[joint.index()],
        );
        if (0.0..figure.leg_length() * 0.15).contains(&height) { height } else { 0.0 }
    }

    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.hulls.iter().map(|hull| hull.joint)
    }

    /// How far the lowest point of some regions is above the floor. `pose` gives a joint in the common space.
    pub fn clearance(
        &self,
        wanted: impl Fn(Region) -> bool,
        pose: impl Fn(JointId) -> Mat3x4,
    ) -> f32 {
        self.lowest(wanted, pose).map_or(f32::MAX, |(_, clearance)| clearance)
    }

    /// The same, with the joint that has that point.
    pub fn lowest(
        &self,
        wanted: impl Fn(Region) -> bool,
        pose: impl Fn(JointId) -> Mat3x4,
    ) -> Option<(JointId, f32)> {
        let lowest = self.hulls.iter().filter(|hull| wanted(hull.region)).map(|hull| {
            let [x, y, z, height] = pose(hull.joint).rows[1];
            let drop = hull
                .points
                .iter()
                .map(|point| point.dot(Vec3::new(x, y, z)))
                .fold(f32::MAX, f32::min);
            (hull.joint, height + drop - hull.radius - self.floor)
        });
        lowest.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The mean of a region's points.
    pub fn middle(
        &self,
        wanted: impl Fn(Region) -> bool,
        pose: impl Fn(JointId) -> Mat3x4,
    ) -> Vec3 {
        let hulls = self.hulls.iter().filter(|hull| wanted(hull.region));
        let points = hulls.flat_map(|hull| {
            hull.points.iter().map(|&point| pose(hull.joint).transform_point(point))
        });
        let (sum, count) =
            points.fold((Vec3::ZERO, 0.0_f32), |(sum, count), point| (sum + point, count + 1.0));
        sum / count.max(1.0)
    }
}

/// Each vertex of the body itself in the T-pose, with the joint that moves it most.
pub(super) fn flesh(model: &Asset, figure: &Figure<'_>, t_pose: &[Mat3x4]) -> Vec<(JointId, Vec3)> {
    vertices(model, figure, t_pose).into_iter().map(|vertex| (vertex.joint, vertex.place)).collect()
}

fn region(role: Role) -> Region {
    match role {
        Role::Head => Region::Head,
        Role::Limb(limb, side, Segment::Upper | Segment::Lower) => Region::Limb(limb, side),
        Role::Limb(limb, side, Segment::End | Segment::Toes) => Region::End(limb, side),
        Role::Finger(side, ..) => Region::End(Limb::Arm, side),
        _ => Region::Trunk,
    }
}

/// For each joint, the role whose flesh it moves. Props, cloth and springs have none.
fn roles(model: &Asset, figure: &Figure<'_>) -> Vec<Option<Role>> {
    let body = figure.body;
    let drives = links::drives(figure);
    let mut swings = vec![false; body.skeleton.len()];
    model.rig().springs.iter().for_each(|spring| swings[spring.joint.index()] = true);
    let mut roles = vec![None; body.skeleton.len()];
    for &joint in body.order() {
        let words = body.words(joint);
        let above = body.carrier(joint).and_then(|carrier| roles[carrier.index()]);
        let is_held = above.is_some_and(|role| matches!(region(role), Region::End(Limb::Arm, _)))
            && !words.has(&["hand", "wrist", "palm", "carp", "finger"]);
        let is_apart = is_held
            || swings[joint.index()]
            || words.has(DANGLING)
            || words.has(&["slot", "socket", "skirt"]);
        roles[joint.index()] =
            drives.get(&joint).map(|drive| drive.role()).or(above.filter(|_| !is_apart));
    }
    roles
}

fn vertices(model: &Asset, figure: &Figure<'_>, t_pose: &[Mat3x4]) -> Vec<Vertex> {
    let roles = roles(model, figure);
    let bones: Vec<_> = model
        .skin()
        .bones()
        .map(|bone| (bone.joint, t_pose[bone.joint.index()] * bone.offset))
        .collect();
    let mut vertices = Vec::new();
    for mesh in model.meshes().iter().filter(|mesh| mesh.is_visible_at_rest()) {
        for (index, &position) in mesh.geometry().positions.iter().enumerate() {
            let influences = || {
                mesh.binding()
                    .influences(index)
                    .map(|(bone, weight)| (bones[usize::from(bone)], weight))
            };
            let Some(((joint, _), _)) = influences().max_by(|a, b| a.1.total_cmp(&b.1)) else {
                continue;
            };
            let Some(role) = roles[joint.index()] else { continue };
            let place = influences()
                .map(|((_, matrix), weight)| matrix.transform_point(position.into()) * weight)
                .sum();
            vertices.push(Vertex { joint, region: region_at(role, place, figure, t_pose), place });
        }
    }
    vertices
}

fn region_at(role: Role, place: Vec3, figure: &Figure<'_>, t_pose: &[Mat3x4]) -> Region {
    if let Role::Limb(limb, side, Segment::Lower) = role
        && let Some(lower) = figure.humanoid.get(role)
        && (place - t_pose[lower.index()].translation()).dot(limb.along(side))
            > figure.lengths(limb, side)[1] / 2.0
    {
        return Region::End(limb, side);
    }
    region(role)
}

fn hulls(mut vertices: Vec<Vertex>, t_pose: &[Mat3x4]) -> Vec<Hull> {
    let steps = || [-2.0, -1.0, 0.0, 1.0, 2.0].into_iter();
    let cube =
        steps().flat_map(|x| steps().flat_map(move |y| steps().map(move |z| Vec3::new(x, y, z))));
    let directions: Vec<_> = cube.filter(|point| point.abs().max_element() == 2.0).collect();
    vertices.sort_by_key(|vertex| (vertex.joint, vertex.region));
    let hull = |group: &[Vertex]| {
        let Vertex { joint, region, .. } = group[0];
        let farthest = |direction: &Vec3| {
            (0..group.len()).max_by(|&a, &b| {
                group[a].place.dot(*direction).total_cmp(&group[b].place.dot(*direction))
            })
        };
        let outermost: std::collections::BTreeSet<_> =
            directions.iter().filter_map(farthest).collect();
        let into_joint = t_pose[joint.index()].inverse().unwrap_or_default();
        let points =
            outermost.into_iter().map(|index| into_joint.transform_point(group[index].place));
        Hull { joint, region, points: points.collect(), radius: 0.0 }
    };
    vertices.chunk_by(|a, b| (a.joint, a.region) == (b.joint, b.region)).map(hull).collect()
}

/// A ball on each main joint, with a person's radius in legs. The feet go by their joints alone.
fn spheres(figure: &Figure<'_>) -> Vec<Hull> {
    let sphere = |(role, joint)| {
        let (region, radius) = match role {
            Role::Hips | Role::Chest => (Region::Trunk, 0.12),
            Role::Head => (Region::Head, 0.09),
            Role::Limb(Limb::Leg, _, Segment::Upper) => (Region::Trunk, 0.1),
            Role::Limb(Limb::Arm, _, Segment::Upper) => (Region::Trunk, 0.07),
            Role::Limb(_, _, Segment::Lower) => (region(role), 0.05),
            Role::Limb(Limb::Arm, _, Segment::End) => (region(role), 0.03),
            _ => return None,
        };
        Some(Hull { joint, region, points: vec![Vec3::ZERO], radius: radius * figure.leg_length() })
    };
    figure.humanoid.roles().filter_map(sphere).collect()
}

/// For the left arm, as seen from the front.
fn hang(vertices: &[Vertex], figure: &Figure<'_>, t_pose: &[Mat3x4]) -> Option<f32> {
    let shoulder = t_pose[figure.humanoid.uppers(Limb::Arm)[0].index()].translation();
    let offsets = |regions: [Region; 2]| {
        vertices
            .iter()
            .filter(move |vertex| regions.contains(&vertex.region))
            .map(move |vertex| vertex.place - shoulder)
    };
    let length = figure.arm_length();
    let arm = offsets([Region::Limb(Limb::Arm, Side::Left), Region::End(Limb::Arm, Side::Left)]);
    let arm = arm.filter(|offset| (0.3..1.0).contains(&(offset.x / length)));
    let radius = percentile(50, arm.map(|offset| offset.y.hypot(offset.z)));
    let body = offsets([Region::Trunk, Region::Limb(Limb::Leg, Side::Left)])
        .map(|offset| offset.truncate());
    let beside_arm =
        body.filter(|offset| offset.y < 0.0 && (0.5..1.2).contains(&(offset.length() / length)));
    let needs = beside_arm
        .map(|offset| offset.x.atan2(-offset.y) + (radius / offset.length()).min(1.0).asin());
    let needs: Vec<_> = needs.collect();
    (!needs.is_empty()).then(|| percentile(98, needs).clamp(0.0, FRAC_PI_3))
}
