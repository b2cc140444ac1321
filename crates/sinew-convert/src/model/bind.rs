//! One palette for all meshes.
//!
//! Sources give each mesh a space and offsets of its own. Here each mesh moves to where it stands on
//! the skeleton at rest. Then meshes on the same joints have the same offsets, and share their bones.

use sinew::glam::{Mat3, Vec3};
use sinew::math::Mat3x4;
use sinew::mesh::{Geometry, MorphTarget, Topology};
use sinew::skin::{Bone, Skin};
use sinew::{Skeleton, Transform, limits};

use super::hierarchy::joint_of;
use super::skinned_mesh::SkinnedMesh;
use crate::error::{Fault, fault};
use crate::scene;

/// Offsets this near each other are one bone.
const SAME: f32 = 2e-5;

/// Moves the parts into the bind pose, and makes their weights index the skin, which is in order of joint.
pub(super) fn to_one_skin(
    parts: &mut [SkinnedMesh],
    into_joints: &[Mat3x4],
    skeleton: &Skeleton,
) -> Result<Skin, Fault> {
    let mut offsets = vec![Vec::new(); skeleton.len()];
    let mut chosen = vec![Vec::new(); parts.len()];
    // Skinned meshes go first: a rigid one can adopt any offset.
    let mut order: Vec<_> = (0..parts.len()).collect();
    order.sort_by_key(|&index| parts[index].bones.len() == 1);
    let mut count = 0;
    for index in order {
        let part = &mut parts[index];
        keep_used_bones(part);
        for bone in &mut part.bones {
            bone.offset = into_joints[bone.node] * bone.offset;
        }
        let Some((into_bind, out_of_bind)) = bind_space(&part.bones, &offsets, skeleton) else {
            let flaw = "has no bone whose bind matrix can be inverted";
            return Err(fault!("mesh {:?} {flaw}; bind it again", part.name));
        };
        transform(&mut part.geometry, &mut part.targets, into_bind);
        for bone in &part.bones {
            let known = &mut offsets[bone.node];
            let offset = bone.offset * out_of_bind;
            let variant = known.iter().position(|other| is_same(other, &offset));
            chosen[index].push((bone.node, variant.unwrap_or(known.len())));
            if variant.is_none() {
                known.push(offset);
                count += 1;
            }
        }
        limits::check("bones", count, limits::BONES)?;
    }
    let mut firsts = Vec::new();
    let mut bones = Vec::new();
    for (joint, offsets) in skeleton.joints().zip(offsets) {
        firsts.push(bones.len());
        bones.extend(offsets.into_iter().map(|offset| Bone { joint, offset }));
    }
    for (part, chosen) in parts.iter_mut().zip(chosen) {
        for (bone, _) in part.weights.iter_mut().flatten() {
            let (node, variant) = chosen[*bone as usize];
            *bone = (firsts[node] + variant) as u32;
        }
    }
    Ok(Skin::new(skeleton, bones)?)
}

fn keep_used_bones(part: &mut SkinnedMesh) {
    let (mut places, mut kept) = (vec![None; part.bones.len()], Vec::new());
    for (bone, _) in part.weights.iter_mut().flatten() {
        *bone = *places[*bone as usize].get_or_insert_with(|| {
            kept.push(part.bones[*bone as usize]);
            kept.len() as u32 - 1
        });
    }
    part.bones = kept;
}

fn is_same(a: &Mat3x4, b: &Mat3x4) -> bool {
    let reach = a.translation().length().max(b.translation().length());
    a.linear().abs_diff_eq(b.linear(), SAME)
        && a.translation().distance(b.translation()) <= SAME * (reach + 0.01)
}

/// The matrix from a mesh's own space to the bind pose, and its inverse. Any would skin alike. The
/// best is one that reuses a `known` offset, or else makes the palette the identity at rest.
fn bind_space(
    bones: &[scene::Bone],
    known: &[Vec<Mat3x4>],
    skeleton: &Skeleton,
) -> Option<(Mat3x4, Mat3x4)> {
    let at_rest = |bone: &scene::Bone| skeleton.rest_in_model(joint_of(skeleton, bone.node));
    let placed = |bone: &scene::Bone| at_rest(bone) * bone.offset;
    let bound_at_rest = bones.iter().all(|bone| placed(bone).abs_diff_eq(&placed(&bones[0]), 1e-3));
    let mut bones: Vec<_> = bones.iter().collect();
    bones.sort_by_key(|bone| (known[bone.node].is_empty(), bone.node));
    bones.into_iter().find_map(|bone| {
        let rest = Transform::from_matrix(at_rest(bone));
        // A joint that is hidden at rest by a tiny scale would take the mesh's precision with it.
        let sound = rest.scale.abs().to_array().iter().all(|scale| (0.05..20.0).contains(scale));
        let joint = match known[bone.node].first().and_then(Mat3x4::inverse) {
            Some(joint) => joint,
            None if bound_at_rest && sound => at_rest(bone),
            None => Transform { scale: rest.scale.signum(), ..rest }.to_matrix(),
        };
        let into_bind = joint * bone.offset;
        Some((into_bind, into_bind.inverse()?))
    })
}

/// Moves the vertices and their morphs' offsets to another space.
pub(crate) fn transform(geometry: &mut Geometry, targets: &mut [MorphTarget], matrix: Mat3x4) {
    let linear = matrix.linear();
    let for_normals = matrix.inverse().map_or(Mat3::IDENTITY, |_| linear.inverse().transpose());
    let tangents: Vec<_> = geometry.tangents.iter().map(|&[x, y, z, _]| [x, y, z]).collect();
    for target in targets {
        for offset in &mut target.positions {
            *offset = (linear * Vec3::from(*offset)).into();
        }
        turn_offsets(&mut target.normals, &target.vertices, &geometry.normals, for_normals);
        turn_offsets(&mut target.tangents, &target.vertices, &tangents, linear);
    }
    for position in &mut geometry.positions {
        *position = matrix.transform_point(Vec3::from(*position)).into();
    }
    for normal in &mut geometry.normals {
        *normal = (for_normals * Vec3::from(*normal)).normalize_or_zero().into();
    }
    let side = linear.determinant().signum();
    for tangent in &mut geometry.tangents {
        let direction = (linear * Vec3::from_slice(tangent)).normalize_or_zero();
        *tangent = direction.extend(tangent[3].signum() * side).into();
    }
    if side < 0.0 && geometry.topology == Topology::Triangles {
        geometry.indices.chunks_exact_mut(3).for_each(|corners| corners.swap(1, 2));
    }
}

/// Transforms a morph's offsets to `directions`, in step with those being brought to unit length.
fn turn_offsets(
    offsets: &mut Vec<[f32; 3]>,
    vertices: &[u32],
    directions: &[[f32; 3]],
    matrix: Mat3,
) {
    if directions.is_empty() {
        offsets.clear();
    }
    for (offset, &vertex) in offsets.iter_mut().zip(vertices) {
        let length = (matrix * Vec3::from(directions[vertex as usize])).length();
        let turned = matrix * Vec3::from(*offset) / length;
        *offset = if turned.is_finite() { turned.into() } else { [0.0; 3] };
    }
}
