//! A `.bbmod` file.

use std::path::Path;

use sinew::math::DualQuat;
use sinew::{Error, Result, limits};

use super::wire::{self, Reader, Writer};
use super::{Mesh, Name, VertexFormat};

/// All that a `.bbmod` file holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ModelFile {
    /// Nodes refer to them by index.
    pub meshes: Vec<Mesh>,
    /// The number of indices that nodes and bones have. It is more than there are `nodes` if a bone
    /// lacks one.
    pub node_count: u32,
    /// One tree: each node comes before its children, and they before its next sibling.
    pub nodes: Vec<Node>,
    /// They have the lowest indices.
    pub bones: Vec<Bone>,
    /// Only their names.
    pub materials: Vec<Name>,
    /// Bytes after the last field, which BBMOD ignores.
    pub trailing: Vec<u8>,
}

/// A joint.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// It need not be unique.
    pub name: Name,
    /// Its place in a clip's frames. A parent's may be higher than its child's.
    pub index: u32,
    /// Whether a bone has the same index.
    pub is_bone: bool,
    /// Relative to the parent.
    pub rest: DualQuat,
    /// Indices into the model's meshes.
    pub meshes: Vec<u32>,
    /// How many nodes are directly below it.
    pub children: u32,
}

/// A node that moves vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bone {
    /// Its node's.
    pub index: u32,
    /// From the meshes' space to the node's.
    pub offset: DualQuat,
}

impl ModelFile {
    /// Reads a file.
    ///
    /// # Errors
    /// It cannot be read, or [`from_bytes`](Self::from_bytes) refuses it. The error names it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        wire::load(path.as_ref(), Self::from_bytes)
    }

    /// Reads a file's bytes.
    ///
    /// # Errors
    /// They are of another format or version, cut short or damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = &mut Reader(bytes);
        let minor = file.header("BBMOD")?.unwrap_or(0);
        let format = (minor < 2).then(|| VertexFormat::read(file, minor)).transpose()?;
        Ok(Self {
            meshes: file.list("meshes", 8, |file| Mesh::read(file, minor, format))?,
            node_count: file.u32("the nodes")?,
            nodes: read_tree(file)?,
            bones: file.list("bones", 36, |file| {
                Ok(Bone { index: file.index("a bone")?, offset: file.rigid("a bone")? })
            })?,
            materials: file.list("materials", 1, |file| file.name("a material"))?,
            trailing: file.0.to_vec(),
        })
    }

    /// The bytes of a version 3.4 file.
    ///
    /// # Errors
    /// The nodes are not one tree, or the file would be too large.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.parents()?;
        let mut file = Writer::new("BBMOD");
        file.list(&self.meshes, |file, mesh| mesh.write(file));
        file.u32(self.node_count);
        for node in &self.nodes {
            file.name(&node.name);
            file.floats(&[node.index as f32]);
            file.0.push(node.is_bone.into());
            file.rigid(&node.rest);
            file.list(&node.meshes, |file, &mesh| file.u32(mesh));
            file.u32(node.children);
        }
        file.list(&self.bones, |file, bone| {
            file.floats(&[bone.index as f32]);
            file.rigid(&bone.offset);
        });
        file.list(&self.materials, Writer::name);
        file.finish(&self.trailing)
    }

    /// For each of `nodes`, its parent's place among them.
    ///
    /// # Errors
    /// Their counts of children do not make one tree.
    pub fn parents(&self) -> Result<Vec<Option<usize>>> {
        // The ancestors that await more children, and how many.
        let (mut open, mut parents) = (Vec::<(usize, u32)>::new(), Vec::new());
        for (place, node) in self.nodes.iter().enumerate() {
            parents.push(open.pop().map(|(parent, awaited)| {
                open.extend((awaited > 1).then_some((parent, awaited - 1)));
                parent
            }));
            open.extend((node.children > 0).then_some((place, node.children)));
        }
        if open.is_empty() && parents.iter().filter(|parent| parent.is_none()).count() == 1 {
            Ok(parents)
        } else {
            Err(Error::Invalid("the nodes' counts of children do not make one tree".into()))
        }
    }
}

fn read_tree(file: &mut Reader<'_>) -> Result<Vec<Node>> {
    let (mut nodes, mut awaited) = (Vec::new(), 1_u64);
    while awaited > 0 {
        let node = Node {
            name: file.name("a node")?,
            index: file.index("a node")?,
            is_bone: file.flag("a node")?,
            rest: file.rigid("a node")?,
            meshes: file.list("meshes on a node", 4, |file| file.u32("a node"))?,
            children: file.u32("a node")?,
        };
        awaited = awaited - 1 + u64::from(node.children);
        nodes.push(node);
        limits::check("joints", nodes.len(), limits::JOINTS)?;
    }
    Ok(nodes)
}
