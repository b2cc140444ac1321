//! One document, posed and looked at.

use sinew::glam::Vec3;
use sinew::ik::Ground;
use sinew::{Buffers, Frame, JointId, Result};

use super::bounds::Bounds;
use super::camera::Camera;
use super::crowd::Formation;
use super::playback::{Choice, Playback};
use super::reach::{self, Reach};
use super::steering::Steered;
use crate::files::Document;

pub struct Scene {
    pub document: Document,
    pub playback: Playback,
    pub camera: Camera,
    pub show: Show,
    pub crowd: Formation,
    /// The joint whose weights show, and the tip of the IK chain.
    pub selected: Option<JointId>,
    pub reach: Option<Reach>,
    /// Whether the camera goes with the character over the ground.
    pub follow: bool,
    pub steered: Steered,
    /// The mean of the joints at the last update.
    middle: Vec3,
}

/// What is drawn.
#[derive(Clone, Copy)]
pub struct Show {
    pub meshes: bool,
    pub skeleton: bool,
    /// With their colliders.
    pub springs: bool,
    pub weights: bool,
    pub bounds: bool,
    pub ground: bool,
}

impl Scene {
    pub fn new(document: Document) -> Self {
        let (asset, playback) = (&document.asset, Playback::new(&document));
        let mut buffers = playback.buffers();
        let frame = playback.player().evaluate(&mut buffers);
        let (extent, skeleton) = (Bounds::of(asset, &frame), asset.meshes().is_empty());
        let mut camera = Camera::framing(extent);
        camera.yaw += asset.rig().forward.x.atan2(asset.rig().forward.z);
        Self {
            camera,
            steered: Steered::default(),
            show: Show {
                meshes: true,
                skeleton,
                springs: true,
                weights: false,
                bounds: false,
                ground: true,
            },
            crowd: Formation::new(extent),
            selected: reach::likely_tip(asset.skeleton()),
            reach: None,
            // A file with no meshes is mostly a capture, which walks out of sight.
            follow: skeleton,
            middle: middle(&document, &frame),
            playback,
            document,
        }
    }

    /// Shows another document. A new version of the same model keeps the view, and what is playing.
    pub fn replace(&mut self, document: Document) {
        let old = std::mem::replace(self, Self::new(document));
        let [before, now] = [&old.document.request, &self.document.request];
        if before.model != now.model {
            return;
        }
        // A controller that was just attached is what the user wants to see.
        if before.controller == now.controller {
            self.playback.resume(&old.playback);
        }
        (self.camera, self.show, self.follow) = (old.camera, old.show, old.follow);
        (self.middle, self.crowd.count) = (old.middle, old.crowd.count);
        let skeleton = self.document.asset.skeleton();
        let name = old.selected.map(|joint| old.document.asset.skeleton().name(joint));
        if let Some(joint) = name.and_then(|name| skeleton.joint(name).ok()) {
            self.selected = Some(joint);
            self.reach = old.reach.and_then(|old| old.rebuilt(skeleton, joint, old.bones()).ok());
        }
    }

    /// Lets time pass.
    pub fn update(&mut self, seconds: f32, buffers: &mut Buffers) -> Result<()> {
        self.steered.steer(self.playback.player_mut(), self.camera.yaw)?;
        self.playback.update(seconds)?;
        let travels = !self.playback.paused && !matches!(self.playback.choice(), Choice::Clip(_));
        let player = self.playback.player_mut();
        if travels {
            player.root_motion().apply(&mut self.steered.place);
            self.camera.yaw -= player.root_motion().yaw;
        }
        player.set_place(self.steered.place)?;
        let middle = middle(
            &self.document,
            &player.evaluate_on(buffers, Ground::level(self.steered.place.translation.y))?,
        );
        let moved = middle - std::mem::replace(&mut self.middle, middle);
        if self.follow && moved.is_finite() {
            self.camera.target += moved.with_y(0.0);
        }
        Ok(())
    }

    /// The pose, with IK where the clips' level allows it.
    pub fn evaluate<'a>(&'a self, buffers: &'a mut Buffers) -> Result<Frame<'a>> {
        let player = self.playback.player();
        match self.active_reach() {
            Some(reach) => player.evaluate_with(buffers, |body| reach.solve(body)),
            None => Ok(player.evaluate(buffers)),
        }
    }

    pub fn active_reach(&self) -> Option<&Reach> {
        self.reach.as_ref().filter(|_| self.playback.allows_ik())
    }

    /// Selects a joint, and moves the IK chain to it if there is one.
    pub fn select(&mut self, joint: JointId) {
        self.selected = Some(joint);
        let bones = self.reach.take().map(|reach| reach.bones());
        self.reach = bones.and_then(|bones| self.reach_from(joint, bones).ok());
    }

    /// Turns IK on or off. The target starts where the selected joint is.
    pub fn toggle_reach(&mut self) -> Result<()> {
        if let (None, Some(tip)) = (self.reach.take(), self.selected) {
            self.reach = Some(self.reach_from(tip, 2)?);
        }
        Ok(())
    }

    /// Brings the character, or the whole crowd, into view.
    pub fn frame_all(&mut self) {
        let mut buffers = self.playback.buffers();
        let frame = self.playback.player().evaluate(&mut buffers);
        self.camera.frame(self.crowd.bounds(Bounds::of(&self.document.asset, &frame)));
    }

    /// The palette's entries that the selected joint moves.
    pub fn selected_bones(&self) -> Vec<usize> {
        let bones = self.document.asset.skin().bones().enumerate();
        bones
            .filter(|(_, bone)| Some(bone.joint) == self.selected)
            .map(|(index, _)| index)
            .collect()
    }

    fn reach_from(&self, tip: JointId, bones: usize) -> Result<Reach> {
        let mut buffers = self.playback.buffers();
        let target = self.playback.player().evaluate(&mut buffers).joint(tip).translation();
        Reach::new(self.document.asset.skeleton(), tip, bones, target)
    }
}

fn middle(document: &Document, frame: &Frame<'_>) -> Vec3 {
    let joints = document.asset.skeleton().joints();
    let count = joints.len().max(1) as f32;
    joints.map(|joint| frame.joint(joint).translation()).sum::<Vec3>() / count
}

#[cfg(test)]
mod tests {
    use sinew::clip::Level;

    use super::*;

    fn reaching() -> (Scene, Vec3) {
        let mut scene = Scene::new(Document::mannequin());
        scene.toggle_reach().unwrap();
        let target = Vec3::new(0.3, 1.4, 0.3);
        scene.reach.as_mut().unwrap().target = target;
        (scene, target)
    }

    fn hand(scene: &Scene) -> Vec3 {
        let hand = scene.document.asset.skeleton().joint("Hand.L").unwrap();
        scene.evaluate(&mut scene.playback.buffers()).unwrap().joint(hand).translation()
    }

    #[test]
    fn the_hand_goes_to_the_target_also_after_a_reload() {
        let (mut scene, target) = reaching();
        assert!(hand(&scene).distance(target) < 0.002);
        scene.replace(Document::mannequin());
        assert!(hand(&scene).distance(target) < 0.002);
    }

    #[test]
    fn a_matched_character_goes_where_the_stick_points_as_the_camera_sees_it() {
        let bytes = |asset| {
            sinew_convert::encode(&asset, "a.glb").unwrap().files().next().unwrap().1.to_vec()
        };
        let options = sinew_convert::Options::default().matching(true);
        let no_files = |_: &std::path::Path| Err(std::io::ErrorKind::NotFound.into());
        let matched = sinew_convert::convert_bytes(
            "takes.glb",
            &bytes(sinew_mannequin::takes()),
            &no_files,
            &options,
        )
        .unwrap();
        let mut scene = Scene::new(Document {
            asset: matched.asset().clone(),
            machines: Vec::new(),
            ..Document::mannequin()
        });
        let mut buffers = scene.playback.buffers();
        scene.camera.yaw = 0.0;
        scene.steered.stick.x = 0.5;
        (0..180).for_each(|_| scene.update(1.0 / 60.0, &mut buffers).unwrap());
        let way = scene.steered.place.translation;
        assert!(way.x > 4.0 && way.z.abs() < 0.6, "{way}");
    }

    #[test]
    fn ik_rests_while_a_baked_clip_plays() {
        let (mut scene, target) = reaching();
        scene.playback.choose(Choice::Clip(0)).unwrap();
        scene.playback.set_level(Level::ShaderReady).unwrap();
        assert!(hand(&scene).distance(target) > 0.2);
        scene.playback.set_level(Level::ParentSpace).unwrap();
        assert!(hand(&scene).distance(target) < 0.002);
    }
}
