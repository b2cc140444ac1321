//! BBMOD's files for the mannequin, and the poses that BBMOD's player makes of them.

use sinew::clip::Level;
use sinew::glam::{DQuat, DVec3};
use sinew_bbmod::document::{ClipFile, ModelFile};

use crate::runner::{Extension, call};

pub const RATE: f64 = 20.0;

#[derive(Clone, Copy, Debug)]
pub struct Rigid {
    pub rotation: DQuat,
    pub translation: DVec3,
}

impl Rigid {
    pub fn of(floats: [f32; 8]) -> Self {
        let [real, dual] = [0, 4].map(|first| DQuat::from_slice(&floats.map(f64::from)[first..]));
        Self {
            rotation: real.normalize(),
            translation: (dual * real.conjugate()).xyz() * 2.0 / real.length_squared(),
        }
    }

    pub fn after(self, first: Self) -> Self {
        Self {
            rotation: self.rotation * first.rotation,
            translation: self.rotation * first.translation + self.translation,
        }
    }
}

fn stored(transforms: &[sinew::math::DualQuat]) -> Vec<Rigid> {
    transforms.iter().map(|&transform| Rigid::of(bytemuck::cast(transform))).collect()
}

pub fn read_pose(bytes: &[u8]) -> Vec<Rigid> {
    bytes.chunks(32).map(|bytes| Rigid::of(bytemuck::pod_read_unaligned(bytes))).collect()
}

/// The most that a point a unit from the origin is off.
pub fn distance(a: &[Rigid], b: &[Rigid]) -> f64 {
    assert_eq!(a.len(), b.len());
    let apart = |(a, b): (&Rigid, &Rigid)| {
        DVec3::AXES.map(|axis| {
            (a.rotation * axis + a.translation).distance(b.rotation * axis + b.translation)
        })
    };
    a.iter().zip(b).flat_map(apart).max_by(f64::total_cmp).unwrap()
}

pub struct Files {
    pub model: ModelFile,
    pub clips: Vec<(String, ClipFile)>,
}

impl Files {
    pub fn mannequin(level: Level) -> Self {
        let mut settings = sinew_bbmod::Settings::default();
        settings.level = Some(level);
        settings.rate = RATE as u32;
        settings.prefix = false;
        let asset = sinew_mannequin::asset();
        let asset =
            asset.to_builder().set_clips(["Walk", "Attack"].map(|name| asset.clip(name).unwrap()));
        let files =
            sinew_bbmod::export(&asset.build().unwrap(), "hero.bbmod", &settings).unwrap().files;
        let bytes =
            |name: &str| &files.iter().find(|file| file.path.ends_with(name)).expect(name).bytes;
        let clip = |name: &str| {
            (name.into(), ClipFile::from_bytes(bytes(&format!("{name}.bbanim"))).unwrap())
        };
        Self {
            model: ModelFile::from_bytes(bytes("hero.bbmod")).unwrap(),
            clips: vec![clip("Walk"), clip("Attack")],
        }
    }

    pub fn node(&self, name: &str) -> usize {
        self.model.nodes.iter().find(|node| node.name.to_string() == name).unwrap().index as usize
    }

    pub fn locals(&self, clip: usize, frame: usize) -> Vec<Rigid> {
        stored(self.clips[clip].1.frames().nth(frame).unwrap().parent)
    }

    pub fn worlds(&self, locals: &[Rigid]) -> Vec<Rigid> {
        let mut worlds = locals.to_vec();
        for (node, parent) in self.model.nodes.iter().zip(self.model.parents().unwrap()) {
            let Some(parent) = parent else { continue };
            let index = node.index as usize;
            worlds[index] = worlds[self.model.nodes[parent].index as usize].after(locals[index]);
        }
        worlds
    }

    pub fn skinned(&self, mut worlds: Vec<Rigid>) -> Vec<Rigid> {
        for bone in &self.model.bones {
            let index = bone.index as usize;
            worlds[index] = worlds[index].after(stored(&[bone.offset])[0]);
        }
        worlds
    }

    /// From the furthest space that the clip has. With bone space alone, there are only the bones.
    pub fn pose(&self, clip: usize, frame: usize) -> Vec<Rigid> {
        let spaces = self.clips[clip].1.frames().nth(frame).unwrap();
        if !spaces.bone.is_empty() {
            [stored(spaces.bone), stored(spaces.world.get(spaces.bone.len()..).unwrap_or_default())]
                .concat()
        } else if !spaces.world.is_empty() {
            self.skinned(stored(spaces.world))
        } else {
            self.skinned(self.worlds(&stored(spaces.parent)))
        }
    }

    /// Gives the handles of the model and of the clips.
    pub fn load(&self, extension: &Extension) -> (f64, Vec<f64>) {
        let mut bytes = self.model.to_bytes().unwrap();
        let model = call!(extension, model_load, &mut bytes, bytes.len() as f64);
        let clips = self.clips.iter().map(|(_, clip)| {
            let mut bytes = clip.to_bytes().unwrap();
            call!(extension, clip_load, model, &mut bytes, bytes.len() as f64)
        });
        (model, clips.collect())
    }

    pub fn pose_size(&self) -> usize {
        self.model.node_count as usize * 32
    }

    pub fn shown(&self, extension: &Extension, player: f64) -> Vec<Rigid> {
        let mut buffer = vec![0; self.pose_size()];
        call!(extension, player_pose, player, &mut buffer, buffer.len() as f64);
        read_pose(&buffer)
    }
}
