//! Clips by handle or by name.

use crate::{Asset, Clip, Result};

/// A clip, or the name of one of the asset's. A name is looked up on each call; a handle is faster.
pub trait ToClip {
    /// The clip that this stands for.
    ///
    /// # Errors
    /// The asset has no such clip.
    fn to_clip<'a>(&'a self, asset: &'a Asset) -> Result<&'a Clip>;
}

impl ToClip for Clip {
    #[inline]
    fn to_clip<'a>(&'a self, _: &'a Asset) -> Result<&'a Clip> {
        Ok(self)
    }
}

impl ToClip for str {
    fn to_clip<'a>(&'a self, asset: &'a Asset) -> Result<&'a Clip> {
        asset.find_clip(self)
    }
}

impl ToClip for String {
    fn to_clip<'a>(&'a self, asset: &'a Asset) -> Result<&'a Clip> {
        asset.find_clip(self)
    }
}

impl<T: ToClip + ?Sized> ToClip for &T {
    #[inline]
    fn to_clip<'a>(&'a self, asset: &'a Asset) -> Result<&'a Clip> {
        T::to_clip(self, asset)
    }
}
