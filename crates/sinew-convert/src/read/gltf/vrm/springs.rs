//! `VRMC_springBone`, with its extended colliders.

use std::collections::HashSet;

use serde_json::Value;
use sinew::glam::Vec3;
use sinew::rig::{self, Rig, Shape};
use sinew::{JointId, limits};

use super::{File, parse};
use crate::error::{Fault, fault};
use crate::read::gltf::schema::{Link, objects};
use crate::warning::Warning;

objects! {
    Springs {
        colliders: Vec<Collider>,
        collider_groups: Vec<Group>,
        springs: Vec<Spring>,
    }
    Collider {
        node: Link,
        shape: Shapes,
        extensions: Value,
    }
    Shapes {
        sphere: Option<Solid>,
        capsule: Option<Solid>,
        plane: Option<Solid>,
    }
    Solid {
        offset: [f32; 3],
        tail: [f32; 3],
        normal: Option<[f32; 3]>,
        radius: f32,
        inside: bool,
    }
    Group {
        colliders: Vec<Link>,
    }
    Spring {
        joints: Vec<Joint>,
        collider_groups: Vec<Link>,
        center: Link,
    }
    Joint {
        node: Link,
        hit_radius: f32,
        stiffness: Option<f32>,
        gravity_power: f32,
        gravity_dir: Option<[f32; 3]>,
        drag_force: Option<f32>,
    }
}

pub(super) fn read(file: &File<'_>, rig: &mut Rig, _: &mut Vec<Warning>) -> Result<(), Fault> {
    let Some(all) = file.get::<Springs>("VRMC_springBone")? else { return Ok(()) };
    limits::check("colliders", all.colliders.len(), limits::COLLIDERS)?;
    // Each one's index in the rig, unless its node is outside the scene.
    let mut indices = Vec::new();
    for collider in &all.colliders {
        let shape = shape(collider)?;
        let found = file.joint(collider.node)?.map(|joint| rig::Collider { joint, shape });
        indices.push(found.map(|_| rig.colliders.len() as u16));
        rig.colliders.extend(found);
    }
    let mut taken = HashSet::new();
    for spring in &all.springs {
        let mut colliders = Vec::new();
        for group in &spring.collider_groups {
            for collider in &group.need("collider group", &all.collider_groups)?.1.colliders {
                colliders.extend(*collider.need("collider", &indices)?.1);
                limits::check("colliders", colliders.len(), limits::COLLIDERS)?;
            }
        }
        for pair in spring.joints.windows(2) {
            let (Some(joint), Some(next)) = (file.joint(pair[0].node)?, file.joint(pair[1].node)?)
            else {
                continue;
            };
            let mut made = settings(&pair[0], rig::Spring::new(joint, tail(file, joint, next)?));
            made.center = file.joint(spring.center)?;
            made.colliders.clone_from(&colliders);
            rig.springs.extend(taken.insert(joint).then_some(made));
        }
    }
    Ok(())
}

fn settings(joint: &Joint, mut spring: rig::Spring) -> rig::Spring {
    spring.stiffness = joint.stiffness.unwrap_or(1.0);
    spring.drag = joint.drag_force.unwrap_or(0.5);
    spring.gravity = joint.gravity_dir.map_or(Vec3::NEG_Y, Vec3::from) * joint.gravity_power;
    spring.radius = joint.hit_radius;
    spring
}

/// Where the `next` joint of a chain is, in the space of the one before it.
fn tail(file: &File<'_>, joint: JointId, next: JointId) -> Result<Vec3, Fault> {
    if !file.lineage(next).any(|above| above == joint) {
        return Err(fault!(
            "node {:?} is not below {:?} in its chain",
            file.node(next).name,
            file.node(joint).name
        ));
    }
    let between = file.lineage(next).take_while(|&above| above != joint);
    Ok(between.fold(Vec3::ZERO, |point, above| file.node(above).transform.transform_point(point)))
}

fn shape(collider: &Collider) -> Result<Shape, Fault> {
    let extended: Option<Shapes> =
        parse(&collider.extensions["VRMC_springBone_extended_collider"]["shape"])?;
    Ok(match *extended.as_ref().unwrap_or(&collider.shape) {
        Shapes { sphere: Some(Solid { offset, radius, inside, .. }), .. } => {
            Shape::Sphere { center: offset.into(), radius, inside }
        }
        Shapes { capsule: Some(Solid { offset, tail, radius, inside, .. }), .. } => {
            Shape::Capsule { ends: [offset.into(), tail.into()], radius, inside }
        }
        Shapes { plane: Some(Solid { offset, normal, .. }), .. } => {
            Shape::Plane { point: offset.into(), normal: normal.map_or(Vec3::Z, Vec3::from) }
        }
        _ => return Err(fault!("a collider has no shape")),
    })
}
