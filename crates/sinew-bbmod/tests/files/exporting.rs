use std::path::Path;

use sinew::clip::Level;
use sinew::curve::Channel;
use sinew::glam::{Quat, Vec3, vec3};
use sinew::math::Mat3x4;
use sinew::mesh::*;
use sinew::skin::{Bone, Skin};
use sinew::{Asset, Clip, Skeleton, Transform};
use sinew_bbmod::document::{ClipFile, ModelFile, Spaces};
use sinew_bbmod::{Export, Import, Model, Settings, export};

use crate::posing::{assert_near, by_bbmod, by_sinew};

fn triangle(name: &str, binding: Binding) -> Mesh {
    let mut geometry = Geometry::default();
    geometry.indices = vec![0, 1, 2];
    geometry.positions = vec![[0.0, 0.0, 0.5], [1.0, 1.0, 0.5], [0.0, 2.0, 0.5]];
    geometry.normals = vec![[0.0, 0.0, 1.0]; 3];
    geometry.uvs[0] = vec![[0.25, 0.125]; 3];
    Mesh::new(name, geometry, binding).unwrap()
}

/// `Rig` > `Arm` > `Hand` > `Socket`, with a sleeve on the arm and the hand, a ring on the hand and a
/// sword on the socket. In `Wave` the hand turns, and has a marker at 0.5 s. `Rig` has this scale.
fn arm(scale: Vec3) -> Asset {
    let mut skeleton = Skeleton::builder();
    let top = Transform { translation: Vec3::Z, rotation: Quat::from_rotation_y(0.4), scale };
    let rig = skeleton.add("Rig", None, top);
    let arm = skeleton.add("Arm", Some(rig), Transform::IDENTITY);
    let hand = skeleton.add("Hand", Some(arm), Transform::from_translation(Vec3::Y));
    let socket = skeleton.add("Socket", Some(hand), Transform::from_translation(Vec3::X));
    let skeleton = skeleton.build().unwrap();
    let below = Transform::from_translation(-Vec3::Y).to_matrix();
    let bones = [(arm, Mat3x4::IDENTITY), (hand, below), (socket, Mat3x4::IDENTITY)];
    let weights = [0.0, 0.5, 1.0].map(|w| Influences::strongest([(0, 1.0 - w), (1, w)]).unwrap());
    let turn = Channel::linear([(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_y(1.5))]).unwrap();
    let wave = Clip::builder("Wave", &skeleton).rotation(hand, turn).marker("top", 0.5);
    Asset::builder(&skeleton)
        .skin(Skin::new(&skeleton, bones.map(|(joint, offset)| Bone { joint, offset })).unwrap())
        .mesh(triangle("Sleeve", Binding::Four(weights.into())).with_joint(rig))
        .mesh(triangle("Ring", Binding::Rigid(1)).with_joint(hand))
        .mesh(triangle("Sword", Binding::Rigid(2)).with_joint(socket))
        .clip(wave.build().unwrap())
        .build()
        .unwrap()
}

fn written(asset: &Asset, change: impl FnOnce(&mut Settings)) -> (ModelFile, ClipFile, Export) {
    let mut settings = Settings::default();
    change(&mut settings);
    let export = export(asset, "out/arm.bbmod", &settings).unwrap();
    let clip = export.files.get(1).and_then(|file| ClipFile::from_bytes(&file.bytes).ok());
    (ModelFile::from_bytes(&export.files[0].bytes).unwrap(), clip.unwrap_or_default(), export)
}

fn text<'a>(export: &'a Export, name: &str) -> &'a str {
    let file = export.files.iter().find(|file| file.path.ends_with(name)).unwrap();
    str::from_utf8(&file.bytes).unwrap()
}

fn left_handed(corners: Vec<Vec3>) -> Vec<Vec3> {
    corners.chunks(3).flat_map(|face| face.iter().rev().map(|c| vec3(c.x, c.y, -c.z))).collect()
}

#[test]
fn bbmod_draws_what_sinew_does_at_every_level_with_any_constant_scale() {
    for scale in [Vec3::ONE, Vec3::splat(2.5), vec3(2.0, 0.5, 2.0)] {
        for level in [Level::ParentSpace, Level::ModelSpace, Level::ShaderReady] {
            let asset = arm(scale);
            let (model, clip, export) = written(&asset, |own| own.level = Some(level));
            assert_eq!((clip.spaces, clip.frame_count, clip.rate), (Spaces::of(level), 60, 60.0));
            let wanted = left_handed(by_sinew(&asset, Some((&asset.clips()[0], 0.75))));
            assert_near(&by_bbmod(&model, clip.frames().nth(45)), &wanted);
            assert_eq!(export.warnings, [""; 0]);
        }
    }
}

#[test]
fn a_mirror_is_baked_in_with_the_faces_still_outwards() {
    let asset = arm(vec3(-1.0, 1.0, 1.0));
    let (model, clip, _) = written(&asset, |_| ());
    let mut wanted = left_handed(by_sinew(&asset, Some((&asset.clips()[0], 0.75))));
    wanted.chunks_mut(3).for_each(<[_]>::reverse);
    assert_near(&by_bbmod(&model, clip.frames().nth(45)), &wanted);
    for mesh in &model.meshes {
        let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(mesh.vertices[corner].position));
        assert!((b - a).cross(c - a).normalize().dot(mesh.vertices[0].normal.into()) > 0.999);
    }
}

#[test]
fn without_a_clip_bbmod_draws_the_bind_pose() {
    let asset = arm(Vec3::ONE);
    let drawn = by_bbmod(&written(&asset, |_| ()).0, None);
    let bound = asset.meshes()[0].geometry().positions.iter().map(|&position| position.into());
    assert_near(&drawn[..3], &left_handed(bound.collect()));
    assert_near(&drawn[3..], &left_handed(by_sinew(&asset, None))[3..]);
}

#[test]
fn the_log_lists_the_bones_first_and_no_rigid_mesh_on_one() {
    let wanted = "Nodes:\n======\n2: RootNode\n    3: Rig\n        0: Arm [bone]\n            \
        1: Hand [bone]\n                4: Socket:\n                    * Mesh 0 [V,N,UV,T,]\n\n                \
        5: Hand_mesh:\n                    * Mesh 0 [V,N,UV,T,]\n\n        6: Rig_mesh:\n            \
        * Mesh 0 [V,N,UV,T,B,]\n\n\nMaterials:\n==========\n0: DefaultMaterial\n\n";
    assert_eq!(text(&written(&arm(Vec3::ONE), |_| ()).2, "arm_log.txt"), wanted);
}

#[test]
fn dropped_nodes_leave_their_meshes_where_they_were() {
    let asset = arm(Vec3::splat(2.0));
    let (model, clip, _) =
        written(&asset, |own| (own.joints, own.join_meshes) = (Some(vec![]), true));
    assert_eq!((model.nodes.len(), model.meshes.len()), (4, 2));
    let wanted = left_handed(by_sinew(&asset, Some((&asset.clips()[0], 0.75))));
    assert_near(&by_bbmod(&model, clip.frames().nth(45)), &wanted);
}

#[test]
fn z_up_swaps_y_and_z_in_every_frame() {
    let asset = arm(Vec3::ONE);
    let (model, clip, _) = written(&asset, |own| own.z_up = true);
    let wanted = left_handed(by_sinew(&asset, Some((&asset.clips()[0], 0.75))));
    let wanted: Vec<_> = wanted.iter().map(|own| vec3(own.x, -own.z, own.y)).collect();
    assert_near(&by_bbmod(&model, clip.frames().nth(45)), &wanted);
}

#[test]
fn what_is_written_loads_as_it_was_with_its_markers() {
    for z_up in [false, true] {
        let asset = arm(Vec3::ONE);
        let (model, clip, _) = written(&asset, |own| own.z_up = z_up);
        let model = Model::new(&model, Import::default()).unwrap();
        let clip = model.clip("Wave", &clip).unwrap();
        assert_eq!(clip.markers(), asset.clips()[0].markers());
        let mut found = by_sinew(model.asset(), Some((&clip, 0.4)));
        found.reverse();
        found.chunks_mut(3).for_each(<[_]>::reverse);
        assert_near(&found, &by_sinew(&asset, Some((&asset.clips()[0], 0.4))));
        assert_eq!(model.asset().meshes()[0].geometry().uvs[0][0], [0.25, 0.125]);
    }
}

#[test]
fn animated_scale_is_a_warning_with_the_joint_and_the_size() {
    let asset = arm(Vec3::ONE);
    let grow = Channel::linear([(0.0, Vec3::splat(2.0)), (1.0, Vec3::ONE)]).unwrap();
    let socket = asset.skeleton().joint("Socket").unwrap();
    let clip = Clip::builder("Grow", asset.skeleton()).scale(socket, grow).build().unwrap();
    let (.., export) = written(&asset.to_builder().set_clips([clip]).build().unwrap(), |_| ());
    // The sword's tip, at (0, 2, 0.5), goes twice as far out.
    let wanted = "animated scale of joint \"Socket\", so vertices are off by up to 2.06";
    assert!(
        matches!(&export.warnings[..], [only] if only.contains(wanted)),
        "{:?}",
        export.warnings
    );
}

/// A chain of joints along Y, each a bone.
fn chain(count: usize) -> Skeleton {
    let (mut skeleton, mut last) = (Skeleton::builder(), None);
    for index in 0..count {
        last = Some(skeleton.add(format!("J{index}"), last, Transform::from_translation(Vec3::Y)));
    }
    skeleton.build().unwrap()
}

#[test]
fn a_fifth_influence_and_a_morph_are_warnings_with_the_joint_and_the_size() {
    let skeleton = chain(5);
    let weights =
        Influences::strongest([0.3, 0.2, 0.2, 0.2, 0.1].into_iter().zip(0..).map(|(w, b)| (b, w)));
    let target = MorphTarget::new(0, vec![1], vec![[0.0, 0.25, 0.0]]);
    let mesh =
        triangle("Face", Binding::Eight(vec![weights.unwrap(); 3])).with_target(target).unwrap();
    let away = Channel::linear([(0.0, vec3(3.0, 1.0, 0.0))]).unwrap();
    let clip = Clip::builder("Away", &skeleton).translation(skeleton.joint("J4").unwrap(), away);
    let asset = Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton)).mesh(mesh);
    let asset = asset.morph(Morph::new("Smile", 0.0)).clip(clip.build().unwrap()).build().unwrap();
    let (model, _, export) = written(&asset, |_| ());
    assert!(export.warnings[0].contains("joint \"J4\" and is off by up to 0.3000"), "{export:?}");
    assert!(
        export.warnings[1]
            .contains("\"Smile\" would move vertices of joint \"J0\" by up to 0.2500")
    );
    assert!((model.meshes[0].vertices[0].weights.iter().sum::<f32>() - 1.0).abs() < 1e-6);
}

#[test]
fn more_than_128_bones_or_nodes_are_a_warning_each() {
    let warnings = |joints: usize, bones: u16| {
        let skeleton = chain(joints);
        let root = skeleton.joint_at(0).unwrap();
        let mesh = |bone| {
            triangle("", Binding::Four(vec![Influences::strongest([(bone, 1.0)]).unwrap(); 3]))
        };
        let asset = Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton));
        let asset = (0..bones).fold(asset, |asset, bone| asset.mesh(mesh(bone).with_joint(root)));
        written(&asset.build().unwrap(), |_| ()).2.warnings.join("\n")
    };
    assert_eq!(warnings(126, 126), "");
    assert!(warnings(127, 3).starts_with("the model has 129 nodes"));
    assert!(warnings(129, 129).starts_with("the model has 129 bones"));
}

#[test]
fn names_stay_in_the_folder_and_apart() {
    let asset = arm(Vec3::ONE);
    let names =
        ["Armature|Run", "run", "../../x", "a\\b:c", "mixamo.com", "CON", "..", &"é".repeat(300)];
    let clips = names.map(|name| asset.clips()[0].with_name(name));
    let asset = asset
        .to_builder()
        .set_clips(clips)
        .material(Material::new("/etc/\"x\"\0"))
        .build()
        .unwrap();
    let (.., export) = written(&asset, |own| own.prefix = false);
    assert!(export.files.iter().all(|file| file.path.parent() == Some(Path::new("out"))));
    let found = export.files.iter().map(|file| file.path.file_name().unwrap().to_str().unwrap());
    let long = format!("{}.bbanim", "é".repeat(115));
    let wanted = [
        "arm.bbmod",
        "Run.bbanim",
        "run_2.bbanim",
        "_.._.._x.bbanim",
        "a_b_c.bbanim",
        "anim4.bbanim",
        "_CON.bbanim",
        "_...bbanim",
        &long,
        "_etc__x__.bbmat",
        "DefaultMaterial.bbmat",
        "log.txt",
    ];
    assert_eq!(Vec::from_iter(found), wanted);
}

#[test]
fn no_name_is_a_device_or_another_files_on_windows() {
    let names = [
        ("nul.old", "_nul.old"),
        ("Aux ", "_Aux "),
        ("COM0", "_COM0"),
        ("lpt²", "_lpt²"),
        ("CONIN$", "_CONIN$"),
        ("COM10", "COM10"),
        ("Console", "Console"),
        ("End. ", "End. "),
        ("ΦΩΣ", "ΦΩΣ"),
        ("φωσ", "φωσ_2"),
    ];
    let asset = arm(Vec3::ONE);
    let clips = names.map(|(name, _)| asset.clips()[0].with_name(name));
    let builder = asset.to_builder().set_clips(clips);
    let asset =
        names.iter().fold(builder, |builder, (name, _)| builder.material(Material::new(*name)));
    let (model, _, export) = written(&asset.build().unwrap(), |own| own.prefix = false);
    for ((_, stem), slot) in names.into_iter().zip(&model.materials) {
        assert_eq!(*slot, stem.into());
        for file in ["bbanim", "bbmat"].map(|extension| format!("{stem}.{extension}")) {
            assert!(export.files.iter().any(|own| own.path.ends_with(&file)), "{file}");
        }
    }
}

#[test]
fn a_mesh_that_is_hidden_at_rest_is_a_warning() {
    let (.., export) =
        written(&arm(Vec3::ZERO).to_builder().set_clips([]).build().unwrap(), |_| ());
    assert!(export.warnings[0].contains("by a scale of 0"), "{:?}", export.warnings);
}

#[test]
fn nodes_beyond_128_matter_to_level_0_alone() {
    let skeleton = chain(130);
    let clip = Clip::builder("Still", &skeleton).build().unwrap();
    let asset = Asset::builder(&skeleton).clip(clip).build().unwrap();
    let count = |level| written(&asset, |own| own.level = Some(level)).2.warnings.len();
    assert_eq!([Level::ParentSpace, Level::ModelSpace].map(count), [1, 0]);
}

#[test]
fn a_loop_that_starts_late_is_a_warning() {
    let asset = arm(Vec3::ONE);
    let late = asset.clips()[0].with_loop_start(sinew::Time::from_seconds(0.04).unwrap()).unwrap();
    let (.., export) = written(&asset.to_builder().set_clips([late]).build().unwrap(), |_| ());
    assert!(
        export.warnings[0].contains("late first key, such as \"Wave\""),
        "{:?}",
        export.warnings
    );
}
