//! Models and clips, from the bytes of BBMOD's files.

use sinew::math::DualQuat;
use sinew::{Result, Transform};
use sinew_bbmod::document::{ClipFile, ModelFile};

use crate::arguments::{Address, Text, room};
use crate::character::Animation;
use crate::state::{Model, State};

impl State {
    pub fn load_model(&mut self, mut address: Address, size: f64) -> Result<f64> {
        let bytes = &*address.bytes(size)?;
        if let Some(handle) = self.models.find(|model| model.bytes == bytes) {
            self.models.get(handle)?.users += 1;
            return Ok(handle);
        }
        let model = sinew_bbmod::Model::for_pose_array(&ModelFile::from_bytes(bytes)?)?;
        self.models.add(Model { model, bytes: bytes.into(), users: 1 })
    }

    /// Writes what undoes each node's offset, so that GML can get a node's place from a pose array.
    pub fn write_bind_pose(&mut self, model: f64, mut address: Address, size: f64) -> Result<()> {
        let bones = self.models.get(model)?.model.asset().skin().bones();
        let inverses = Vec::from_iter(bones.map(|bone| {
            let offset = Transform::from_matrix(bone.offset);
            DualQuat::new(offset.rotation, offset.translation).inverse()
        }));
        let bytes = bytemuck::cast_slice(&inverses);
        room(address.bytes(size)?, bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }

    /// The file's events are left out, since GML may have more, and adds them all.
    pub fn load_clip(&mut self, model: f64, mut address: Address, size: f64) -> Result<f64> {
        let mut file = ClipFile::from_bytes(address.bytes(size)?)?;
        file.events.clear();
        let clip = self.models.get(model)?.model.clip("the animation", &file)?;
        self.clips.add(Animation { clip, rate: file.rate })
    }

    pub fn add_event(&mut self, clip: f64, frame: f64, name: Text) -> Result<()> {
        let Animation { clip, rate } = self.clips.get(clip)?;
        // As in BBMOD, one outside the clip never fires.
        if frame < 0.0 || frame >= (clip.end().seconds() * *rate).round() {
            return Ok(());
        }
        let seconds = frame / *rate;
        *clip = clip.with_marker(name.get()?, seconds)?;
        Ok(())
    }
}
