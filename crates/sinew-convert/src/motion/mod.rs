//! From a file's takes to a model's uncompressed clips: binding, retargeting, measuring and editing.

mod bind;
mod curves;
mod draft;
mod edit;
mod entry;
mod gait;
mod import;
mod library;
pub(crate) mod matching;
mod retarget;
mod sampling;
mod takes;

pub(crate) use draft::Draft;
pub(crate) use edit::{Mirror, close_loop, make_additive, recentre, roams};
pub(crate) use entry::{Character, Entry, find_clip};
pub use gait::{Contact, Gait};
pub(crate) use gait::{LEVEL, Walker, traveller};
pub use import::JointMap;
pub(crate) use import::{ClipSource, import};
pub(crate) use library::start_library;
pub use retarget::JointPair;
pub(crate) use retarget::{
    Retargeting, describe, doubt_roles, find_joint, find_roles, fit_ragdoll,
};
pub(crate) use takes::from_takes;
