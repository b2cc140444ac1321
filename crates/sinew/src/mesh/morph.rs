/// A weight that reshapes meshes before they are skinned. A clip's curve of the same name drives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "blend shape", alias = "shape key")]
pub struct Morph {
    /// Unique in the asset. The converter writes `Node|Target`, which `Target` alone also finds.
    pub name: String,
    /// The weight while no clip drives it.
    pub weight: f32,
}

impl Morph {
    /// A morph with its default weight.
    pub fn new(name: impl Into<String>, weight: f32) -> Self {
        Self { name: name.into(), weight }
    }
}

/// What one [`Morph`] at weight 1 adds to some of a mesh's vertices.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// The morph's index in the asset.
    pub morph: usize,
    /// The vertices that change.
    pub vertices: Vec<u32>,
    /// An offset for each of `vertices`.
    pub positions: Vec<[f32; 3]>,
    /// An offset for each of `vertices`, or empty.
    pub normals: Vec<[f32; 3]>,
    /// An offset for each of `vertices`, or empty.
    pub tangents: Vec<[f32; 3]>,
}

impl MorphTarget {
    /// A target that moves `vertices` by `positions`.
    #[must_use]
    pub fn new(morph: usize, vertices: Vec<u32>, positions: Vec<[f32; 3]>) -> Self {
        Self { morph, vertices, positions, ..Self::default() }
    }

    /// Whether the target is whole and finite, and can apply to a mesh of `count` vertices.
    #[must_use]
    pub fn fits(&self, count: usize) -> bool {
        let lists = [&self.positions, &self.normals, &self.tangents];
        self.vertices.iter().all(|&vertex| (vertex as usize) < count)
            && self.positions.len() == self.vertices.len()
            && lists.iter().all(|list| list.is_empty() || list.len() == self.vertices.len())
            && lists.iter().all(|list| list.as_flattened().iter().all(|x| x.is_finite()))
    }
}
