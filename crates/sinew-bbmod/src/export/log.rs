//! The list of nodes and materials in which GameMaker code looks up its indices.

use sinew::Result;

use super::losses::SLOTS;
use crate::document::{ModelFile, VertexFormat};

/// Deeper nodes are indented no further, or a long chain's log would grow with its square.
const DEEPEST: usize = 256;

pub(super) fn write(model: &ModelFile) -> Result<String> {
    let (mut lines, mut depths) = (vec!["Nodes:".to_owned(), "=".repeat(6)], Vec::new());
    for (node, parent) in model.nodes.iter().zip(model.parents()?) {
        let depth = parent.map_or(0, |parent| DEEPEST.min(depths[parent] + 1));
        depths.push(depth);
        let (indent, bone) = ("    ".repeat(depth), if node.is_bone { " [bone]" } else { "" });
        let colon = if node.meshes.is_empty() { "" } else { ":" };
        lines.push(format!("{indent}{}: {}{bone}{colon}", node.index, node.name));
        for (number, &mesh) in node.meshes.iter().enumerate() {
            let attributes = attributes(model.meshes[mesh as usize].format);
            lines.push(format!("{indent}    * Mesh {number} [{attributes}]"));
        }
        lines.extend(node.meshes.first().map(|_| String::new()));
    }
    lines.push(String::new());
    if model.bones.len() > SLOTS {
        let count = model.bones.len();
        let advice = format!("{count} bones are more than the {SLOTS} of BBMOD's stock shaders.");
        lines.extend(["WARNING:".to_owned(), "=".repeat(8), advice, String::new()]);
    }
    lines.extend(["Materials:".to_owned(), "=".repeat(10)]);
    lines.extend(model.materials.iter().enumerate().map(|(at, name)| format!("{at}: {name}")));
    lines.push(String::new());
    Ok(lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect())
}

fn attributes(format: VertexFormat) -> String {
    let VertexFormat { normal, uv, uv2, color, tangent, skin, id } = format;
    let stored = [true, normal, uv, uv2, color, tangent, skin, id];
    let marks = ["V,", "N,", "UV,", "UV2,", "C,", "T,", "B,", "I,"].into_iter().zip(stored);
    marks.filter_map(|(mark, stored)| stored.then_some(mark)).collect()
}
