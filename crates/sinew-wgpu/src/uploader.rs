//! What models and baked clips need of a renderer to get onto its GPU.

use wgpu::Device;

use crate::layouts::Layouts;
use crate::textures::Textures;

#[derive(Clone, Copy)]
pub(crate) struct Uploader<'a> {
    pub device: &'a Device,
    pub layouts: &'a Layouts,
    pub textures: &'a Textures,
}
