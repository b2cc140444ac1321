//! From a file's motion to a model's clips.

mod bind;
mod choice;
mod compress;
mod draft;
mod entry;
mod extent;
mod frames;
mod further;
mod levels;
mod pairing;

pub(crate) use bind::{bind, is_same_rig};
pub(crate) use choice::{choose, find_clip};
pub(crate) use compress::add_clips;
pub(crate) use draft::{Draft, Travel, channels_of};
pub(crate) use entry::Entry;
pub(crate) use further::{Further, add_further};
pub(crate) use levels::bake;
pub(crate) use pairing::pair;
