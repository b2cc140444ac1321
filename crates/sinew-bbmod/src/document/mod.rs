//! BBMOD's files as they are, in their own axes.
//!
//! Versions 3.0 to 3.4 are read, and 3.4 is written. A 3.4 file comes out with the bytes that it had.
//!
//! ```no_run
//! use sinew_bbmod::document::{ClipFile, Event};
//!
//! let mut walk = ClipFile::load("Character_Walk.bbanim")?;
//! walk.events.push(Event { frame: 20.0, name: "footstep".into() });
//! std::fs::write("Character_Walk.bbanim", walk.to_bytes()?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clip;
mod mesh;
mod model;
mod wire;

pub use clip::{ClipFile, Event, Frame, Spaces};
pub use mesh::{Mesh, Primitive, Vertex, VertexFormat};
pub use model::{Bone, ModelFile, Node};
pub use wire::Name;
