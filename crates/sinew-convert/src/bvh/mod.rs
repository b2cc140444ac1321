//! The BVH reader.

use crate::companion::Companions;
use crate::error::{Fault, fault};
use crate::scene::Scene;

pub(crate) fn read(text: &str, _companions: &Companions) -> Result<Scene, Fault> {
    Err(fault!("BVH is not read yet: {:?}", crate::text::number(text)))
}
