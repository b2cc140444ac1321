//! Memory for what changes in each frame.
//!
//! No byte is written twice: a full buffer is let go, and lives on while a pass still needs it. So the
//! user has no frame boundary to announce, and none to get wrong.

use wgpu::{BindGroup, Buffer, BufferUsages, Device, Limits};

use crate::PaletteBinding;
use crate::layouts::Layouts;
use crate::poses::{Row, UNIFORM_ROWS};

const CHUNK: u64 = 4 << 20;
/// A reservation is for draws, instances and poses.
const PARTS: usize = 3;

/// The size in which each part has room for a uniform buffer of poses.
pub(crate) fn least_buffer(limits: &Limits) -> u64 {
    PARTS as u64 * ((UNIFORM_ROWS * size_of::<Row>()) as u64).next_multiple_of(alignment(limits))
}

fn alignment(limits: &Limits) -> u64 {
    u64::from(limits.min_uniform_buffer_offset_alignment).max(16)
}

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
    /// The most that one part of a reservation may take. It is a multiple of `alignment`.
    pub room: usize,
    chunk: Option<Chunk>,
    used: u64,
}

impl Stream {
    pub fn new(device: &Device, palettes: PaletteBinding) -> Self {
        let (limits, usage) = (
            device.limits(),
            BufferUsages::COPY_DST | BufferUsages::VERTEX | BufferUsages::UNIFORM,
        );
        let (usage, largest) = match palettes {
            PaletteBinding::Storage => {
                (usage | BufferUsages::STORAGE, limits.max_storage_buffer_binding_size)
            }
            PaletteBinding::Uniform => (usage, u64::MAX),
        };
        let (alignment, largest) =
            (alignment(&limits), largest.min(limits.max_buffer_size).min(1 << 30));
        let room = (largest / PARTS as u64 / alignment * alignment) as usize;
        Self { device: device.clone(), usage, alignment, room, chunk: None, used: 0 }
    }

    /// Room for the parts in one buffer, and where each starts.
    pub fn reserve(&mut self, sizes: [usize; PARTS], layouts: &Layouts) -> (&Chunk, [u64; PARTS]) {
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
                size: whole.max(CHUNK.min((self.room * PARTS) as u64)),
                usage: self.usage,
                mapped_at_creation: false,
            });
            let [draws, poses] = layouts.in_buffer(&buffer);
            Chunk { buffer, draws, poses }
        });
        (chunk, starts)
    }
}
