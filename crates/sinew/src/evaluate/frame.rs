//! One computed pose.

use super::Work;
use crate::adjust::IkId;
use crate::asset::{Fingerprint, Socket};
use crate::error::ensure;
use crate::ik::Outcome;
use crate::kernel::{Padded, hierarchy};
use crate::math::Mat3x4;
use crate::mesh::Mesh;
use crate::pose::Pose;
use crate::skin::{Palette, Vertices};
use crate::{Asset, JointId, Result, Transform};

/// One computed pose, from [`Player::evaluate`](crate::Player::evaluate). Joints, sockets and palette
/// all include this frame's overrides and IK.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    work: &'a Work,
    model: &'a [Padded],
    palette: Palette<'a>,
}

impl<'a> Frame<'a> {
    #[inline]
    pub(crate) fn new(work: &'a Work, palette: Palette<'a>) -> Self {
        Self { work, model: work.slots(), palette }
    }

    /// The transforms that a shader takes.
    #[must_use]
    #[inline]
    pub fn palette(&self) -> Palette<'a> {
        self.palette
    }

    /// One weight for each of the asset's morphs.
    #[must_use]
    pub fn morph_weights(&self) -> &'a [f32] {
        &self.work.morph_weights
    }

    /// Whether to draw each of the asset's meshes, also those that [`Asset::without_meshes`] has dropped.
    ///
    /// A mesh is drawn while its blended [visibility curve](crate::mesh::visibility_curve) is at least 0.5.
    /// Clips without that curve leave it as the layers below have it, or as it is at rest.
    #[must_use]
    #[inline]
    pub fn visibility(&self) -> &'a [bool] {
        self.work.visibility.flags()
    }

    /// Whether to draw the asset's mesh of this index.
    ///
    /// # Panics
    /// There is no such mesh.
    #[must_use]
    #[inline]
    pub fn is_visible(&self, mesh: usize) -> bool {
        self.visibility()[mesh]
    }

    /// The meshes to draw, each with its index. Those of an asset that poses alike but lists other meshes
    /// than the player's are as at rest.
    ///
    /// # Errors
    /// The asset has other joints, bones or morphs than the player's.
    pub fn visible_meshes<'b>(
        &self,
        asset: &'b Asset,
    ) -> Result<impl Iterator<Item = (usize, &'b Mesh)> + use<'a, 'b>> {
        ensure!(
            self.fingerprint().poses_like(asset.fingerprint()),
            "the frame is of an asset with other joints, bones or morphs than the meshes'"
        );
        let is_listed = self.fingerprint().has_meshes_of(asset.fingerprint());
        let flags = self.visibility();
        Ok(asset.meshes().iter().enumerate().filter(move |&(index, mesh)| {
            if is_listed { flags[index] } else { mesh.is_visible_at_rest() }
        }))
    }

    /// That of the player's asset.
    #[must_use]
    #[inline]
    pub fn fingerprint(&self) -> Fingerprint {
        self.work.visibility.table.fingerprint
    }

    /// A joint in model space.
    #[must_use]
    pub fn joint(&self, joint: JointId) -> Mat3x4 {
        let slot = self.work.pose.skeleton().layout().slot(joint);
        match self.work.pruning().anchors[slot] {
            Some(anchor) => Mat3x4::from(self.model[usize::from(anchor.slot)]) * anchor.relative,
            None => self.model[slot].into(),
        }
    }

    /// A socket in model space. Times the character's own matrix, it places the attachment.
    #[must_use]
    pub fn socket(&self, socket: &Socket) -> Mat3x4 {
        let slot = self.work.pose.skeleton().layout().slot(socket.joint());
        let (slot, offset) = self.work.pruning().fold(slot, socket.offset());
        Mat3x4::from(self.model[slot]) * offset
    }

    /// A joint in parent space.
    #[must_use]
    #[doc(alias = "local")]
    pub fn joint_in_parent(&self, joint: JointId) -> Transform {
        let skeleton = self.work.pose.skeleton();
        let pruning = self.work.pruning();
        if pruning.anchors[skeleton.layout().slot(joint)].is_some() {
            return pruning.still_pose.get(skeleton.layout().lane(joint));
        }
        if self.work.has_pose {
            return self.work.pose.joint(joint);
        }
        let above = skeleton.parent(joint).map_or(Mat3x4::IDENTITY, |parent| self.joint(parent));
        above.inverse().map_or(skeleton.rest(joint), |inverse| {
            Transform::from_matrix(inverse * self.joint(joint))
                .with_signs_of(skeleton.rest(joint).scale)
        })
    }

    /// Fills `pose` with every joint in parent space, to [play it](crate::player::LayerMut::play_pose)
    /// later or hand it to physics.
    ///
    /// # Errors
    /// `pose` is of another skeleton.
    pub fn copy_pose(&self, pose: &mut Pose) -> Result<()> {
        pose.copy_from(&self.work.pose)?;
        let (skeleton, planes) = pose.parts();
        if !self.work.has_pose {
            let layout = skeleton.layout();
            hierarchy::to_parent(self.model, &layout.parents, &layout.rest, planes);
        }
        let pruning = self.work.pruning();
        pruning.still.iter().for_each(|&lane| planes.copy_lane(lane.into(), &pruning.still_pose));
        Ok(())
    }

    /// A joint in parent space as the clips left it, before overrides and IK.
    #[must_use]
    pub fn animated(&self, joint: JointId) -> Transform {
        match self.work.is_adjusted {
            true => self.work.animated.joint(joint),
            false => self.joint_in_parent(joint),
        }
    }

    /// The same in model space, which is worked out on each call.
    #[must_use]
    pub fn animated_in_model(&self, joint: JointId) -> Mat3x4 {
        let upwards =
            std::iter::successors(Some(joint), |&joint| self.work.pose.skeleton().parent(joint));
        upwards.fold(Mat3x4::IDENTITY, |below, joint| self.animated(joint).to_matrix() * below)
    }

    /// How a solver fared, unless it had no goal.
    #[must_use]
    pub fn outcome(&self, solver: IkId) -> Option<Outcome> {
        *self.work.outcomes.get(solver.index())?
    }

    /// Morphs and skins one of the asset's meshes on the CPU, whether it is visible or not.
    ///
    /// # Errors
    /// The mesh is of an asset with other joints, bones or morphs, or needs more bones than this one has.
    pub fn skin(&self, mesh: &Mesh, vertices: &mut Vertices) -> Result<()> {
        self.fingerprint().check_mesh(mesh)?;
        vertices.skin(mesh, self.palette, self.morph_weights())
    }
}
