//! One posed mesh with its material: the unit that is drawn.

use sinew::glam::{DMat3, Vec2, Vec3, Vec4};
use sinew::math::Mat3x4;
use sinew::mesh::{Alpha, Geometry, Material, TextureUse, Topology};

use crate::model::Model;

/// How a part stands to the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layer {
    Solid,
    /// Solid, but faint, so that an overlay stands out.
    Paled,
    /// In front of the other layers, neither casting nor taking shadows.
    Overlay,
    /// Takes shadows but casts none, and fades into the backdrop as the floor does.
    Ground,
}

#[derive(Clone, Copy)]
pub(crate) struct Paint<'a> {
    pub material: &'a Material,
    /// Holds the material's images.
    pub model: Option<&'a Model>,
    pub layer: Layer,
}

/// A place on a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub vertices: [u32; 3],
    /// Each vertex's share. They sum to 1.
    pub weights: Vec3,
    /// The whole triangle's area in pixels, which picks the mipmap.
    pub pixels: f32,
}

impl Spot {
    pub fn mix<T, V>(&self, values: &[T]) -> V
    where
        T: Copy + Into<V>,
        V: std::ops::Mul<f32, Output = V> + std::ops::Add<Output = V>,
    {
        let [a, b, c] = self.vertices.map(|vertex| values[vertex as usize].into());
        a * self.weights.x + b * self.weights.y + c * self.weights.z
    }
}

pub(crate) struct PosedMesh<'a> {
    pub geometry: &'a Geometry,
    pub positions: Vec<Vec3>,
    /// Empty if the mesh has none.
    pub normals: Vec<Vec3>,
    /// Whether the placement mirrors, which reverses the winding.
    pub mirrored: bool,
    pub paint: Paint<'a>,
}

impl<'a> PosedMesh<'a> {
    pub fn new(
        geometry: &'a Geometry,
        positions: &[[f32; 3]],
        normals: &[[f32; 3]],
        matrix: Mat3x4,
        paint: Paint<'a>,
    ) -> Self {
        let linear = matrix.linear().as_dmat3();
        let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
        let sign = linear.determinant().signum();
        let for_normals = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign;
        let turn = |normal: Vec3| (for_normals * normal.as_dvec3()).normalize_or_zero().as_vec3();
        Self {
            geometry,
            positions: positions.iter().map(|&p| matrix.transform_point(p.into())).collect(),
            normals: normals.iter().map(|&normal| turn(normal.into())).collect(),
            mirrored: sign < 0.0,
            paint,
        }
    }

    /// The finite positions that are drawn, many of them more than once.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        let used = self.geometry.indices.iter().map(|&vertex| self.positions[vertex as usize]);
        used.filter(|point| point.is_finite())
    }

    /// The triangles' vertices: none for lines and points.
    pub fn triangles(&self) -> &[[u32; 3]] {
        match self.geometry.topology {
            Topology::Triangles => self.geometry.indices.as_chunks().0,
            _ => &[],
        }
    }

    pub fn corners(&self, vertices: [u32; 3]) -> [Vec3; 3] {
        vertices.map(|vertex| self.positions[vertex as usize])
    }

    pub fn is_see_through(&self) -> bool {
        self.paint.material.alpha == Alpha::Blend
    }

    /// The linear base colour, with the opacity that the material's alpha mode gives.
    pub fn color(&self, spot: &Spot) -> Vec4 {
        let material = self.paint.material;
        let mut color = Vec4::from(material.base_color);
        color *= self.texel(material.base_color_texture, spot).unwrap_or(Vec4::ONE);
        if !self.geometry.colors.is_empty() {
            color *= spot.mix::<_, Vec4>(&self.geometry.colors);
        }
        color.w = match material.alpha {
            Alpha::Blend => color.w,
            Alpha::Mask(cutoff) if color.w < cutoff => 0.0,
            _ => 1.0,
        };
        color.clamp(Vec4::ZERO, Vec4::ONE)
    }

    /// The light that the surface gives off. Without its texture there is none, as the factor
    /// beside a texture is mostly white.
    pub fn glow(&self, spot: &Spot) -> Vec3 {
        let material = self.paint.material;
        let texel = match material.emissive_texture {
            None => Vec4::ONE,
            slot => self.texel(slot, spot).unwrap_or(Vec4::ZERO),
        };
        Vec3::from(material.emissive) * texel.truncate()
    }

    fn texel(&self, slot: Option<TextureUse>, spot: &Spot) -> Option<Vec4> {
        let slot = slot?;
        let image = self.paint.model?.image(slot.texture)?;
        let uvs = self.geometry.uvs.get(usize::from(slot.uv_set)).filter(|uvs| !uvs.is_empty())?;
        let [a, b, c] = spot.vertices.map(|vertex| Vec2::from(uvs[vertex as usize]));
        let footprint = (b - a).perp_dot(c - a).abs() / 2.0 / spot.pixels;
        Some(image.sample(spot.mix(uvs), footprint, &slot))
    }
}
