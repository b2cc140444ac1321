//! What the user says about a retargeting.

use std::path::PathBuf;

use sinew::{JointId, Skeleton};
use sinew_machine::settings::Text;

use crate::anatomy::Role;
use crate::error::Fault;

#[derive(Clone, Debug, Default)]
pub(crate) struct Retargeting {
    /// A file of the source's rig in a neutral pose.
    pub reference: Option<PathBuf>,
    pub lets_feet_slide: bool,
    /// Whether a source that is no humanoid is refused.
    pub needs_humanoid: bool,
    /// Names from a recipe, as are those below. An empty one is no joint.
    pub source_roles: Vec<(Role, Text)>,
    pub target_roles: Vec<(Role, Text)>,
    /// Joints of the target, and the source's that they follow.
    pub map: Vec<(Text, Text)>,
}

/// [`Retargeting::map`] with its joints found.
pub(super) fn find_map(
    map: &[(Text, Text)],
    source: &Skeleton,
    target: &Skeleton,
) -> Result<Vec<(JointId, Option<JointId>)>, Fault> {
    map.iter().map(|(to, from)| Ok((find_joint(to, target)?, optional(from, source)?))).collect()
}

pub(crate) fn find_roles(
    roles: &[(Role, Text)],
    skeleton: &Skeleton,
) -> Result<Vec<(Role, Option<JointId>)>, Fault> {
    roles.iter().map(|(role, name)| Ok((*role, optional(name, skeleton)?))).collect()
}

fn optional(name: &Text, skeleton: &Skeleton) -> Result<Option<JointId>, Fault> {
    (!name.text.is_empty()).then(|| find_joint(name, skeleton)).transpose()
}

pub(crate) fn find_joint(name: &Text, skeleton: &Skeleton) -> Result<JointId, Fault> {
    skeleton.joint(&name.text).map_err(|cause| name.place.error(cause).into())
}
