//! One call of `submit`, mesh by mesh.

use sinew::math::Mat3x4;
use sinew::skin::Palette;
use wgpu::{BindGroup, RenderPass, RenderPipeline};

use crate::layouts::{DrawData, flag};
use crate::pipelines::{Kind, Poses};
use crate::poses::{Placed, Row};
use crate::{BakedClips, Draw, Model};

/// Characters that go in one instanced draw for each mesh.
pub(crate) struct Batch<'a> {
    /// As many bytes for each as a [`Placed`] has.
    pub instances: &'a [u8],
    pub source: Source<'a>,
    /// A lone character's, which tell whether a mesh is inside out.
    pub lone: Option<(Palette<'a>, Mat3x4)>,
}

impl Batch<'_> {
    pub fn count(&self) -> u32 {
        (self.instances.len() / size_of::<Placed>()) as u32
    }
}

pub(crate) enum Source<'a> {
    /// With the number that the instances have for the first.
    Rows(&'a [Row], u32),
    Baked(&'a BakedClips),
}

pub(crate) struct Job<'a, 'pass> {
    pub pass: &'a mut RenderPass<'pass>,
    pub model: &'a Model,
    pub draw: &'a Draw<'a>,
    /// The materials that this draw has other textures for.
    pub materials: &'a [(usize, BindGroup)],
    /// The characters of earlier batches.
    pub drawn: u32,
}

impl Job<'_, '_> {
    pub fn write_draws(&self, shared: DrawData, stride: usize, out: &mut Vec<u8>) {
        out.clear();
        for mesh in &self.model.meshes {
            let material = &self.model.materials[mesh.material];
            let flags = shared.flags | material.flags | if mesh.eight { flag::EIGHT } else { 0 };
            let mut data = DrawData { material: material.data, flags, ..shared };
            data.material
                .base_color
                .iter_mut()
                .zip(self.draw.tint)
                .for_each(|(own, tint)| *own *= tint);
            out.extend_from_slice(bytemuck::bytes_of(&data));
            out.resize(out.len().next_multiple_of(stride), 0);
        }
    }

    /// The pipeline that a mesh needs.
    pub fn kind(&self, index: usize, batch: &Batch<'_>, poses: Poses) -> Kind {
        let mesh = &self.model.meshes[index];
        let (material, topology, eight) =
            (&self.model.materials[mesh.material], mesh.topology, mesh.eight);
        let mirrored = batch.lone.is_some_and(|(palette, place)| {
            mesh.bone.map_or(place, |bone| place * palette.matrix(bone)).linear().determinant()
                < 0.0
        });
        let (blends, double_sided) = (material.blends(), material.double_sided);
        Kind { poses, topology, eight, blends, double_sided, mirrored }
    }

    pub fn draw_mesh(&mut self, index: usize, batch: &Batch<'_>, pipeline: &RenderPipeline) {
        let mesh = &self.model.meshes[index];
        let material = &self.model.materials[mesh.material];
        self.pass.set_pipeline(pipeline);
        let own = self.materials.iter().rfind(|(index, _)| *index == mesh.material);
        self.pass.set_bind_group(2, own.map_or(&material.group, |(_, group)| group), &[]);
        self.pass.set_vertex_buffer(0, mesh.vertices.slice(..));
        self.pass.set_vertex_buffer(1, mesh.influences.slice(..));
        self.pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        self.pass.draw_indexed(0..mesh.count, 0, 0..batch.count());
    }
}
