//! Meshes: one for each instance, material and kind of face, with a vertex for each corner.

use color::{ColorSpace, Srgb};
use sinew::glam::{DAffine2, DAffine3, DMat3, DVec2, DVec3};
use sinew::limits;
use sinew::mesh::{Geometry, MorphTarget, Topology};

use super::material::Materials;
use super::morph::{self, Shape};
use super::numbers::{affine, matrix, vector};
use super::rig::Rig;
use crate::error::Fault;
use crate::scene::{Bone, Mesh, Scene, Skin, Weight};
use crate::warning::{Cause, Item, Warning};

/// Bones, weights and shape offsets in all. Instances multiply them beyond the file's size.
const DEFORMER_ENTRIES: usize = 1 << 27;

pub(super) fn read_all(
    file: &ufbx::Scene,
    rig: &Rig,
    shapes: &[Shape],
    mut materials: Materials<'_>,
    scene: &mut Scene,
) -> Result<(), Fault> {
    let instances =
        || file.nodes.iter().filter_map(|n| Some((&**n, n.mesh.as_deref()?, rig.joint_of(n)?)));
    let corners =
        instances().fold(0_usize, |sum, (_, mesh, _)| sum.saturating_add(mesh.num_indices));
    limits::check("face corners", corners, limits::VERTICES)?;

    let mut entries = 0;
    for (node, mesh, joint) in instances() {
        let name = materials.names.of(&node.element);
        warn(name, mesh, &mut scene.warnings);
        for (slot, faces) in faces_by_material(mesh) {
            let source = node.materials.get(slot).or(mesh.materials.get(slot));
            let look = source.map(|source| materials.find(source, mesh, scene));
            for topology in [Topology::Triangles, Topology::Lines, Topology::Points] {
                let Some(part) = Submesh::new(node, mesh, &faces, topology) else { continue };
                let geometry = part.geometry(look.map(|look| look.placements).unwrap_or_default());
                scene.meshes.push(Mesh {
                    smooth: true,
                    first_face: faces[0].index_begin,
                    made_normals: mesh.generated_normals && part.has_normals(),
                    skin: part.skin(rig, &mut entries)?,
                    targets: part.targets(morph::of_node(shapes, node), &mut entries)?,
                    ..Mesh::new(name, joint, look.map(|look| look.material), geometry)
                });
            }
        }
    }
    Ok(())
}

fn faces_by_material(mesh: &ufbx::Mesh) -> impl Iterator<Item = (usize, Vec<ufbx::Face>)> {
    let mut groups = std::collections::BTreeMap::<usize, Vec<_>>::new();
    let shown = |(index, _): &(usize, _)| mesh.face_hole.get(*index) != Some(&true);
    for (index, &face) in mesh.faces.iter().enumerate().filter(shown) {
        let slot = mesh.face_material.get(index).map_or(0, |&slot| slot as usize);
        groups.entry(slot).or_default().push(face);
    }
    groups.into_iter()
}

fn warn(name: &str, mesh: &ufbx::Mesh, warnings: &mut Vec<Warning>) {
    let skins = &mesh.skin_deformers;
    let binds = |skin: &ufbx::SkinDeformer, vertex| !influences(skin, vertex).is_empty();
    let overlap = |vertex| skins.iter().filter(|skin| binds(skin, vertex)).count() > 1;
    let losses = [
        (mesh.face_hole.contains(&true), "its faces that are marked as holes are dropped"),
        (mesh.uv_sets.len() > 2, "only its first two UV sets are kept"),
        (mesh.color_sets.len() > 1, "only its first set of vertex colours is kept"),
        (
            skins.len() > 1 && (0..mesh.num_vertices).any(overlap),
            "several skins move the same vertices, and are averaged",
        ),
        (
            skins.iter().any(|skin| skin.vertices.iter().any(|vertex| vertex.dq_weight > 0.0)),
            "it asks for dual-quaternion skinning, which is chosen at playback and not stored",
        ),
    ];
    let losses = losses.into_iter().filter(|(applies, _)| *applies);
    warnings
        .extend(losses.map(|(_, loss)| Cause::Unsupported(loss.into()).about(Item::Mesh, name)));
}

fn influences(skin: &ufbx::SkinDeformer, vertex: usize) -> &[ufbx::SkinWeight] {
    let range = |v: &ufbx::SkinVertex| {
        v.weight_begin as usize..v.weight_begin as usize + v.num_weights as usize
    };
    skin.vertices.get(vertex).and_then(|v| skin.weights.as_ref().get(range(v))).unwrap_or_default()
}

/// The faces of one instance that share a material and a topology.
struct Submesh<'a> {
    mesh: &'a ufbx::Mesh,
    /// The node's geometric transform, which children do not inherit. It is baked into the vertices.
    to_node: DAffine3,
    to_node_normals: DMat3,
    topology: Topology,
    /// For each of our vertices, the mesh's corner.
    corners: Vec<usize>,
    indices: Vec<u32>,
}

impl<'a> Submesh<'a> {
    fn new(
        node: &ufbx::Node,
        mesh: &'a ufbx::Mesh,
        faces: &[ufbx::Face],
        topology: Topology,
    ) -> Option<Self> {
        let to_node = affine(&node.geometry_to_node);
        let (mut corners, mut indices, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
        for &face in faces.iter().filter(|f| f.num_indices.min(3) as usize == topology.corners()) {
            let first = corners.len() as u32;
            corners.extend((0..face.num_indices).map(|at| (face.index_begin + at) as usize));
            if topology == Topology::Triangles {
                let count = 3 * ufbx::triangulate_face_vec(&mut triangles, mesh, face) as usize;
                indices.extend(triangles[..count].iter().map(|at| at - face.index_begin + first));
            } else {
                indices.extend(first..first + face.num_indices);
            }
        }
        if to_node.matrix3.determinant() < 0.0 && topology == Topology::Triangles {
            indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
        let to_node_normals = affine(&ufbx::matrix_for_normals(&node.geometry_to_node)).matrix3;
        let part = Self { mesh, to_node, to_node_normals, topology, corners, indices };
        (!part.indices.is_empty()).then_some(part)
    }

    /// For each of our vertices, the mesh's control point, on which skins and shapes act.
    fn points(&self) -> impl Iterator<Item = u32> {
        self.corners.iter().map(|&corner| self.mesh.vertex_indices[corner])
    }

    fn each<T>(&self, exists: bool, value: impl Fn(usize) -> T) -> Vec<T> {
        self.corners.iter().filter(|_| exists).map(|&corner| value(corner)).collect()
    }

    /// ufbx makes missing normals from smoothing groups. Without any it would make them flat.
    fn has_normals(&self) -> bool {
        let groups = !(self.mesh.face_smoothing.is_empty() && self.mesh.edge_smoothing.is_empty());
        self.mesh.vertex_normal.exists && (groups || !self.mesh.generated_normals)
    }

    fn normal(&self, corner: usize, offset: DVec3) -> DVec3 {
        let normal = vector(self.mesh.vertex_normal[corner]).normalize_or_zero() + offset;
        (self.to_node_normals * normal).normalize_or_zero()
    }

    fn geometry(&self, placements: [DAffine2; 2]) -> Geometry {
        let mesh = self.mesh;
        let mut geometry = Geometry::default();
        geometry.topology = self.topology;
        geometry.indices.clone_from(&self.indices);
        geometry.positions = self.each(true, |corner| {
            floats(self.to_node.transform_point3(vector(mesh.vertex_position[corner])))
        });
        geometry.normals =
            self.each(self.has_normals(), |corner| floats(self.normal(corner, DVec3::ZERO)));
        for ((uvs, set), placement) in geometry.uvs.iter_mut().zip(&mesh.uv_sets).zip(placements) {
            *uvs = self.each(set.vertex_uv.exists, |corner| {
                let ufbx::Vec2 { x, y } = set.vertex_uv[corner];
                let uv = placement.transform_point2(DVec2::new(x, y));
                [uv.x as f32, (1.0 - uv.y) as f32]
            });
        }
        geometry.colors = self.each(mesh.vertex_color.exists, |corner| {
            let ufbx::Vec4 { x, y, z, w } = mesh.vertex_color[corner];
            let [r, g, b] = Srgb::to_linear_srgb([x as f32, y as f32, z as f32]);
            [r, g, b, w as f32]
        });
        geometry
    }

    fn skin(&self, rig: &Rig, entries: &mut usize) -> Result<Option<Skin>, Fault> {
        let mut skin = Skin::default();
        for deformer in &self.mesh.skin_deformers {
            let mut add = |cluster: &ufbx::SkinCluster| {
                let node = rig.joint_of(cluster.bone_node.as_ref()?)?;
                skin.bones.push(Bone { node, offset: matrix(&cluster.mesh_node_to_bone) });
                Some(skin.bones.len() as u32 - 1)
            };
            let bones: Vec<_> = deformer.clusters.iter().map(|cluster| add(cluster)).collect();
            spend(entries, bones.len())?;
            for (vertex, point) in (0..).zip(self.points()) {
                let influences = influences(deformer, point as usize);
                spend(entries, influences.len())?;
                skin.weights.extend(influences.iter().filter_map(|influence| {
                    let bone = (*bones.get(influence.cluster_index as usize)?)?;
                    Some(Weight { vertex, bone, weight: influence.weight as f32 })
                }));
            }
        }
        Ok((!skin.weights.is_empty()).then_some(skin))
    }

    fn targets<'s>(
        &self,
        shapes: impl Iterator<Item = (usize, &'s ufbx::BlendShape)>,
        entries: &mut usize,
    ) -> Result<Vec<MorphTarget>, Fault> {
        let (mut targets, mut by_point) = (Vec::new(), Vec::new());
        for (morph, shape) in shapes {
            if by_point.is_empty() {
                by_point.extend(self.points().zip(0..));
                by_point.sort_unstable();
            }
            let target = self.target(morph, shape, &by_point);
            spend(entries, target.vertices.len())?;
            targets.extend((!target.vertices.is_empty()).then_some(target));
        }
        Ok(targets)
    }

    /// `by_point` holds pairs of a control point and a vertex of ours, sorted.
    fn target(
        &self,
        morph: usize,
        shape: &ufbx::BlendShape,
        by_point: &[(u32, u32)],
    ) -> MorphTarget {
        let mut target = MorphTarget::new(morph, Vec::new(), Vec::new());
        let turns_normals =
            self.has_normals() && shape.normal_offsets.iter().any(|&n| vector(n) != DVec3::ZERO);
        // ufbx sorts the offsets by point. Two for one point add up.
        let mut index = 0;
        for run in shape.offset_vertices.chunk_by(|a, b| a == b) {
            let sum = |offsets: &[ufbx::Vec3]| -> DVec3 {
                let weight = |at| shape.offset_weights.get(at).copied().unwrap_or(1.0);
                let offset = |at| offsets.get(at).map(|&offset| vector(offset) * weight(at));
                (index..index + run.len()).filter_map(offset).sum()
            };
            let (position, normal) = (sum(&shape.position_offsets), sum(&shape.normal_offsets));
            index += run.len();
            if position == DVec3::ZERO && normal == DVec3::ZERO {
                continue;
            }
            let first = by_point.partition_point(|&(point, _)| point < run[0]);
            for &(_, vertex) in by_point[first..].iter().take_while(|(point, _)| *point == run[0]) {
                target.vertices.push(vertex);
                target.positions.push(floats(self.to_node.transform_vector3(position)));
                if turns_normals {
                    let corner = self.corners[vertex as usize];
                    let turn = self.normal(corner, normal) - self.normal(corner, DVec3::ZERO);
                    target.normals.push(floats(turn));
                }
            }
        }
        target
    }
}

fn spend(entries: &mut usize, count: usize) -> Result<(), Fault> {
    *entries += count;
    Ok(limits::check("skin weights and blend shape offsets", *entries, DEFORMER_ENTRIES)?)
}

fn floats(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().to_array()
}
