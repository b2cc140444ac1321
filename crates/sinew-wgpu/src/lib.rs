//! Draws Sinew's models with wgpu, in your own device and render pass.
//!
//! ```no_run
//! use sinew::glam::{Mat4, Vec3};
//! use sinew::{Asset, Buffers, Player, Skinning};
//! use sinew_wgpu::{Draw, Renderer, Settings, wgpu};
//!
//! # fn game(device: &wgpu::Device, queue: &wgpu::Queue, pass: &mut wgpu::RenderPass<'_>) -> sinew_wgpu::Result<()> {
//! # let (color_format, view_projection, eye, place) = (wgpu::TextureFormat::Rgba8UnormSrgb, Mat4::IDENTITY, Vec3::Z, Mat4::IDENTITY);
//! let settings = Settings::new(color_format).depth(wgpu::TextureFormat::Depth32Float);
//! let mut renderer = Renderer::new(device, queue, settings)?;
//! let hero = Asset::load("hero.sinew")?;
//! let model = renderer.freeze(&hero)?;
//! let (player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::DualQuat));
//!
//! // every frame
//! renderer.set_camera(view_projection, eye);
//! renderer.submit(pass, &model, Draw::posed(&player.evaluate(&mut buffers), place))?;
//! # Ok(()) }
//! ```
//!
//! [`Frames`] and [`BakedClips`] draw many characters at once. `docs/gpu.md` is the manual.

#[cfg(not(feature = "wgpu-30"))]
compile_error!("turn on the feature `wgpu-30` of sinew-wgpu");

mod baked;
mod batch;
mod draw;
mod error;
mod frames;
mod job;
mod layouts;
mod material;
mod mesh;
mod mipmaps;
mod model;
mod needs;
mod pipelines;
mod poses;
mod renderer;
mod settings;
mod stream;
mod textures;
mod uploader;
mod validation;

pub use baked::{BakedClips, Instance};
pub use draw::Draw;
pub use error::{Error, Result};
pub use frames::Frames;
pub use material::Slot;
pub use model::Model;
pub use poses::UNIFORM_BONES;
pub use renderer::Renderer;
pub use settings::{PaletteBinding, Settings};
pub use wgpu;
