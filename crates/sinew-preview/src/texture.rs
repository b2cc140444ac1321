//! Decoded images, and reading colours from them.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, ImageResult, Rgba, RgbaImage};
use sinew::glam::{Vec2, Vec4};
use sinew::mesh::{Filter, TextureUse, Tiling};

use crate::srgb;

/// An sRGB image and its mipmaps, each half the size of the one before.
pub(crate) struct Mipmaps(Vec<RgbaImage>);

impl Mipmaps {
    pub fn decode(file: &[u8]) -> ImageResult<Self> {
        let image = match image::guess_format(file) {
            Ok(format) => ImageReader::with_format(Cursor::new(file), format).decode()?,
            // TGA has no signature.
            Err(unknown) => (ImageReader::with_format(Cursor::new(file), ImageFormat::Tga))
                .decode()
                .map_err(|_| unknown)?,
        };
        if image.width() == 0 || image.height() == 0 {
            return Err(std::io::Error::other("the image has no pixels").into());
        }
        Ok(Self(std::iter::successors(Some(image.into_rgba8()), halve).collect()))
    }

    /// The linear colour at `uv`, for a pixel that covers `footprint` of the image's area.
    pub fn sample(&self, uv: Vec2, footprint: f32, how: &TextureUse) -> Vec4 {
        let texels = footprint * self.0[0].width() as f32 * self.0[0].height() as f32;
        let level = ((texels as u32).max(1).ilog2() / 2) as usize;
        let image = &self.0[level.min(self.0.len() - 1)];
        let texel = |x: f32, y: f32| {
            let x = tile(x, image.width(), how.tiling[0]);
            linear(image[(x, tile(y, image.height(), how.tiling[1]))])
        };
        let at = uv * Vec2::new(image.width() as f32, image.height() as f32);
        if how.filter == Filter::Nearest && level == 0 {
            return texel(at.x.floor(), at.y.floor());
        }
        let corner = (at - 0.5).floor();
        let share = at - 0.5 - corner;
        let row = |y| texel(corner.x, y).lerp(texel(corner.x + 1.0, y), share.x);
        row(corner.y).lerp(row(corner.y + 1.0), share.y)
    }
}

fn tile(texel: f32, size: u32, tiling: Tiling) -> u32 {
    let (texel, size) = (texel as i64, i64::from(size));
    let inside = match tiling {
        _ if (0..size).contains(&texel) => texel,
        Tiling::Clamp => texel.clamp(0, size - 1),
        Tiling::Mirror => {
            let folded = texel.rem_euclid(2 * size);
            folded.min(2 * size - 1 - folded)
        }
        _ => texel.rem_euclid(size),
    };
    inside as u32
}

fn linear(Rgba([r, g, b, a]): Rgba<u8>) -> Vec4 {
    Vec4::new(srgb::decode(r), srgb::decode(g), srgb::decode(b), f32::from(a) / 255.0)
}

/// Averages in linear light, which `image`'s resizing does not.
fn halve(image: &RgbaImage) -> Option<RgbaImage> {
    let (width, height) = image.dimensions();
    (width > 1 || height > 1).then(|| {
        RgbaImage::from_fn(width.div_ceil(2), height.div_ceil(2), |x, y| {
            let texel = |right: u32, down: u32| {
                linear(image[((2 * x + right).min(width - 1), (2 * y + down).min(height - 1))])
            };
            let mean = (texel(0, 0) + texel(1, 0) + texel(0, 1) + texel(1, 1)) / 4.0;
            let [r, g, b] = mean.truncate().to_array().map(srgb::encode);
            Rgba([r, g, b, (mean.w * 255.0).round() as u8])
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiling_follows_gltf() {
        let run = |tiling| [-2.0, -1.0, 0.0, 2.0, 3.0, 4.0].map(|texel| tile(texel, 3, tiling));
        assert_eq!(run(Tiling::Repeat), [1, 2, 0, 2, 0, 1]);
        assert_eq!(run(Tiling::Mirror), [1, 0, 0, 2, 2, 1]);
        assert_eq!(run(Tiling::Clamp), [0, 0, 0, 2, 2, 2]);
    }

    #[test]
    fn black_and_white_shrink_to_half_the_light() {
        let stripes = RgbaImage::from_fn(2, 1, |x, _| Rgba([x as u8 * 255; 4]));
        assert_eq!(halve(&stripes).unwrap()[(0, 0)], Rgba([188, 188, 188, 128]));
    }
}
