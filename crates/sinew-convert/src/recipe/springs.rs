//! A recipe's `springs` and `colliders`.

use sinew::glam::Vec3;
use sinew::rig::{Collider, Shape, Spring};
use sinew::{Asset, JointId, Skeleton};
use sinew_machine::settings::{Table, Text, Value};

use super::values::{Result, entries, long_form, vector};
use crate::anatomy::Body;
use crate::error::Fault;
use crate::motion::find_joint;

const KEYS: &[&str] = &["stiffness", "drag", "gravity", "radius", "center", "colliders"];

/// The model with the recipe's springs, which change its own on the same joints. All springs feel the recipe's colliders.
pub(super) fn add(model: &Asset, root: &Table) -> Result<Asset, Fault> {
    if root.get("springs").or(root.get("colliders")).is_none() {
        return Ok(model.clone());
    }
    let skeleton = model.skeleton();
    let mut rig = model.rig().clone();
    let first_collider = rig.colliders.len();
    let (names, colliders): (Vec<_>, Vec<_>) =
        entries(root, "colliders", |value| collider(value, skeleton))?.into_iter().unzip();
    rig.colliders.extend(colliders);
    let added = first_collider as u16..rig.colliders.len() as u16;
    rig.springs.iter_mut().for_each(|spring| spring.colliders.extend(added.clone()));
    let own = rig.springs.clone();
    let body = Body::of(model);
    let middles = middles(model);
    let mut chains = Vec::new();
    for (name, value) in entries(root, "springs", |value| Ok(value.clone()))? {
        chains.push((find_joint(&name, skeleton)?, name, value));
    }
    // One that starts within another has the last word there.
    chains.sort_by_key(|&(top, ..)| top);
    for (top, name, value) in chains {
        rig.springs.retain(|spring| !body.is_within(spring.joint, top));
        if value.as_table().is_none() && !value.switch()? {
            continue;
        }
        let before = rig.springs.len();
        for &joint in body.within(top) {
            let new = || {
                let mut spring = Spring::new(joint, tail(&body, joint, middles[joint.index()])?);
                spring.colliders = added.clone().collect();
                Some(spring)
            };
            let Some(spring) =
                own.iter().find(|spring| spring.joint == joint).cloned().or_else(new)
            else {
                continue;
            };
            rig.springs.push(with_settings(spring, &value, skeleton, &names, first_collider)?);
        }
        if rig.springs.len() == before {
            return Err(name
                .place
                .error("this joint has no child and no vertices, so nothing swings")
                .into());
        }
    }
    Ok(model.to_builder().rig(rig).build()?)
}

/// `colliders` are the names of the recipe's, which the rig has from `first` on.
fn with_settings(
    mut spring: Spring,
    value: &Value,
    skeleton: &Skeleton,
    colliders: &[Text],
    first: usize,
) -> Result<Spring> {
    if value.as_table().is_none() {
        return Ok(spring);
    }
    let table = value.table_of(&[KEYS])?;
    spring.stiffness = table.number("stiffness", 0.0..=1e6)?.unwrap_or(spring.stiffness);
    spring.drag = table.number("drag", 0.0..=1.0)?.unwrap_or(spring.drag);
    spring.radius = table.number("radius", 0.0..=1e6)?.unwrap_or(spring.radius);
    spring.gravity = table.read("gravity", gravity)?.unwrap_or(spring.gravity);
    spring.center = table.read("center", |value| joint_in(value, skeleton))?.or(spring.center);
    if table.get("colliders").is_some() {
        let index = |name: &Value| {
            Ok((first
                + name.text()?.find("collider", colliders.iter().map(|it| it.text.as_str()))?)
                as u16)
        };
        spring.colliders = table.items("colliders").iter().map(index).collect::<Result<_>>()?;
    }
    Ok(spring)
}

/// A number pulls downwards.
fn gravity(value: &Value) -> Result<Vec3> {
    if value.items().len() == 1 {
        Ok(Vec3::NEG_Y * value.number(-1e6..=1e6)?)
    } else {
        vector(value)
    }
}

fn joint_in(value: &Value, skeleton: &Skeleton) -> Result<JointId> {
    skeleton.joint(&value.text()?.text).map_err(|cause| value.place.error(cause))
}

/// Places are given along the model's axes at rest, which can be told by looking at it.
fn collider(value: &Value, skeleton: &Skeleton) -> Result<Collider> {
    let table = long_form(value, &["joint", "radius", "offset", "to", "normal", "inside"])?;
    let joint = joint_in(table.require("joint", &value.place)?, skeleton)?;
    let at_rest = skeleton.rest_in_model(joint);
    let into_joint = at_rest.inverse().unwrap_or_default();
    let offset = table.read("offset", vector)?.unwrap_or_default();
    let point = into_joint.transform_vector(offset);
    if let Some(normal) = table.read("normal", vector)? {
        if let Some(other) = ["radius", "to", "inside"].into_iter().find_map(|key| table.get(key)) {
            return Err(other.place.error("a plane has only a joint, an offset and a normal"));
        }
        if normal.length() < 1e-6 {
            return Err(value.place.error("a plane's normal must have a length"));
        }
        return Ok(Collider {
            joint,
            shape: Shape::Plane { point, normal: into_joint.transform_vector(normal) },
        });
    }
    let radius = table.require("radius", &value.place)?.number(0.0..=1e6)?;
    let inside = table.read("inside", Value::switch)?.unwrap_or(false);
    let end = |value: &Value| match value.items().len() {
        1 => Ok(skeleton.rest_in_model(joint_in(value, skeleton)?).translation()
            - at_rest.translation()
            + offset),
        _ => vector(value),
    };
    let shape = match table.read("to", end)? {
        Some(end) => {
            Shape::Capsule { ends: [point, into_joint.transform_vector(end)], radius, inside }
        }
        None => Shape::Sphere { center: point, radius, inside },
    };
    Ok(Collider { joint, shape })
}

/// The next joint of its chain. A last joint reaches across its vertices, or without a skin goes on as it came.
fn tail(body: &Body, joint: JointId, middle: Option<Vec3>) -> Option<Vec3> {
    let rest = body.skeleton.rest(joint);
    let next = body
        .chain(joint)
        .into_iter()
        .skip(1)
        .map(|next| body.place(next))
        .find(|&place| place != body.place(joint));
    let into_joint = body.skeleton.rest_in_model(joint).inverse()?;
    let onwards =
        (!body.has_skin && body.counts(joint)).then(|| rest.rotation.inverse() * rest.translation);
    let tail = next
        .map(|next| into_joint.transform_point(next))
        .or(middle.map(|middle| middle * 2.0))
        .or(onwards);
    tail.filter(|tail| tail.length() > 1e-6)
}

/// For each joint, the weighted mean of the vertices that it moves, in its own space.
fn middles(model: &Asset) -> Vec<Option<Vec3>> {
    let bones: Vec<_> = model.skin().bones().collect();
    let mut sums = vec![(Vec3::ZERO, 0.0); model.skeleton().len()];
    for mesh in model.meshes() {
        for (vertex, &position) in mesh.geometry().positions.iter().enumerate() {
            for (bone, weight) in mesh.binding().influences(vertex) {
                let bone = bones[usize::from(bone)];
                let (sum, total) = &mut sums[bone.joint.index()];
                *sum += bone.offset.transform_point(position.into()) * weight;
                *total += weight;
            }
        }
    }
    sums.into_iter().map(|(sum, total)| (total > 0.0).then(|| sum / total)).collect()
}
