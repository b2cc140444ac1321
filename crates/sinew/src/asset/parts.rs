//! Armour, hair and heads from other files, on one character's pose.

use std::collections::HashSet;

use super::Asset;
use crate::error::ensure;
use crate::math::Mat3x4;
use crate::mesh::{Mesh, Morph};
use crate::names::without_namespace;
use crate::skin::{Bone, Skin};
use crate::{Error, JointId, Result, Skeleton};

impl Asset {
    /// This asset with the bones and the morphs that these parts need and it lacks, such as those of a head
    /// that it is made without. Make players from this one, and then [`fit`](Self::fit) each part to it.
    ///
    /// # Errors
    /// A part has a mesh on no joint of this asset's, or a clip is at level 2 and the skin would change.
    pub fn with_room_for<'a>(&self, parts: impl IntoIterator<Item = &'a Self>) -> Result<Self> {
        let skeleton = self.skeleton();
        let mut bones: Vec<_> = self.skin().bones().collect();
        let mut has_bone: HashSet<_> = bones.iter().map(|bone| bone.joint).collect();
        let mut names: HashSet<_> = self.morphs().iter().map(|morph| &morph.name).collect();
        let mut builder = self.to_builder();
        for part in parts {
            for (joint, _) in anchors(skeleton, part)?.into_iter().flatten() {
                let offset = skeleton.rest_in_model(joint).inverse().unwrap_or_default();
                bones.extend(has_bone.insert(joint).then_some(Bone { joint, offset }));
            }
            let new = part.morphs().iter().filter(|morph| names.insert(&morph.name));
            builder = new.cloned().fold(builder, super::AssetBuilder::morph);
        }
        builder.skin(Skin::new(skeleton, bones)?).build()
    }

    /// A part's meshes and materials, bound to this asset's bones and morphs. The palette of any of this asset's
    /// players moves them, so a character wears a part by drawing it, and changes it by drawing another.
    ///
    /// Joints are matched by name. One that only the part has stays as it is to the joint above it.
    ///
    /// # Errors
    /// The part has a mesh on no joint of this asset's, or there is no [room](Self::with_room_for) for it.
    pub fn fit(&self, part: &Self) -> Result<Self> {
        let mut bone_of = vec![None; self.skeleton().len()];
        for (index, bone) in self.skin().bones().enumerate() {
            bone_of[bone.joint.index()].get_or_insert((index as u16, bone.offset));
        }
        let rebind = |anchor: Option<(JointId, Mat3x4)>| {
            let Some((joint, offset)) = anchor else { return Ok((0, Mat3x4::IDENTITY)) };
            let lack = || no_room("bone on joint", self.skeleton().name(joint));
            let (index, own_offset) = bone_of[joint.index()].ok_or_else(lack)?;
            Ok((index, own_offset.inverse().unwrap_or_default() * offset))
        };
        let bones =
            anchors(self.skeleton(), part)?.into_iter().map(rebind).collect::<Result<Vec<_>>>()?;
        let index_of = |morph: &Morph| {
            let index = self.morphs().iter().position(|own| own.name == morph.name);
            index.ok_or_else(|| no_room("morph", &morph.name))
        };
        let morphs = part.morphs().iter().map(index_of).collect::<Result<Vec<_>>>()?;
        let meshes = part.meshes().iter().map(|mesh| mesh.rebound(&bones, &morphs));
        let fitted = Self::builder(self.skeleton())
            .skin(self.skin().clone())
            .set_meshes(meshes.collect::<Result<Vec<_>>>()?)
            .set_materials(part.materials().to_vec(), part.textures().to_vec());
        self.morphs().iter().cloned().fold(fitted, super::AssetBuilder::morph).build()
    }
}

impl Skeleton {
    /// For each joint of a `part`, this skeleton's joint of the same name. A namespace need not match.
    #[must_use]
    pub fn joints_named_as(&self, part: &Self) -> Vec<Option<JointId>> {
        let by = |spell: fn(&str) -> &str| -> std::collections::HashMap<_, _> {
            self.joints().rev().map(|joint| (spell(self.name(joint)), joint)).collect()
        };
        let whole = by(|name| name);
        let short = by(without_namespace);
        let find =
            |name: &str| whole.get(name).or_else(|| short.get(without_namespace(name))).copied();
        part.joints().map(|joint| find(part.name(joint))).collect()
    }
}

fn no_room(item: &str, name: &str) -> Error {
    Error::Invalid(format!(
        "the part needs a {item} {name:?}; make room for it first (`with_room_for` in Rust)"
    ))
}

/// For each of the part's bones that moves vertices: the joint that it goes with, and the offset into that.
fn anchors(skeleton: &Skeleton, part: &Asset) -> Result<Vec<Option<(JointId, Mat3x4)>>> {
    let own = part.skeleton();
    let matches = skeleton.joints_named_as(own);
    let mut nearest: Vec<Option<(JointId, JointId)>> = Vec::new();
    for (joint, found) in own.joints().zip(matches) {
        let above = own.parent(joint).and_then(|parent| nearest[parent.index()]);
        nearest.push(found.map(|found| (joint, found)).or(above));
    }
    let bones: Vec<_> = part.skin().bones().collect();
    let mut is_used = vec![false; bones.len()];
    for mesh in part.meshes() {
        for bone in used_bones(mesh) {
            is_used[bone] = true;
            ensure!(
                nearest[bones[bone].joint.index()].is_some(),
                "mesh {:?} of the part is on joint {:?}, and the character has neither that nor any above it; \
                 a prop without the character's joints goes on a socket",
                mesh.name(),
                own.name(bones[bone].joint)
            );
        }
    }
    let pairs = bones.iter().filter_map(|bone| nearest[bone.joint.index()]);
    let apart = |(from, to)| {
        own.rest_in_model(from).translation().distance(skeleton.rest_in_model(to).translation())
    };
    // Rigs that stand alike may differ in their joints' axes. Others are taken to have the same axes.
    let stands_alike = pairs.map(apart).all(|metres| metres <= skeleton.size() * 2e-3);
    let anchor = |(bone, is_used): (&Bone, bool)| {
        let (from, to) = nearest[bone.joint.index()].filter(|_| is_used)?;
        let joint = if stands_alike { skeleton.rest_in_model(to) } else { own.rest_in_model(from) };
        Some((
            to,
            joint.inverse().unwrap_or_default() * own.rest_in_model(bone.joint) * bone.offset,
        ))
    };
    Ok(bones.iter().zip(is_used).map(anchor).collect())
}

fn used_bones(mesh: &Mesh) -> impl Iterator<Item = usize> {
    let vertices = 0..mesh.geometry().positions.len();
    vertices.flat_map(|vertex| mesh.binding().influences(vertex)).map(|(bone, _)| bone.into())
}
