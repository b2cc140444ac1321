//! Whole poses, to and from the game.

use sinew::player::LayerMut;
use sinew::pose::Pose;

use crate::arguments::*;
use crate::character::{SinewCharacter, layer_of};
use crate::frame::SinewFrame;
use crate::plain::SinewTransform;
use crate::player::{SinewPlay, play};
use crate::pose::{SinewPose, set_joints};
use crate::status::*;

impl SinewCharacter {
    /// One of its layers, and `joints` as a pose.
    fn layer_and_pose(
        &mut self,
        layer: u32,
        joints: &[SinewTransform],
    ) -> Result<(LayerMut<'_>, &Pose)> {
        let layer = layer_of(&self.player, layer)?;
        let skeleton = self.player.asset().skeleton();
        let pose = self.pose.get_or_insert_with(|| Box::new(Pose::new(skeleton)));
        set_joints(pose, joints)?;
        Ok((self.player.layer_mut(layer), pose))
    }
}

/// Fades a layer to a copy of a whole pose, with a transform in parent space for each joint. It blends as a
/// clip does, and never ends. Of `how`, only the fade counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_player_play_pose(
    player: Option<&mut SinewCharacter>,
    layer: u32,
    joints: *const SinewTransform,
    count: usize,
    how: *const SinewPlay,
) -> SinewStatus {
    guard(|| {
        let (mut layer, pose) =
            need!(player).layer_and_pose(layer, list("joints", joints, count)?)?;
        Ok(layer.play_pose(pose, play(how)?)?)
    })
}

/// The same, unless the layer plays a pose already: then this one takes its place. Call it every frame for a
/// pose that moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_player_change_pose(
    player: Option<&mut SinewCharacter>,
    layer: u32,
    joints: *const SinewTransform,
    count: usize,
    how: *const SinewPlay,
) -> SinewStatus {
    guard(|| {
        let (mut layer, pose) =
            need!(player).layer_and_pose(layer, list("joints", joints, count)?)?;
        Ok(layer.change_pose(pose, play(how)?)?)
    })
}

/// Writes every joint in parent space to `joints`, which has room for `capacity`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_frame_copy_pose(
    frame: Option<&SinewFrame>,
    joints: *mut SinewTransform,
    capacity: usize,
) -> SinewStatus {
    guard(|| {
        let frame = need!(frame);
        let pose = frame.get()?;
        let transforms = frame.skeleton.joints().map(|joint| pose.joint_in_parent(joint).into());
        write_out("joints", transforms, joints, capacity)
    })
}

/// The same into a pose.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_to_pose(
    frame: Option<&SinewFrame>,
    pose: Option<&mut SinewPose>,
) -> SinewStatus {
    guard(|| Ok(need!(frame).get()?.copy_pose(&mut need!(pose).0)?))
}
