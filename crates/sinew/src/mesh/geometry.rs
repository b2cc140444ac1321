use crate::error::ensure;
use crate::{Result, limits};

/// What a mesh's indices describe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// Three indices each, counter-clockwise seen from the front.
    #[default]
    Triangles,
    /// Two indices each.
    Lines,
    /// One index each.
    Points,
}

impl Topology {
    /// The number of indices in one triangle, line or point.
    #[must_use]
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// Vertex attributes and indices. Each attribute is empty, or as long as `positions`.
///
/// Start from `Geometry::default()` and fill in what you have.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Geometry {
    /// What the indices describe.
    pub topology: Topology,
    /// Indices into the attributes.
    pub indices: Vec<u32>,
    /// In metres.
    pub positions: Vec<[f32; 3]>,
    /// Of unit length.
    pub normals: Vec<[f32; 3]>,
    /// Unit x, y, z and a sign w, as in glTF: the bitangent is `cross(normal, xyz) * w`.
    pub tangents: Vec<[f32; 4]>,
    /// Two sets of texture coordinates, with (0, 0) at the image's top left.
    pub uvs: [Vec<[f32; 2]>; 2],
    /// Linear red, green, blue and alpha.
    pub colors: Vec<[f32; 4]>,
}

impl Geometry {
    /// Checks that the attributes agree in length and are finite, and that the indices are in range.
    ///
    /// # Errors
    /// The first fault found.
    pub fn check(&self) -> Result<()> {
        let count = self.positions.len();
        limits::check("vertices", count, limits::VERTICES)?;
        check_attribute("position", &self.positions, count)?;
        check_attribute("normal", &self.normals, count)?;
        check_attribute("tangent", &self.tangents, count)?;
        check_attribute("texture coordinate", &self.uvs[0], count)?;
        check_attribute("second texture coordinate", &self.uvs[1], count)?;
        check_attribute("colour", &self.colors, count)?;
        let (indices, corners) = (self.indices.len(), self.topology.corners());
        ensure!(
            indices.is_multiple_of(corners),
            "{indices} indices are not a multiple of {corners}"
        );
        let largest = self.indices.iter().max().map_or(0, |&index| u64::from(index) + 1);
        ensure!(largest <= count as u64, "index {} is beyond the {count} vertices", largest - 1);
        Ok(())
    }
}

fn check_attribute<const N: usize>(name: &str, values: &[[f32; N]], count: usize) -> Result<()> {
    let found = values.len();
    ensure!(found == 0 || found == count, "there are {found} {name}s for {count} vertices");
    let bad = values.iter().position(|value| !value.iter().all(|x| x.is_finite()));
    ensure!(bad.is_none(), "the {name} of vertex {} is not finite", bad.unwrap_or_default());
    Ok(())
}
