//! From joints to vertices: bones, the palette that a shader takes, and skinning on the CPU.
//!
//! ```
//! # use sinew::{glam::*, mesh::*, pose::*, skin::*, *};
//! # let mut skeleton = Skeleton::builder();
//! # let root = skeleton.add("Root", None, Transform::IDENTITY);
//! # let skeleton = skeleton.build()?;
//! # let mut geometry = Geometry::default();
//! # geometry.positions = vec![[1.0, 0.0, 0.0]];
//! # let mesh = Mesh::new("Dot", geometry, Binding::Rigid(0))?;
//! # let mut model = ModelPose::new(&skeleton);
//! # model.set_joint(root, Transform::from_translation(Vec3::Y).into());
//! let skin = Skin::at_rest(&skeleton);
//! let mut palette = PaletteBuffer::new(&skin, Skinning::DualQuat);
//! let mut vertices = Vertices::default();
//!
//! skin.to_palette(&model, &mut palette)?;
//! vertices.skin(&mesh, palette.palette(), &[])?;
//! assert_eq!(vertices.positions(), [[1.0, 1.0, 0.0]]);
//! # Ok::<(), Error>(())
//! ```

mod bones;
mod palette;
pub mod shaders;
mod vertices;

pub use bones::{Bone, Skin};
pub use palette::{Palette, PaletteBuffer, Skinning};
pub use vertices::Vertices;
