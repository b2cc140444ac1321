//! The textures that the stage draws into.

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use wgpu::{LoadOp, Operations, StoreOp, TextureFormat, TextureUsages, TextureView};

/// Not an sRGB format, since egui wants to sample the encoded colours.
pub const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

pub struct Target {
    /// egui's name for `resolved`.
    pub picture: TextureId,
    size: [u32; 2],
    color: TextureView,
    depth: TextureView,
    resolved: TextureView,
}

impl Target {
    pub fn new(gpu: &RenderState, size: [u32; 2]) -> Self {
        let most = gpu.device.limits().max_texture_dimension_2d;
        let [width, height] = size.map(|own| own.clamp(1, most));
        let texture = |format, sample_count, usage| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("stage"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        let resolved = texture(COLOR, 1, TextureUsages::TEXTURE_BINDING);
        let filter = wgpu::FilterMode::Nearest;
        Self {
            picture: gpu.renderer.write().register_native_texture(&gpu.device, &resolved, filter),
            size,
            color: texture(COLOR, SAMPLES, TextureUsages::empty()),
            depth: texture(DEPTH, SAMPLES, TextureUsages::empty()),
            resolved,
        }
    }

    pub fn resize(&mut self, gpu: &RenderState, size: [u32; 2]) {
        if size != self.size {
            gpu.renderer.write().free_texture(&self.picture);
            *self = Self::new(gpu, size);
        }
    }

    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let clear = LoadOp::Clear(wgpu::Color::TRANSPARENT);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("stage"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: Some(&self.resolved),
                ops: Operations { load: clear, store: StoreOp::Discard },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(Operations { load: LoadOp::Clear(1.0), store: StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
