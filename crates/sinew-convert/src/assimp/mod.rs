//! Other formats, through an installed `assimp` program.

use std::path::Path;

use crate::Options;
use crate::error::{Fault, fault};
use crate::scene::Scene;

/// In lower case.
pub(crate) const EXTENSIONS: &[&str] = &[];

pub(crate) fn read(_path: &Path, options: &Options) -> Result<Scene, Fault> {
    Err(fault!("this format is not read yet: {:?} {:?}", options.assimp, options.assimp_time_limit))
}
