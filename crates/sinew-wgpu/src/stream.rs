//! Memory for what changes in each frame.
//!
//! No byte is written twice: a full buffer is let go, and lives on while a pass still needs it. So the
//! user has no frame boundary to announce, and none to get wrong.

use wgpu::{BindGroup, Buffer, BufferUsages, Device};

use crate::Palettes;
use crate::layouts::Layouts;

const CHUNK: u64 = 4 << 20;

#[derive(Debug)]
pub(crate) struct Chunk {
    pub buffer: Buffer,
    pub draws: BindGroup,
    pub poses: BindGroup,
}

#[derive(Debug)]
pub(crate) struct Stream {
    device: Device,
    usage: BufferUsages,
    /// What the offsets of bindings are multiples of.
    pub alignment: u64,
    /// The most that one reservation may take.
    pub largest: u64,
    chunk: Option<Chunk>,
    used: u64,
}

impl Stream {
    pub fn new(device: &Device, palettes: Palettes) -> Self {
        let (limits, usage) = (
            device.limits(),
            BufferUsages::COPY_DST | BufferUsages::VERTEX | BufferUsages::UNIFORM,
        );
        let (usage, largest) = match palettes {
            Palettes::Storage => {
                (usage | BufferUsages::STORAGE, limits.max_storage_buffer_binding_size)
            }
            Palettes::Uniform => (usage, u64::MAX),
        };
        let alignment = u64::from(limits.min_uniform_buffer_offset_alignment).max(16);
        let largest = largest.min(limits.max_buffer_size).min(1 << 30);
        Self { device: device.clone(), usage, alignment, largest, chunk: None, used: 0 }
    }

    /// Room for some parts in one buffer, and where each starts.
    pub fn reserve<const N: usize>(
        &mut self,
        sizes: [usize; N],
        layouts: &Layouts,
    ) -> (&Chunk, [u64; N]) {
        let sizes = sizes.map(|size| (size as u64).next_multiple_of(self.alignment));
        let whole: u64 = sizes.iter().sum();
        if self.chunk.take_if(|chunk| self.used + whole > chunk.buffer.size()).is_some() {
            self.used = 0;
        }
        let starts = sizes.map(|size| {
            self.used += size;
            self.used - size
        });
        let chunk = self.chunk.get_or_insert_with(|| {
            let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("sinew stream"),
                size: whole.max(CHUNK.min(self.largest)),
                usage: self.usage,
                mapped_at_creation: false,
            });
            let [draws, poses] = layouts.in_buffer(&buffer);
            Chunk { buffer, draws, poses }
        });
        (chunk, starts)
    }
}
