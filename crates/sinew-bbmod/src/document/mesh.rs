//! A mesh in a `.bbmod` file.

use sinew::Result;
use sinew::glam::Vec3;

use super::wire::{Reader, Writer, damaged};

/// Vertices with one material. There are no indices.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// An index into the model's materials.
    pub material: u32,
    /// The lowest and the highest corner of the box round the positions.
    pub bounds: [[f32; 3]; 2],
    /// Which fields of the vertices are stored.
    pub format: VertexFormat,
    /// What the vertices describe.
    pub primitive: Primitive,
    /// In the order of drawing.
    pub vertices: Vec<Vertex>,
}

/// What a mesh's vertices describe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Primitive {
    /// A point each.
    Points = 1,
    /// A line for each two.
    Lines = 2,
    /// A line from each to the next.
    LineStrip = 3,
    /// A triangle for each three.
    #[default]
    Triangles = 4,
    /// A triangle from each and the two before it.
    TriangleStrip = 5,
}

/// Which fields of a [`Vertex`] are stored, besides its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the vertex's field of the same name")]
#[non_exhaustive]
pub struct VertexFormat {
    pub normal: bool,
    pub uv: bool,
    pub uv2: bool,
    pub color: bool,
    pub tangent: bool,
    /// `bones` and `weights`.
    pub skin: bool,
    pub id: bool,
}

/// One vertex. What its mesh's format lacks is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In the space of the mesh's node, or of the bones' offsets.
    pub position: [f32; 3],
    /// Of unit length.
    pub normal: [f32; 3],
    /// With v = 0 at the image's bottom, by default.
    pub uv: [f32; 2],
    /// A second set, mostly for a light map.
    pub uv2: [f32; 2],
    /// Red, green, blue and alpha.
    pub color: [u8; 4],
    /// A direction, and the bitangent's sign.
    pub tangent: [f32; 4],
    /// Indices of bones.
    pub bones: [f32; 4],
    /// In any order, and perhaps all zero.
    pub weights: [f32; 4],
    /// The instance that the vertex belongs to in a batch.
    pub id: f32,
}

impl VertexFormat {
    /// In file order.
    fn flags(self) -> [bool; 7] {
        [self.normal, self.uv, self.uv2, self.color, self.tangent, self.skin, self.id]
    }

    fn stride(self) -> usize {
        let sizes = self.flags().into_iter().zip([12, 8, 8, 4, 16, 32, 4]);
        12 + sizes.map(|(stored, size)| if stored { size } else { 0 }).sum::<usize>()
    }

    pub(super) fn read(file: &mut Reader<'_>, minor: u8) -> Result<Self> {
        let mut flag = || file.flag("a vertex format");
        if !flag()? {
            return Err(damaged("its vertices have no positions"));
        }
        Ok(Self {
            normal: flag()?,
            uv: flag()?,
            uv2: minor >= 3 && flag()?,
            color: flag()?,
            tangent: flag()?,
            skin: flag()?,
            id: flag()?,
        })
    }
}

impl Vertex {
    fn read(file: &mut Reader<'_>, format: VertexFormat) -> Result<Self> {
        fn field<const N: usize>(file: &mut Reader<'_>, stored: bool) -> Result<[f32; N]> {
            if stored { file.floats("a vertex") } else { Ok([0.0; N]) }
        }
        Ok(Self {
            position: field(file, true)?,
            normal: field(file, format.normal)?,
            uv: field(file, format.uv)?,
            uv2: field(file, format.uv2)?,
            color: if format.color { file.array("a vertex")? } else { [0; 4] },
            tangent: field(file, format.tangent)?,
            bones: field(file, format.skin)?,
            weights: field(file, format.skin)?,
            id: field::<1>(file, format.id)?[0],
        })
    }

    fn write(&self, file: &mut Writer, format: VertexFormat) {
        let field = |file: &mut Writer, stored: bool, values: &[f32]| {
            file.floats(if stored { values } else { &[] });
        };
        field(file, true, &self.position);
        field(file, format.normal, &self.normal);
        field(file, format.uv, &self.uv);
        field(file, format.uv2, &self.uv2);
        file.0.extend(self.color.iter().filter(|_| format.color));
        field(file, format.tangent, &self.tangent);
        field(file, format.skin, &self.bones);
        field(file, format.skin, &self.weights);
        field(file, format.id, &[self.id]);
    }
}

impl Mesh {
    /// Sets `bounds` from the vertices.
    pub fn measure(&mut self) {
        let positions = self.vertices.iter().map(|vertex| Vec3::from(vertex.position));
        self.bounds = [positions.clone().reduce(Vec3::min), positions.reduce(Vec3::max)]
            .map(|corner| corner.unwrap_or_default().into());
    }

    /// `shared` is the whole model's format, in the versions that have one.
    pub(super) fn read(
        file: &mut Reader<'_>,
        minor: u8,
        shared: Option<VertexFormat>,
    ) -> Result<Self> {
        let mut mesh = Self { material: file.u32("a mesh")?, ..Self::default() };
        if minor >= 1 {
            mesh.bounds = [file.floats("a mesh")?, file.floats("a mesh")?];
        }
        (mesh.format, mesh.primitive) = match shared {
            Some(format) => (format, Primitive::Triangles),
            None => (VertexFormat::read(file, minor)?, Primitive::read(file)?),
        };
        mesh.vertices =
            file.list("vertices", mesh.format.stride(), |file| Vertex::read(file, mesh.format))?;
        if minor == 0 {
            mesh.measure();
        }
        Ok(mesh)
    }

    pub(super) fn write(&self, file: &mut Writer) {
        file.0.reserve(self.vertices.len() * self.format.stride());
        file.u32(self.material);
        file.floats(self.bounds.as_flattened());
        file.0.push(1);
        file.0.extend(self.format.flags().map(u8::from));
        file.u32(self.primitive as u32);
        file.list(&self.vertices, |file, vertex| vertex.write(file, self.format));
    }
}

impl Primitive {
    fn read(file: &mut Reader<'_>) -> Result<Self> {
        let found = file.u32("a mesh")?;
        [Self::Points, Self::Lines, Self::LineStrip, Self::Triangles, Self::TriangleStrip]
            .into_iter()
            .find(|&primitive| primitive as u32 == found)
            .ok_or_else(|| damaged(format!("a mesh has the primitive {found}")))
    }
}
