//! The glTF reader.

use crate::companion::Companions;
use crate::error::{Fault, fault};
use crate::scene::Scene;

pub(crate) fn read(_bytes: &[u8], _companions: &Companions) -> Result<Scene, Fault> {
    Err(fault!("glTF cannot be read yet"))
}
