//! Vertices on their way into a shader and out of it, and how far two results are apart.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glow::{FLOAT, UNSIGNED_SHORT};
use sinew::glam::{Vec3, Vec4};
use sinew::mesh::Mesh;
use sinew::skin::{Palette, Vertices};

use crate::gl::Attribute;

/// Of the model's size for positions, and of unit length for directions.
const TOLERANCE: f32 = 1e-4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Input {
    bind: Skinned,
    bones: [u16; 8],
    weights: [f32; 8],
}

impl Input {
    pub const LAYOUT: [Attribute; 7] = [
        ("in_Position", 3, FLOAT, offset_of!(Self, bind.position)),
        ("in_Normal", 3, FLOAT, offset_of!(Self, bind.normal)),
        ("in_TangentW", 4, FLOAT, offset_of!(Self, bind.tangent)),
        ("in_BoneIndex", 4, UNSIGNED_SHORT, offset_of!(Self, bones)),
        ("in_BoneIndex2", 4, UNSIGNED_SHORT, offset_of!(Self, bones) + 8),
        ("in_BoneWeight", 4, FLOAT, offset_of!(Self, weights)),
        ("in_BoneWeight2", 4, FLOAT, offset_of!(Self, weights) + 16),
    ];

    pub fn all(mesh: &Mesh) -> Vec<Self> {
        let geometry = mesh.geometry();
        let vertices = Skinned::zip(&geometry.positions, &geometry.normals, &geometry.tangents);
        let input = |(index, bind)| {
            let mut input = Self { bind, ..Self::zeroed() };
            for (slot, influence) in mesh.binding().influences(index).enumerate() {
                (input.bones[slot], input.weights[slot]) = influence;
            }
            input
        };
        vertices.into_iter().enumerate().map(input).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Skinned {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub tangent: [f32; 4],
}

impl Skinned {
    pub fn on_cpu(mesh: &Mesh, palette: Palette<'_>) -> Vec<Self> {
        let mut vertices = Vertices::default();
        vertices.skin(mesh, palette, &[]).unwrap();
        Self::zip(vertices.positions(), vertices.normals(), vertices.tangents())
    }

    fn zip(positions: &[[f32; 3]], normals: &[[f32; 3]], tangents: &[[f32; 4]]) -> Vec<Self> {
        assert!(normals.len() == positions.len() && tangents.len() == positions.len());
        let all = positions.iter().zip(normals).zip(tangents);
        all.map(|((&position, &normal), &tangent)| Self { position, normal, tangent }).collect()
    }
}

/// The worst differences so far.
#[derive(Default)]
pub struct Errors {
    /// Of positions, normals and tangents.
    worst: [f32; 3],
    /// The longest side of a box round one mesh in one pose, so no more than the model's size.
    size: f32,
    vertices: usize,
}

impl Errors {
    pub fn add(&mut self, found: &[Skinned], expected: &[Skinned]) {
        assert_eq!(found.len(), expected.len());
        let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for (a, b) in found.iter().zip(expected) {
            let apart = [
                Vec3::from(a.position).distance(b.position.into()),
                Vec3::from(a.normal).distance(b.normal.into()),
                Vec4::from(a.tangent).distance(b.tangent.into()),
            ];
            assert!(apart.iter().all(|apart| apart.is_finite()), "{a:?} against {b:?}");
            self.worst = [0, 1, 2].map(|i| self.worst[i].max(apart[i]));
            (low, high) = (low.min(b.position.into()), high.max(b.position.into()));
        }
        self.size = self.size.max((high - low).max_element());
        self.vertices += found.len();
    }

    pub fn judge(&self, title: &str) {
        let Self { worst: [position, normal, tangent], size, vertices } = *self;
        let position = position / size;
        let report = format!(
            "{title}: position {position:.1e}, normal {normal:.1e}, tangent {tangent:.1e} \
             in {vertices} vertices"
        );
        let close = [position, normal, tangent].iter().all(|&error| error < TOLERANCE);
        assert!(vertices > 0 && close, "{report}");
        println!("{report}");
    }
}
