//! Humanoids of any naming, size, pose and joint axes, and their files.

use std::path::PathBuf;

use sinew::clip::{ClipBuilder, Ending};
use sinew::glam::{Quat, Vec3, vec3};
use sinew::pose::{ModelPose, Pose};
use sinew::{Asset, Clip, Skeleton, Time, Transform};
use sinew_convert::{Conversion, Options};

/// Names for the hips, spine, chest, neck and head, and with `#` for the side for the shoulder, the
/// arm's three joints and the leg's four; and the two sides.
#[derive(Clone, Copy)]
pub struct Naming(pub [&'static str; 13], pub [&'static str; 2]);

pub const MIXAMO: Naming = Naming(
    [
        "Hips",
        "Spine",
        "Spine2",
        "Neck",
        "Head",
        "#Shoulder",
        "#Arm",
        "#ForeArm",
        "#Hand",
        "#UpLeg",
        "#Leg",
        "#Foot",
        "#ToeBase",
    ],
    ["Left", "Right"],
);
pub const UNREAL: Naming = Naming(
    [
        "pelvis",
        "spine_01",
        "spine_03",
        "neck_01",
        "head",
        "clavicle_#",
        "upperarm_#",
        "lowerarm_#",
        "hand_#",
        "thigh_#",
        "calf_#",
        "foot_#",
        "ball_#",
    ],
    ["l", "r"],
);

pub const HIPS: usize = 0;
pub const ARM: usize = 6;
pub const LEG: usize = 9;

#[derive(Clone, Copy)]
pub struct Figure {
    pub naming: Naming,
    pub prefix: &'static str,
    /// The height of the hips.
    pub size: f32,
    /// The thigh's share of the leg.
    pub thigh: f32,
    /// The distance of each leg from the middle, as a share of the size.
    pub stance: f32,
    /// How far the arms hang at rest, in degrees.
    pub droop: f32,
    /// The way that it stands.
    pub facing: Quat,
    /// Whether each joint has axes of its own.
    pub twisted: bool,
    /// Whether the right side comes first.
    pub right_first: bool,
}

pub const PLAIN: Figure = Figure {
    naming: MIXAMO,
    prefix: "",
    size: 1.0,
    thigh: 0.5,
    stance: 0.1,
    droop: 0.0,
    facing: Quat::IDENTITY,
    twisted: false,
    right_first: false,
};

impl Figure {
    /// Side 0 is the left.
    pub fn name(&self, part: usize, side: usize) -> String {
        format!("{}{}", self.prefix, self.naming.0[part].replace('#', self.naming.1[side]))
    }

    pub fn skeleton(&self) -> Skeleton {
        let arm = Quat::from_rotation_z(-self.droop.to_radians()) * Vec3::X * 0.3;
        let (shoulder, knee) = (vec3(0.2, 1.45, 0.0), 1.0 - 0.9 * self.thigh);
        let middle = [1.0, 1.1, 1.35, 1.5, 1.6].map(|height| Vec3::Y * height);
        let upper = [vec3(0.05, 1.45, 0.0), shoulder, shoulder + arm, shoulder + arm * 2.0];
        let lower = [(1.0, 0.0), (knee, 0.0), (0.1, 0.0), (0.02, 0.15)]
            .map(|(y, z)| vec3(self.stance, y, z));
        let places = [&middle[..], &upper, &lower].concat();
        let parents = [0, 0, 1, 2, 3, 2, 5, 6, 7, 0, 9, 10, 11];
        let mut builder = Skeleton::builder();
        let mut made =
            [(builder.add("Armature", None, Transform::IDENTITY), Transform::IDENTITY); 13];
        let sides = if self.right_first { [1, 0] } else { [0, 1] };
        for (part, side) in (0..5)
            .map(|part| (part, 0))
            .chain(sides.into_iter().flat_map(|side| (5..13).map(move |part| (part, side))))
        {
            let axes = Quat::from_scaled_axis(
                vec3(1.0, part as f32, side as f32) * f32::from(self.twisted),
            );
            let place = places[part] * vec3([1.0, -1.0][side], 1.0, 1.0) * self.size;
            let own = Transform {
                translation: self.facing * place,
                rotation: self.facing * axes,
                scale: Vec3::ONE,
            };
            let (parent, above) = made[parents[part]];
            let local =
                Transform::from_matrix(above.to_matrix().inverse().unwrap() * own.to_matrix());
            made[part] = (
                builder.add(
                    self.name(part, side),
                    Some(parent),
                    Transform { scale: Vec3::ONE, ..local },
                ),
                own,
            );
        }
        builder.build().unwrap()
    }

    pub fn model(&self) -> Asset {
        Asset::builder(&self.skeleton()).build().unwrap()
    }

    /// A clip of 30 frames a second, for a figure that is not twisted. `pose` gives the hips' place and
    /// turns of joints, by part and side, at a time.
    pub fn clip(
        &self,
        name: &str,
        seconds: f32,
        pose: impl Fn(f32) -> (Vec3, Vec<(usize, usize, Quat)>),
    ) -> ClipBuilder {
        let skeleton = self.skeleton();
        let frames: Vec<_> =
            (0..=(seconds * 30.0) as usize).map(|frame| pose(frame as f32 / 30.0)).collect();
        let mut clip = Clip::builder(name, &skeleton);
        for (part, side) in frames[0].1.iter().map(|own| (own.0, own.1)).chain([(HIPS, 0)]) {
            let joint = skeleton.joint(&self.name(part, side)).unwrap();
            let frame = |(hips, turns): &(Vec3, Vec<(usize, usize, Quat)>)| {
                let turn = turns
                    .iter()
                    .find(|own| (own.0, own.1) == (part, side))
                    .map_or(Quat::IDENTITY, |own| own.2);
                let rest = skeleton.rest(joint);
                Transform {
                    translation: if part == HIPS { *hips } else { rest.translation },
                    rotation: turn,
                    ..rest
                }
            };
            clip =
                clip.frames(joint, &Vec::from_iter(frames.iter().map(frame)), 30, Ending::Closed);
        }
        clip
    }

    /// One second, in which the hips go 1 m along +Z. The left foot is down from 0.2 s to 0.7 s, and the
    /// right one for the rest. The left arm swings.
    pub fn walk(&self, name: &str, travels: bool) -> Asset {
        alone(self.clip(name, 1.0, |time| {
            let mut turns =
                vec![(ARM, 0, Quat::from_rotation_y((time * std::f32::consts::TAU).sin()))];
            for (side, start) in [(0, 0.2), (1, 0.7)] {
                let phase = (time - start).rem_euclid(1.0);
                let lift =
                    0.15 * ((phase - 0.5).max(0.0) * std::f32::consts::TAU).sin().max(0.0).sqrt();
                turns.extend(leg(
                    side,
                    if phase < 0.5 { 0.25 - phase } else { phase - 0.75 },
                    0.82 - lift,
                ));
            }
            (vec3(0.0, 0.92, if travels { time } else { 0.0 }), turns)
        }))
    }
}

/// The turns that put a plain figure's flat foot ahead of its hip and below it.
pub fn leg(side: usize, ahead: f32, below: f32) -> [(usize, usize, Quat); 3] {
    let (lean, bend) = (ahead.atan2(below), (ahead.hypot(below) / 0.9).min(1.0).acos());
    let angles = [-lean - bend, 2.0 * bend, lean - bend];
    [0, 1, 2].map(|part| (LEG + part, side, Quat::from_rotation_x(angles[part])))
}

pub fn alone(clip: ClipBuilder) -> Asset {
    let clip = clip.tolerance(1e-6).build().unwrap();
    Asset::builder(clip.skeleton()).clip(clip.clone()).build().unwrap()
}

pub fn pose(clip: &Clip, seconds: f32) -> ModelPose {
    let (mut scratch, mut model) = (Pose::new(clip.skeleton()), ModelPose::new(clip.skeleton()));
    clip.sample_model_at(Time::from_seconds(seconds).unwrap(), &mut scratch, &mut model).unwrap();
    model
}

pub fn place(clip: &Clip, seconds: f32, joint: &str) -> Vec3 {
    pose(clip, seconds).joint(clip.skeleton().joint(joint).unwrap()).translation()
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: Vec3) {
    assert!(found.distance(wanted) < 1e-3, "{found} is not {wanted}");
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &Asset)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, asset) in files {
            sinew_convert::write(asset, folder.path(name)).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The first file is the model.
    pub fn convert(&self, files: &[&str], options: Options) -> Result<Conversion, String> {
        let options =
            files[1..].iter().fold(options, |options, name| options.clip_file(self.path(name)));
        sinew_convert::convert(self.path(files[0]), &options).map_err(|error| error.to_string())
    }

    pub fn cook(&self, recipe: impl AsRef<[u8]>) -> Result<Conversion, String> {
        std::fs::write(self.path("hero.toml"), recipe).unwrap();
        self.convert(&["hero.toml"], Options::default())
    }
}

/// The clips of `source` on `model`.
pub fn joined(model: &Asset, source: &Asset, options: Options) -> Result<Conversion, String> {
    Folder::with(&[("hero.glb", model), ("walk.glb", source)])
        .convert(&["hero.glb", "walk.glb"], options)
}
