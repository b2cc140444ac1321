//! The OBJ reader. The file and its material libraries are checked, then written again in the one
//! spelling that ufbx reads, and the FBX reader's code makes meshes and materials of the result.
//! ufbx alone would name no line in an error, take one library, and merge all smoothing groups.

mod library;
mod load;
mod map;
mod material;
mod model;
mod normals;
mod statement;
mod vertices;

use std::collections::{BTreeMap, HashSet};

use sinew::Transform;
use sinew::mesh::Topology;

use crate::companion::Companions;
use crate::error::Fault;
use crate::fbx::{Materials, Part};
use crate::scene::{Mesh, Node, Scene};
use model::Model;
use normals::Normals;

pub(crate) fn read(text: &str, companions: &Companions) -> Result<Scene, Fault> {
    let mut scene = Scene::default();
    let model = Model::read(text, &mut scene.warnings)?;
    let library = library::gather(&model, companions, &mut scene.warnings);
    let file = load::load(&model, &library)?;
    scene.nodes.extend(model.objects.list().iter().map(|name| Node {
        name: if name.is_empty() { companions.stem() } else { name }.to_owned(),
        parent: None,
        transform: Transform::IDENTITY,
    }));
    add_meshes(&model, &file, companions, &mut scene);
    let mut seen = HashSet::new();
    scene.warnings.retain(|warning| seen.insert(warning.clone()));
    Ok(scene)
}

/// A mesh for each object, material and kind of element.
fn add_meshes(model: &Model, file: &ufbx::Scene, companions: &Companions, scene: &mut Scene) {
    let Some((holder, mesh)) = load::mesh(file) else { return };
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (element, &face) in model.elements.iter().zip(&mesh.faces) {
        groups.entry((element.object, element.material)).or_default().push(face);
    }
    let mut materials = Materials::escaped(file, companions, statement::unescape);
    let normals = Normals::new(mesh, &model.elements);
    for ((node, material), faces) in groups {
        let source = material.and_then(|index| file.materials.get(index));
        let look = source.map(|source| materials.find(source, mesh, scene));
        for topology in [Topology::Triangles, Topology::Lines, Topology::Points] {
            let Some(part) = Part::new(holder, mesh, &faces, topology) else { continue };
            let mut geometry = part.geometry(look.map(|look| look.placements).unwrap_or_default());
            let made_normals = normals.complete(&mut geometry, &part.corners);
            scene.meshes.push(Mesh {
                name: scene.nodes[node].name.clone(),
                node,
                material: look.map(|look| look.material),
                geometry,
                smooth: false,
                made_normals,
                skin: None,
                targets: Vec::new(),
            });
        }
    }
}
