//! Assets that have what the mannequin lacks.

use sinew::curve::Channel;
use sinew::glam::{Quat, Vec3, vec3};
use sinew::mesh::*;
use sinew::skin::Skin;
use sinew::{Asset, Clip, Skeleton, Transform};

/// A chain with eight influences on each vertex and five morphs. Its clip curls it through several
/// turns, so that neighbouring quaternions differ in sign, squashes and mirrors a joint, and drives a morph.
pub fn tentacle(joints: u16) -> Asset {
    let (mut skeleton, mut last) = (Skeleton::builder(), None);
    for index in 0..joints {
        last = Some(skeleton.add(
            format!("J{index}"),
            last,
            Transform::from_translation(Vec3::Y * 0.1),
        ));
    }
    let (skeleton, mut geometry) = (skeleton.build().unwrap(), Geometry::default());
    geometry.topology = Topology::Points;
    geometry.indices = (0..joints.into()).collect();
    geometry.positions = (0..joints).map(|at| [0.1, f32::from(at) * 0.1, 0.05]).collect();
    geometry.normals = vec![[0.6, 0.8, 0.0]; joints.into()];
    geometry.tangents = vec![[0.0, 0.0, 1.0, -1.0]; joints.into()];
    let pulls = |at: u16| {
        Influences::strongest((0..8).map(|far| (at.saturating_sub(far), 0.5_f32.powi(far.into()))))
    };
    let mut mesh =
        Mesh::new("Skin", geometry, Binding::Eight((0..joints).filter_map(pulls).collect()))
            .unwrap();
    let mut asset = Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton));
    for morph in 0..5 {
        let mut target =
            MorphTarget::new(morph, vec![2, morph as u32 + 3], vec![[0.2, 0.0, 0.1]; 2]);
        (target.normals, target.tangents) = (vec![[0.0, -0.5, 0.2]; 2], vec![[0.3, 0.0, 0.0]; 2]);
        mesh = mesh.with_target(target).unwrap();
        asset = asset.morph(Morph::new(format!("M{morph}"), morph as f32 * 0.1));
    }
    let curl = Channel::linear([
        (0.0, Quat::IDENTITY),
        (1.0, Quat::from_scaled_axis(vec3(0.5, 0.4, 0.0))),
    ])
    .unwrap();
    let squash = Channel::linear([(0.3, Vec3::ONE), (1.0, vec3(1.5, 0.7, 1.0))]).unwrap();
    let clip = skeleton
        .joints()
        .fold(Clip::builder("Curl", &skeleton), |clip, joint| clip.rotation(joint, curl.clone()));
    let clip = clip
        .scale(skeleton.joint_at(4).unwrap(), squash)
        .curve("M4", Channel::linear([(0.0, 0.0), (1.0, 1.0)]).unwrap());
    let flip = Clip::builder("Flip", &skeleton).scale(
        skeleton.joint_at(0).unwrap(),
        Channel::linear([(0.0, vec3(-1.0, 1.0, 2.0))]).unwrap(),
    );
    asset.mesh(mesh).clip(clip.build().unwrap()).clip(flip.build().unwrap()).build().unwrap()
}

/// A square that faces +Z and fills clip space, with the material `Paint`.
pub fn square(change: impl FnOnce(&mut Material)) -> Asset {
    let mut skeleton = Skeleton::builder();
    skeleton.add("Root", None, Transform::IDENTITY);
    let (skeleton, mut geometry, mut material) =
        (skeleton.build().unwrap(), Geometry::default(), Material::new("Paint"));
    geometry.indices = vec![0, 1, 2, 0, 2, 3];
    geometry.positions =
        vec![[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
    geometry.uvs[0] = vec![[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    change(&mut material);
    let mesh = Mesh::new("Square", geometry, Binding::Rigid(0)).unwrap().with_material(0);
    let asset =
        Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton)).mesh(mesh).material(material);
    asset.texture(Texture::new("flag", image(&[[255, 0, 0], [0, 0, 255]]))).build().unwrap()
}

/// A TGA file of one column, from the top.
pub fn image(pixels: &[[u8; 3]]) -> Vec<u8> {
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, pixels.len() as u8, 0, 24, 32];
    header
        .into_iter()
        .chain(pixels.iter().flat_map(|&[red, green, blue]| [blue, green, red]))
        .collect()
}
