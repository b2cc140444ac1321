//! Meshes, and poses to skin them in.

use fastrand::Rng;
use sinew::glam::{Quat, Vec3};
use sinew::mesh::{Binding, Geometry, Influences, Mesh, Topology};
use sinew::pose::ModelPose;
use sinew::skin::{PaletteBuffer, Skin};
use sinew::{Asset, Buffers, Play, Player, Skeleton, Skinning, Transform};

pub struct Rig {
    pub name: String,
    /// All with normals and tangents.
    pub meshes: Vec<Mesh>,
    /// In both formats.
    poses: Vec<PaletteBuffer>,
}

impl Rig {
    /// An asset at rest, and at two moments in each of up to eight clips.
    pub fn playing(name: &str, asset: &Asset) -> Self {
        let clips = asset.clips().iter().step_by(asset.clips().len().div_ceil(8).max(1));
        let moments = clips.flat_map(|clip| [0.3, 0.7].map(|share| Some((clip, share))));
        let mut poses = Vec::new();
        for moment in moments.chain([None]) {
            let mut player = Player::new(asset);
            if let Some((clip, share)) = moment {
                player.play(clip, Play::once()).unwrap();
                player.seek(clip.duration() * share).unwrap();
            }
            for method in crate::METHODS {
                let mut pose = PaletteBuffer::new(asset.skin(), method);
                pose.copy_from(player.evaluate(&mut Buffers::new(asset, method)).palette());
                poses.push(pose);
            }
        }
        Self { name: name.into(), meshes: asset.meshes().iter().map(complete).collect(), poses }
    }

    /// Random points on random bones, each of which has `scale` times up to 1.5, unless that is one.
    pub fn cloud(bones: u16, influences: usize, scale: Vec3) -> Self {
        let rng = &mut Rng::with_seed(1);
        let mut skeleton = Skeleton::builder();
        let joints: Vec<_> = (0..bones)
            .map(|bone| skeleton.add(format!("Bone {bone}"), None, Transform::IDENTITY))
            .collect();
        let skeleton = skeleton.build().unwrap();
        let (skin, mut model) = (Skin::at_rest(&skeleton), ModelPose::new(&skeleton));
        let mut poses = Vec::new();
        for _ in 0..4 {
            // Bones stay within a right angle of each other: a blend of opposites has no normal.
            let heading = Quat::from_scaled_axis(vector(rng) * 3.0);
            for &joint in &joints {
                let mut bone = Transform::from_translation(vector(rng));
                bone.rotation = heading * Quat::from_scaled_axis(vector(rng) * 0.45);
                if scale != Vec3::ONE {
                    bone.scale = scale * (1.25 + vector(rng) * 0.25);
                }
                model.set_joint(joint, bone.into());
            }
            for method in crate::METHODS {
                let mut pose = PaletteBuffer::new(&skin, method);
                skin.to_palette(&model, &mut pose).unwrap();
                poses.push(pose);
            }
        }
        let mut geometry = Geometry::default();
        geometry.topology = Topology::Points;
        geometry.positions = (0..POINTS).map(|_| vector(rng).into()).collect();
        let binding = match influences {
            4 => Binding::Four(weights(rng, bones)),
            _ => Binding::Eight(weights(rng, bones)),
        };
        let meshes = vec![complete(&Mesh::new("Cloud", geometry, binding).unwrap())];
        Self { name: format!("{influences} of {bones} bones, scale {scale}"), meshes, poses }
    }

    pub fn poses(&self, method: Skinning) -> impl Iterator<Item = &PaletteBuffer> {
        self.poses.iter().filter(move |pose| pose.skinning() == method)
    }

    pub fn has_eight_influences(&self) -> bool {
        self.meshes.iter().any(|mesh| matches!(mesh.binding(), Binding::Eight(_)))
    }
}

const POINTS: usize = 2000;

fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

fn weights<const N: usize>(rng: &mut Rng, bones: u16) -> Vec<Influences<N>> {
    let mut pairs = || [(); N].map(|()| (rng.u16(..bones), 0.1 + rng.f32()));
    (0..POINTS).map(|_| Influences::strongest(pairs()).unwrap()).collect()
}

/// The mesh, with random normals and tangents if it has none, so that those are always compared.
pub fn complete(mesh: &Mesh) -> Mesh {
    let (mut geometry, rng) = (mesh.geometry().clone(), &mut Rng::with_seed(2));
    let count = geometry.positions.len();
    geometry.normals.resize_with(count, || vector(rng).normalize().into());
    let side = |rng: &mut Rng| if rng.bool() { 1.0 } else { -1.0 };
    geometry.tangents.resize_with(count, || vector(rng).normalize().extend(side(rng)).into());
    Mesh::new(mesh.name(), geometry, mesh.binding().clone()).unwrap()
}
