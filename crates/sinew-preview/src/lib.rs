//! Draws posed models to PNG or animated GIF on the CPU, so pictures need no driver.
//!
//! A [`Model`] is an asset with its textures decoded. A [`Figure`] is a model in one pose at one
//! place, and a [`Scene`] is a list of figures. A [`Camera`] frames scenes and draws them.
//!
//! ```no_run
//! use sinew::{Asset, Buffers, Player, Skinning};
//! use sinew_preview::{Camera, Figure, Model, Scene, View};
//!
//! let hero = Asset::load("hero.sinew")?;
//! let (player, mut buffers) = (Player::new(&hero), Buffers::new(&hero, Skinning::Linear));
//! let scene = Scene::from(Figure::new(&Model::new(&hero), &player.evaluate(&mut buffers)));
//! let camera = Camera::framing([&scene], View::new(640, 480)?);
//! camera.draw(&scene).write_png(std::fs::File::create("hero.png")?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod camera;
mod draw;
mod facet;
mod film;
mod floor;
mod footing;
mod light;
mod model;
mod picture;
mod posed_mesh;
mod raster;
mod scene;
mod shadow;
mod srgb;
mod sticks;
mod texture;
mod view;

pub use camera::Camera;
pub use film::Film;
pub use model::Model;
pub use picture::Picture;
pub use scene::{Figure, Scene};
pub use view::{SizeError, View};
