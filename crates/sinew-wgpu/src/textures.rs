//! Images, and tables of numbers that the vertex shader reads as textures.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, RgbaImage};
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{Device, Queue, TextureFormat, TextureView};

use crate::mipmaps::halve;
use crate::poses::Row;
use crate::validation::checked;
use crate::{Error, Result};

/// The rows in one line of a table, which the shader knows too. Every adapter offers this width.
pub(crate) const WIDTH: usize = 2048;

#[derive(Clone, Debug)]
pub(crate) struct Textures {
    device: Device,
    queue: Queue,
    pub white: TextureView,
}

impl Textures {
    pub fn new(device: &Device, queue: &Queue) -> Result<Self> {
        let white = upload(device, queue, [1, 1, 1], TextureFormat::Rgba8UnormSrgb, &[255; 4])?;
        Ok(Self { device: device.clone(), queue: queue.clone(), white })
    }

    /// With mipmaps, from the largest that the device takes.
    pub fn of_image(&self, file: &[u8], format: TextureFormat) -> Result<TextureView> {
        // TGA has no signature.
        let kind = image::guess_format(file).unwrap_or(ImageFormat::Tga);
        let image = ImageReader::with_format(Cursor::new(file), kind).decode();
        let image = image.map_err(|error| Error::Image(error.to_string()))?.into_rgba8();
        let side = |image: &RgbaImage| image.width().max(image.height());
        let halve = |image: &RgbaImage| (side(image) > 1).then(|| halve(image, format.is_srgb()));
        let levels = std::iter::successors(Some(image).filter(|image| !image.is_empty()), halve);
        let levels: Vec<_> = levels.filter(|level| side(level) <= self.largest()).collect();
        let first = levels.first().ok_or_else(|| Error::Image("it has no pixels".into()))?;
        let bytes = Vec::from_iter(levels.iter().map(|level| level.as_raw().as_slice())).concat();
        upload(
            &self.device,
            &self.queue,
            [first.width(), first.height(), levels.len() as u32],
            format,
            &bytes,
        )
    }

    pub fn most_rows(&self) -> usize {
        WIDTH * self.largest() as usize
    }

    pub fn check_rows(&self, what: &str, rows: usize) -> Result<()> {
        let [needed, room] =
            [rows, self.most_rows()].map(|rows| rows.div_ceil((1 << 20) / size_of::<Row>()));
        let fault = || {
            Error::Device(format!(
                "{what} need {needed} MiB, but a texture of this device holds {room}"
            ))
        };
        if rows <= self.most_rows() { Ok(()) } else { Err(fault()) }
    }

    /// As integers, which reach the shader bit for bit.
    pub fn of_rows(&self, what: &str, rows: &[Row]) -> Result<TextureView> {
        self.check_rows(what, rows.len())?;
        let (width, height) = (rows.len().clamp(1, WIDTH), rows.len().div_ceil(WIDTH).max(1));
        let padded = [rows, &vec![[0.0; 4]; width * height - rows.len()]].concat();
        let size = [width as u32, height as u32, 1];
        upload(
            &self.device,
            &self.queue,
            size,
            TextureFormat::Rgba32Uint,
            bytemuck::cast_slice(&padded),
        )
    }

    fn largest(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }
}

fn upload(
    device: &Device,
    queue: &Queue,
    [width, height, levels]: [u32; 3],
    format: TextureFormat,
    bytes: &[u8],
) -> Result<TextureView> {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("sinew"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let make = || {
        (device.create_texture_with_data(queue, &descriptor, TextureDataOrder::LayerMajor, bytes))
            .create_view(&wgpu::TextureViewDescriptor::default())
    };
    checked(device, make).map_err(|error| {
        Error::Device(format!("a texture of {width} × {height} cannot be uploaded: {error}"))
    })
}
