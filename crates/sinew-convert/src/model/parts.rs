//! Adding joints to a model, and merging another file's meshes into it.

use sinew::math::Mat3x4;
use sinew::mesh::{Material, Mesh};
use sinew::rig::Rig;
use sinew::skeleton::SkeletonBuilder;
use sinew::skin::Skin;
use sinew::{Asset, JointId, Skeleton, Transform};

use super::rig::{convert, renumber};

/// One that has a skeleton's joints, with their ids.
pub(crate) fn extending(skeleton: &Skeleton) -> SkeletonBuilder {
    let mut builder = Skeleton::builder();
    for joint in skeleton.joints() {
        builder.add(skeleton.name(joint), skeleton.parent(joint), skeleton.rest(joint));
    }
    builder
}

/// The model without its clips, on a skeleton that starts with its own joints.
pub(crate) fn on_skeleton(model: &Asset, skeleton: &Skeleton) -> sinew::Result<Asset> {
    let mut rig = model.rig().clone();
    renumber(&mut rig, |joint| joint);
    let moved = Asset::builder(skeleton).skin(Skin::new(skeleton, model.skin().bones())?).rig(rig);
    let moved = moved.set_meshes(model.meshes().to_vec());
    let moved = moved.set_materials(model.materials().to_vec(), model.textures().to_vec());
    model.morphs().iter().cloned().fold(moved, |moved, morph| moved.morph(morph)).build()
}

/// The model without its clips, and with the part's meshes, materials, morphs, springs and joints of its own.
pub(crate) fn merge(model: &Asset, part: &Asset) -> sinew::Result<Asset> {
    let (skeleton, joints) = with_joints_of(model.skeleton(), part.skeleton())?;
    let model = on_skeleton(model, &skeleton)?.with_room_for([part])?;
    let fitted = model.fit(part)?;
    let moved = |mesh: &Mesh| match mesh.material() {
        Some(material) => mesh.clone().with_material(model.materials().len() + material),
        None => mesh.clone(),
    };
    let meshes = model.meshes().iter().cloned().chain(fitted.meshes().iter().map(moved));
    let materials = fitted
        .materials()
        .iter()
        .map(|material| with_textures_after(material, model.textures().len()));
    let materials = model.materials().iter().cloned().chain(materials).collect();
    let textures = [model.textures(), fitted.textures()].concat();
    let rig = with_springs_of(&model, part, &joints);
    model.to_builder().set_meshes(meshes).set_materials(materials, textures).rig(rig).build()
}

/// The skeleton with those of the part's joints that hang on one of its own; and what each of the part's has become.
fn with_joints_of(
    skeleton: &Skeleton,
    part: &Skeleton,
) -> sinew::Result<(Skeleton, Vec<Option<JointId>>)> {
    let mut builder = extending(skeleton);
    let shared = skeleton.joints_named_as(part);
    let mut joints = shared.clone();
    let mut is_needed = vec![true; part.len()];
    // A joint between two shared ones is only how the part was exported.
    for joint in part.joints().rev().filter(|joint| shared[joint.index()].is_some()) {
        let above = std::iter::successors(Some(joint), |&joint| part.parent(joint));
        for above in above.take_while(|above| is_needed[above.index()]).collect::<Vec<_>>() {
            is_needed[above.index()] = false;
        }
    }
    for joint in part.joints().filter(|joint| is_needed[joint.index()]) {
        let Some((from, parent)) =
            part.parent(joint).and_then(|from| Some((from, joints[from.index()]?)))
        else {
            continue;
        };
        let mut rest = part.rest(joint);
        if let Some(change) =
            shared[from.index()].and_then(|to| change_of_axes(part, from, skeleton, to))
        {
            rest = Transform::from_matrix(change * rest.to_matrix());
        }
        joints[joint.index()] = Some(builder.add(part.name(joint), Some(parent), rest));
    }
    Ok((builder.build()?, joints))
}

/// From the space of a part's joint to that of the model's, if they stand alike. Then they may differ in their axes.
fn change_of_axes(part: &Skeleton, from: JointId, model: &Skeleton, to: JointId) -> Option<Mat3x4> {
    let [from, to] = [part.rest_in_model(from), model.rest_in_model(to)];
    let is_near = from.translation().distance(to.translation()) <= model.size() * 2e-3;
    Some(to.inverse().filter(|_| is_near)? * from)
}

fn with_textures_after(material: &Material, count: usize) -> Material {
    let mut material = material.clone();
    crate::images::slots(&mut material)
        .into_iter()
        .flatten()
        .for_each(|using| using.texture += count);
    material
}

/// `joints` has the model's joint for each of the part's.
fn with_springs_of(model: &Asset, part: &Asset, joints: &[Option<JointId>]) -> Rig {
    let mut rig = model.rig().clone();
    let mut part_rig = part.rig().clone();
    let into_own = |(from, to): (JointId, &Option<JointId>)| {
        to.and_then(|to| change_of_axes(part.skeleton(), from, model.skeleton(), to))
            .unwrap_or_default()
    };
    convert(
        &mut part_rig,
        &Vec::from_iter(part.skeleton().joints().zip(joints).map(into_own)),
        1.0,
    );
    let mut indices = Vec::new();
    for collider in &part_rig.colliders {
        let joint = joints[collider.joint.index()];
        indices.push(joint.map(|_| rig.colliders.len() as u16));
        rig.colliders.extend(joint.map(|joint| sinew::rig::Collider { joint, ..*collider }));
    }
    for spring in &part_rig.springs {
        let is_free = |joint: &JointId| model.rig().springs.iter().all(|own| own.joint != *joint);
        let Some(joint) = joints[spring.joint.index()].filter(is_free) else { continue };
        let mut spring = spring.clone();
        spring.joint = joint;
        spring.center = spring.center.and_then(|center| joints[center.index()]);
        spring.colliders =
            spring.colliders.iter().filter_map(|&index| indices[usize::from(index)]).collect();
        rig.springs.push(spring);
    }
    rig
}
