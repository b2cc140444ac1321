//! What the viewer shows, with no window.

pub mod bounds;
pub mod camera;
pub mod crowd;
pub mod floats;
mod levels;
pub mod playback;
pub mod reach;
mod scene;
pub mod steering;
mod viewer;

pub use scene::Scene;
pub use viewer::Viewer;
