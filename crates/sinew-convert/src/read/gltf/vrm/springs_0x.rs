//! VRM 0.x's `secondaryAnimation`, in which every node below a listed one swings.

use sinew::glam::Vec3;
use sinew::limits;
use sinew::rig::{self, Rig, Shape};

use super::{File, Vector0x};
use crate::error::Fault;
use crate::read::gltf::schema::{Link, objects};
use crate::warning::Warning;

/// How far the tail of a node without children is.
const LAST_BONE: f32 = 0.07;

objects! {
    Secondary {
        bone_groups: Vec<BoneGroup>,
        collider_groups: Vec<ColliderGroup>,
    }
    BoneGroup {
        #[serde(rename = "stiffiness")]
        stiffness: Option<f32>,
        gravity_power: f32,
        gravity_dir: Option<Vector0x>,
        drag_force: Option<f32>,
        center: Link,
        hit_radius: f32,
        bones: Vec<Link>,
        collider_groups: Vec<Link>,
    }
    ColliderGroup {
        node: Link,
        colliders: Vec<Sphere>,
    }
    Sphere {
        offset: Vector0x,
        radius: f32,
    }
}

pub(super) fn read(file: &File<'_>, rig: &mut Rig, _: &mut Vec<Warning>) -> Result<(), Fault> {
    let all = file.get::<Secondary>("VRM/secondaryAnimation")?;
    let Some(all) = all.filter(|_| rig.springs.is_empty()) else { return Ok(()) };
    let mut groups = Vec::new();
    for group in &all.collider_groups {
        let first = rig.colliders.len() as u16;
        if let Some(joint) = file.joint(group.node)? {
            let shape = |sphere: &Sphere| Shape::Sphere {
                center: sphere.offset.offset(),
                radius: sphere.radius,
                inside: false,
            };
            rig.colliders.extend(
                group.colliders.iter().map(|sphere| rig::Collider { joint, shape: shape(sphere) }),
            );
        }
        limits::check("colliders", rig.colliders.len(), limits::COLLIDERS)?;
        groups.push(first..rig.colliders.len() as u16);
    }
    let mut is_taken = vec![false; file.nodes.len()];
    for group in &all.bone_groups {
        let mut colliders = Vec::new();
        for link in &group.collider_groups {
            colliders.extend(
                link.find("collider group", &groups)?
                    .into_iter()
                    .flat_map(|(_, range)| range.clone()),
            );
            limits::check("colliders", colliders.len(), limits::COLLIDERS)?;
        }
        let mut pending: Vec<_> = group.bones.iter().rev().copied().collect();
        while let Some(link) = pending.pop() {
            let Some(joint) = file.joint(link)? else { continue };
            if std::mem::replace(&mut is_taken[joint.index()], true) {
                continue;
            }
            let children = &link.need("node", &file.document.nodes)?.1.children;
            pending.extend(children.iter().rev());
            let child = file.joint(children.first().copied().unwrap_or_default())?;
            let onwards = file.node(joint).transform.translation.normalize_or_zero() * LAST_BONE;
            let tail = child.map_or(onwards, |child| file.node(child).transform.translation);
            let mut spring = settings(group, rig::Spring::new(joint, tail));
            spring.center = file.joint(group.center)?;
            spring.colliders.clone_from(&colliders);
            rig.springs.push(spring);
        }
    }
    Ok(())
}

fn settings(group: &BoneGroup, mut spring: rig::Spring) -> rig::Spring {
    let direction =
        group.gravity_dir.as_ref().map_or(Vec3::NEG_Y, |way| Vec3::new(way.x, way.y, way.z));
    spring.stiffness = group.stiffness.unwrap_or(1.0);
    spring.drag = group.drag_force.unwrap_or(0.4);
    spring.gravity = direction * group.gravity_power;
    spring.radius = group.hit_radius;
    spring
}
