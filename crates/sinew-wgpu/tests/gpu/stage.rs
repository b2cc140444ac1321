//! A device, and a small target to draw in.

use sinew_wgpu::wgpu::{self, BufferUsages, TextureFormat};

pub const SIDE: u32 = 64;
pub const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;

pub struct Stage {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Stage {
    pub fn new(required_limits: wgpu::Limits) -> Self {
        Self::on(&Self::adapter(), required_limits)
    }

    pub fn adapter() -> wgpu::Adapter {
        let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle();
        wanted.backends = wgpu::Backends::PRIMARY;
        let adapter = pollster::block_on(
            wgpu::Instance::new(wanted.with_env()).request_adapter(&Default::default()),
        );
        adapter.expect("no adapter; on Debian, install mesa-vulkan-drivers")
    }

    pub fn on(adapter: &wgpu::Adapter, required_limits: wgpu::Limits) -> Self {
        let wanted = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).unwrap();
        Self { device, queue }
    }

    pub fn buffer(&self, size: usize, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn target(&self, format: TextureFormat) -> wgpu::Texture {
        use wgpu::TextureUsages as Usages;
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: Usages::RENDER_ATTACHMENT | Usages::COPY_SRC | Usages::TEXTURE_BINDING,
            view_formats: &[],
        })
    }

    /// The pixels of one pass, which starts transparent and black.
    pub fn pass(&self, draw: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> Vec<[u8; 4]> {
        let target = self.target(COLOR);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        draw(&mut begin(&mut encoder, &target.create_view(&Default::default())));
        let buffer = &self
            .buffer((SIDE * SIDE * 4) as usize, BufferUsages::COPY_DST | BufferUsages::COPY_SRC);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIDE * 4), ..Default::default() };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            target.size(),
        );
        self.queue.submit([encoder.finish()]);
        self.read(buffer)
    }

    pub fn read<T: bytemuck::Pod>(&self, source: &wgpu::Buffer) -> Vec<T> {
        let copy =
            self.buffer(source.size() as usize, BufferUsages::COPY_DST | BufferUsages::MAP_READ);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(source, 0, &copy, 0, source.size());
        self.queue.submit([encoder.finish()]);
        copy.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        bytemuck::cast_slice(&copy.get_mapped_range(..).unwrap()).to_vec()
    }
}

pub fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let color = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        ..Default::default()
    })
}
