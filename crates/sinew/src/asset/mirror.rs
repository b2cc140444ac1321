//! An asset's two sides.

use super::Asset;
use crate::math::Mat3x4;
use crate::pose::Mirror;
use crate::skin::Skin;
use crate::{Error, Result};

impl Asset {
    /// Whether its clips can be played [mirrored](crate::Play::mirrored).
    #[must_use]
    pub fn can_mirror(&self) -> bool {
        self.mirror().is_ok()
    }

    /// The axis to mirror along, if that is `wanted` and can be done.
    pub(crate) fn mirror_if(&self, wanted: bool) -> Option<u8> {
        wanted.then(|| self.mirror().ok().map(|mirror| mirror.axis))?
    }

    pub(crate) fn mirror(&self) -> Result<&Mirror> {
        let make = || mirror_of(self.skin()).map_err(|cause| cause.to_string());
        self.0.mirror.get_or_init(make).as_ref().map_err(|cause| Error::Invalid(cause.clone()))
    }
}

/// A file's rest pose is often a frame of a clip, and then only its bind pose is symmetrical.
fn mirror_of(skin: &Skin) -> Result<Mirror> {
    let skeleton = skin.skeleton();
    let mut bound = vec![None; skeleton.len()];
    for bone in skin.bones() {
        bound[bone.joint.index()] = bound[bone.joint.index()].or(bone.offset.inverse());
    }
    let mut bind_pose: Vec<Mat3x4> = Vec::with_capacity(skeleton.len());
    for joint in skeleton.joints() {
        let above = skeleton.parent(joint).map_or(Mat3x4::IDENTITY, |up| bind_pose[up.index()]);
        bind_pose.push(bound[joint.index()].unwrap_or(above * skeleton.rest(joint).to_matrix()));
    }
    let rest_pose = skeleton.joints().map(|joint| skeleton.rest_in_model(joint)).collect();
    let counts = |joint: crate::JointId| skin.is_empty() || bound[joint.index()].is_some();
    Mirror::new(skeleton, &[rest_pose, bind_pose], counts)
}
