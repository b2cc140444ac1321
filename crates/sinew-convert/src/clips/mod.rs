//! From a file's motion to a model's clips.

mod bind;
mod choice;
mod compress;
mod draft;
mod extent;
mod frames;
mod further;
mod levels;
mod pairing;

pub(crate) use choice::choose;
pub(crate) use compress::add_clips;
pub(crate) use draft::{Draft, Entry};
pub(crate) use further::further_clips;
pub(crate) use levels::bake;
