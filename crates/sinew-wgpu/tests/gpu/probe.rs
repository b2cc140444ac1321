//! Reads back what the renderer's own vertex shader makes of each vertex, by drawing them as points.

use sinew::glam::{Mat4, Vec3, Vec4};
use sinew::math::Mat3x4;
use sinew::mesh::{Mesh, Topology};
use sinew::skin::Vertices;
use sinew::{Asset, Frame};
use sinew_wgpu::wgpu::{self, BufferUsages};
use sinew_wgpu::{Draw, Model, PaletteBinding, Renderer, Settings};

use crate::stage::{COLOR, Stage};

/// A position, a normal and a tangent.
pub type Skinned = [[f32; 4]; 3];

const RECORD: &str = "
@group(3) @binding(0) var<storage, read_write> seen: array<mat3x4<f32>>;
@fragment fn fragment(surface: Surface) -> @location(0) vec4<f32> {
    let place = u32(round(surface.uv.x)) + surface.instance * u32(round(surface.uv.y));
    seen[place] = mat3x4(vec4(surface.position, 1.0), vec4(surface.normal, 0.0), surface.tangent);
    return vec4(1.0);
}";

pub struct Probe<'a> {
    stage: &'a Stage,
    layout: wgpu::BindGroupLayout,
    pub renderer: Renderer,
}

impl<'a> Probe<'a> {
    pub fn new(stage: &'a Stage, palettes: PaletteBinding) -> Self {
        let ty = wgpu::BufferBindingType::Storage { read_only: false };
        let ty =
            wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let entries = &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        }];
        let layout = stage
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let settings = Settings::new(COLOR)
            .palette_binding(palettes)
            .fragment(RECORD)
            .fragment_bindings(&layout);
        let mut renderer = Renderer::new(&stage.device, &stage.queue, settings).unwrap();
        // Every point lands in one pixel.
        renderer.set_camera(
            Mat4::from_cols(Vec4::ZERO, Vec4::ZERO, Vec4::ZERO, Vec4::new(0.01, 0.01, 0.5, 1.0)),
            Vec3::Z,
        );
        Self { stage, layout, renderer }
    }

    /// The asset's meshes as points, each with its number and the number of all in its UV.
    pub fn freeze(&self, asset: &Asset) -> sinew_wgpu::Result<Model> {
        let all: usize = asset.meshes().iter().map(|mesh| mesh.geometry().positions.len()).sum();
        let (mut points, mut first) = (asset.without_meshes().to_builder(), 0);
        for mesh in asset.meshes() {
            let (mut geometry, count) = (mesh.geometry().clone(), mesh.geometry().positions.len());
            (geometry.topology, geometry.indices) = (Topology::Points, (0..count as u32).collect());
            geometry.uvs[0] =
                (first..first + count).map(|number| [number as f32, all as f32]).collect();
            first += count;
            let own = Mesh::new("", geometry, mesh.binding().clone()).unwrap();
            points = points
                .mesh(mesh.targets().iter().cloned().try_fold(own, Mesh::with_target).unwrap());
        }
        self.renderer.freeze(&points.build().unwrap())
    }

    /// The largest miss of a position, as a share of the size of all, which must be under 1e-4.
    #[track_caller]
    pub fn compare(
        &mut self,
        model: &Model,
        draw: Draw<'_>,
        wanted: &[Skinned],
        what: &str,
    ) -> f32 {
        let seen =
            self.stage.buffer(size_of_val(wanted), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: seen.as_entire_binding() }];
        let group = self.stage.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries,
        });
        self.stage.pass(|pass| {
            pass.set_bind_group(3, &group, &[]);
            self.renderer.submit(pass, model, draw).unwrap();
        });
        let places = wanted.iter().map(|own| Vec3::from_slice(&own[0]));
        let size =
            places.clone().fold(Vec3::MIN, Vec3::max).distance(places.fold(Vec3::MAX, Vec3::min));
        let mut worst = 0.0_f32;
        for (found, wanted) in self.stage.read::<Skinned>(&seen).iter().zip(wanted) {
            let [position, normal, tangent] =
                [0, 1, 2].map(|at| Vec4::from(found[at]).distance(wanted[at].into()));
            assert!(
                position <= size * 1e-4 && normal < 1e-3 && tangent < 1e-3,
                "{what}: {found:?} is not {wanted:?}"
            );
            worst = worst.max(position / size);
        }
        worst
    }
}

/// `place` only turns, moves and scales evenly.
pub fn on_cpu(asset: &Asset, frame: &Frame<'_>, place: Mat3x4) -> Vec<Skinned> {
    let (mut vertices, mut all) = (Vertices::default(), Vec::new());
    let turned = |own: &[f32]| place.transform_vector(Vec3::from_slice(own)).normalize_or_zero();
    for mesh in asset.meshes() {
        frame.skin(mesh, &mut vertices).unwrap();
        all.extend(vertices.positions().iter().enumerate().map(|(index, &position)| {
            let normal =
                vertices.normals().get(index).map_or(Vec4::ZERO, |own| turned(own).extend(0.0));
            let tangent =
                vertices.tangents().get(index).map_or(Vec4::ZERO, |own| turned(own).extend(own[3]));
            [place.transform_point(position.into()).extend(1.0), normal, tangent].map(Into::into)
        }));
    }
    all
}
