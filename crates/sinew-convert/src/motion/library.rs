//! Clips for any humanoid: retargeted to the standard skeleton, for the runtime to take from there.

use std::path::Path;

use sinew::Asset;
use sinew::rig::{Rig, Role, standard_skeleton};

use super::entry::Character;
use super::import::{ClipSource, JointMap, import};
use super::retarget::describe;
use crate::error::{Fault, fault};
use crate::options::Options;
use crate::warning::Warning;

impl ClipSource {
    /// Limbs keep their very directions, since the body that will play them is not known yet.
    pub fn make_for_library(&mut self) {
        self.retarget = Some(true);
        self.is_for_clips = true;
        self.how.lets_feet_slide = true;
        self.how.target_roles.clear();
        self.how.needs_humanoid = true;
    }
}

/// A library with the clips of the first file, which is at `path`.
pub(crate) fn start_library(
    first: Character,
    path: &Path,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<(Character, Option<JointMap>), Fault> {
    if options.level.is_some_and(|level| level != sinew::clip::Level::ParentSpace) {
        return Err(fault!("a library is retargeted as it plays, which needs level 0"));
    }
    let skeleton = standard_skeleton();
    let mut rig = Rig::default();
    rig.roles = Role::all()
        .map(|role| Ok((role, skeleton.joint(&role.to_string())?)))
        .collect::<sinew::Result<_>>()?;
    let model = describe(&Asset::builder(skeleton).rig(rig).build()?, &[])?;
    let mut library = Character { model, clips: Vec::new() };
    if first.clips.is_empty() {
        return Ok((library, None));
    }
    let mut source = ClipSource { file: path.into(), ..ClipSource::default() };
    source.make_for_library();
    let map = import(&mut library, first, None, &source, warnings)?;
    Ok((library, map))
}
