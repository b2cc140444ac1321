//! Hands a checked model to ufbx, as one mesh with a face for each element.

use std::fmt::{self, Write};

use super::model::Model;
use crate::error::{Fault, fault};
use crate::fbx;

/// `library` is MTL text. Its materials keep their order.
pub(super) fn load(model: &Model, library: &str) -> Result<ufbx::SceneRoot, Fault> {
    let mut text = String::new();
    write(model, &mut text).expect("a string takes any text");
    let size = text.len() + library.len();
    let options = ufbx::LoadOpts {
        temp_allocator: fbx::allocator(size),
        result_allocator: fbx::allocator(size),
        file_format: ufbx::FileFormat::Obj,
        load_external_files: false,
        obj_mtl_data: library.as_bytes().into(),
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        ..Default::default()
    };
    ufbx::load_memory(text.as_bytes(), options)
        .map_err(|error| fault!("cannot be loaded ({}); split it", error.description))
}

/// The one mesh, and the node that holds it.
pub(super) fn mesh(file: &ufbx::Scene) -> Option<(&ufbx::Node, &ufbx::Mesh)> {
    file.nodes.iter().find_map(|node| Some((&**node, node.mesh.as_deref()?)))
}

fn write(model: &Model, text: &mut String) -> fmt::Result {
    let vertices = &model.vertices;
    for (vertex, [x, y, z]) in vertices.positions.iter().enumerate() {
        write!(text, "\nv {x:e} {y:e} {z:e}")?;
        vertices.color(vertex).iter().flatten().try_for_each(|part| write!(text, " {part:e}"))?;
    }
    vertices.uvs.iter().try_for_each(|[u, v]| write!(text, "\nvt {u:e} {v:e}"))?;
    vertices.normals.iter().try_for_each(|[x, y, z]| write!(text, "\nvn {x:e} {y:e} {z:e}"))?;
    let mut corners = model.corners.iter();
    for element in &model.elements {
        text.push_str("\nf");
        for [position, uv, normal] in corners.by_ref().take(element.corners) {
            write!(text, " {position}/{uv}/{normal}")?;
        }
    }
    writeln!(text)
}
