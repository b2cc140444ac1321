//! Constraints, expressions, the gaze, facing and parts. The right values are the VRM specification's.

use sinew::curve::{Channel, Key};
use sinew::glam::{Quat, Vec3, vec3};
use sinew::mesh::{Binding, Geometry, Mesh, Morph, MorphTarget};
use sinew::rig::*;
use sinew::skin::{Bone, Skin, Vertices};
use sinew::{Asset, Buffers, Clip, Play, Player, Skeleton, Skinning, Transform};

use crate::avatar::avatar;
use crate::fixtures::*;
use crate::random::Random;

/// The second of two roots, which rests turned by `rest`, while the first is turned and at `place`.
fn constrained(kind: ConstraintKind, rest: Quat, turn: Quat, place: Vec3) -> Quat {
    let mut builder = Skeleton::builder();
    let source = builder.add("Source", None, Transform::from_translation(place));
    let joint = builder.add("Follower", None, Transform::from_rotation(rest));
    let mut rig = Rig::default();
    rig.constraints.push(Constraint { joint, source, kind, weight: 0.5 });
    let mut player =
        Player::new(&Asset::builder(&builder.build().unwrap()).rig(rig).build().unwrap());
    player.override_rotation(source, turn).unwrap();
    pose_of(&player)[1].rotation
}

#[test]
fn constraints_take_their_share_of_a_roll_an_aim_and_a_rotation() {
    let cases = [
        (
            constrained(
                ConstraintKind::Roll(Vec3::X),
                Quat::IDENTITY,
                ry(50.0) * rx(80.0),
                Vec3::ZERO,
            ),
            rx(40.0),
        ),
        (
            constrained(ConstraintKind::Roll(Vec3::X), rz(90.0), ry(80.0), Vec3::ZERO),
            rz(90.0) * rx(40.0),
        ),
        (constrained(ConstraintKind::Aim(Vec3::X), rz(10.0), rx(70.0), Vec3::Y), rz(50.0)),
        (
            constrained(ConstraintKind::Rotation, rz(90.0), ry(80.0), Vec3::ZERO),
            rz(90.0) * ry(40.0),
        ),
    ];
    for (found, wanted) in cases {
        assert!(found.abs_diff_eq(wanted, 1e-5), "{found} is not {wanted}");
    }
}

/// Each expression has a morph of its own, in this order.
const EXPRESSIONS: [&str; 8] =
    ["happy", "angry", "blink", "aa", "lookLeft", "lookRight", "lookDown", "lookUp"];

/// Its head is 1 m along X, with an eye on it. `Glance` smiles and looks 0.5 to the left.
fn face(has_eye: bool, forward: Vec3) -> Player {
    let mut builder = Skeleton::builder();
    let head = builder.add(
        "Head",
        None,
        Transform { rotation: rx(30.0), ..Transform::from_translation(Vec3::X) },
    );
    let eye = builder.add("Eye.L", Some(head), Transform::from_rotation(rx(-30.0)));
    builder.add("Eye.R", Some(head), Transform::from_translation(Vec3::NEG_X));
    let skeleton = builder.build().unwrap();
    let mut rig = Rig::default();
    rig.forward = forward;
    rig.expressions = EXPRESSIONS
        .iter()
        .enumerate()
        .map(|(morph, &name)| Expression::new(name, vec![(morph, 1.0)]))
        .collect();
    rig.expressions[0].suppresses = [Suppression::Blend, Suppression::Blend, Suppression::None];
    rig.expressions[1].suppresses = [Suppression::Block, Suppression::None, Suppression::Block];
    rig.expressions[2].is_binary = true;
    let range = |output| GazeRange { input: 1.0, output };
    let eyes = [has_eye.then_some(eye), None];
    rig.gaze = Some(Gaze {
        head,
        origin: Vec3::ZERO,
        eyes,
        inward: range(0.2),
        outward: range(0.4),
        down: range(0.6),
        up: range(0.8),
    });
    let held = |value| Channel::linear([(1.0, value)]).unwrap();
    let clip = Clip::builder("Glance", &skeleton)
        .curve(expression_curve("happy"), held(0.25))
        .curve(GAZE_CURVES[0], held(0.5));
    let asset = EXPRESSIONS
        .iter()
        .fold(Asset::builder(&skeleton), |asset, &name| asset.morph(Morph::new(name, 0.0)));
    Player::new(&asset.rig(rig).clip(clip.build().unwrap()).build().unwrap())
}

fn weights(player: &Player) -> Vec<f32> {
    let mut buffers = Buffers::new(player.asset(), Skinning::Linear);
    player
        .evaluate(&mut buffers)
        .morph_weights()
        .iter()
        .map(|weight| (weight * 1e3).round() / 1e3)
        .collect()
}

#[test]
fn expressions_blend_and_block_others_and_a_binary_one_is_all_or_nothing() {
    let cases = [
        ([0.0, 0.0, 0.6, 0.8], [0.0, 0.0, 1.0, 0.8]),
        ([0.0, 0.0, 0.5, 0.8], [0.0, 0.0, 0.0, 0.8]),
        ([0.25, 0.0, 0.6, 0.8], [0.25, 0.0, 0.0, 0.6]),
        ([0.0, 0.1, 0.6, 0.8], [0.0, 0.1, 1.0, 0.0]),
    ];
    let mut player = face(false, Vec3::Z);
    for (set, wanted) in cases {
        EXPRESSIONS
            .iter()
            .zip(set)
            .for_each(|(name, weight)| player.set_expression(name, weight).unwrap());
        assert_eq!(weights(&player)[..4], wanted);
    }
    assert_refused(player.set_expression("hapy", 1.0), "did you mean \"happy\"");
    assert_refused(player.set_expression("happy", 2.0), "from 0 to 1");
}

#[test]
fn a_clip_drives_the_face_until_the_game_does() {
    let mut player = face(false, Vec3::Z);
    player.play("Glance", Play::looping()).unwrap();
    assert_eq!(weights(&player), [0.25, 0.0, 0.0, 0.0, 0.2, 0.0, 0.0, 0.0]);
    player
        .set_expression("happy", 1.0)
        .and_then(|()| player.set_gaze(vec3(1.0, 0.5_f32.tan(), 1.0)))
        .unwrap();
    assert_eq!(weights(&player), [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.4]);
    player.set_expression("happy", None).and_then(|()| player.set_gaze(None)).unwrap();
    player.play("Glance", Play::looping().mirrored().cut()).unwrap();
    assert_eq!(weights(&player), [0.25, 0.0, 0.0, 0.0, 0.0, 0.2, 0.0, 0.0]);
}

#[test]
fn an_eye_turns_by_its_ranges_whichever_way_the_model_faces() {
    for forward in [Vec3::Z, Vec3::NEG_Z] {
        let mut player = face(true, forward);
        let eye = player.asset().skeleton().joint("Eye.L").unwrap();
        let left = Vec3::Y.cross(forward);
        let mut buffers = Buffers::new(player.asset(), Skinning::Linear);
        for (towards, angle, turn) in
            [(left, 0.5_f32, 0.2_f32), (left, 1.4, 0.4), (-left, 0.5, 0.1), (Vec3::NEG_Y, 0.5, 0.3)]
        {
            player.set_gaze(Vec3::X + forward + towards * angle.tan()).unwrap();
            let found = player.evaluate(&mut buffers).joint(eye).transform_vector(forward);
            assert_near(found, forward * turn.cos() + towards * turn.sin(), 1e-5);
        }
    }
}

#[test]
fn any_model_is_steered_alike() {
    for forward in [Vec3::Z, Vec3::NEG_Z, Vec3::X] {
        let rig = face(true, forward).asset().rig().clone();
        for way in [Vec3::NEG_Z, Vec3::X, vec3(-0.6, 0.0, -0.8)] {
            assert_near(rig.rotation_to_face(way * 3.0 + Vec3::Y) * forward, way, 1e-6);
        }
    }
}

/// A point at (2, 1, 0) on the last of these joints, which are 1 m apart along X and have these `axes`.
fn part(names: &[&str], axes: Quat) -> Asset {
    let mut builder = Skeleton::builder();
    let mut parent = None;
    for &name in names {
        let rest = parent.map_or(Transform::from_rotation(axes), |_| {
            Transform::from_translation(axes.inverse() * Vec3::X)
        });
        parent = Some(builder.add(name, parent, rest));
    }
    let skeleton = builder.build().unwrap();
    let joint = parent.unwrap();
    let skin = Skin::new(
        &skeleton,
        [Bone { joint, offset: skeleton.rest_in_model(joint).inverse().unwrap() }],
    );
    let mut geometry = Geometry::default();
    geometry.positions = vec![[2.0, 1.0, 0.0]];
    let mesh = Mesh::new("Plume", geometry, Binding::Rigid(0)).unwrap();
    let mesh = mesh.with_target(MorphTarget::new(0, vec![0], vec![[0.0, 0.0, 4.0]])).unwrap();
    Asset::builder(&skeleton)
        .skin(skin.unwrap())
        .morph(Morph::new("Puff", 0.5))
        .mesh(mesh)
        .build()
        .unwrap()
}

#[test]
fn parts_of_any_axes_and_joints_of_their_own_skin_to_one_pose() {
    let (skeleton, [_, elbow]) = chain();
    let bare = Asset::builder(&skeleton)
        .clip(turned("Bend", &skeleton, &[(elbow, rz(90.0))]))
        .build()
        .unwrap();
    let parts = [
        part(&["J0", "J1"], Quat::IDENTITY),
        part(&["rig:J0", "rig:J1", "Feather"], ry(90.0) * rx(30.0)),
    ];
    assert_refused(bare.fit(&parts[0]), "make room for it");
    let hero = bare.with_room_for(&parts).unwrap();
    let mut player = Player::new(&hero);
    player.play("Bend", Play::looping()).unwrap();
    let mut buffers = Buffers::new(&hero, Skinning::DualQuat);
    let frame = player.evaluate(&mut buffers);
    let mut vertices = Vertices::default();
    for part in &parts {
        let fitted = hero.fit(part).unwrap();
        let (_, mesh) = frame.visible_meshes(&fitted).unwrap().next().unwrap();
        frame.skin(mesh, &mut vertices).unwrap();
        assert_near(vertices.positions()[0], [0.0, 1.0, 2.0], 1e-3);
    }
    assert_refused(hero.fit(&part(&["Hat"], Quat::IDENTITY)), "goes on a socket");
}

#[test]
fn a_library_needs_a_humanoid_and_its_clips_need_retargeting() {
    let wave = Clip::builder("Wave", standard_skeleton()).build().unwrap();
    let library = Asset::builder(standard_skeleton()).clip(wave.clone()).build().unwrap();
    let mut player = face(true, Vec3::Z);
    assert_refused(player.asset().with_pack(&library), "not known as a humanoid");
    assert_refused(player.play(&wave, Play::once()), "add the library with `with_pack`");
}

#[test]
fn a_library_clip_with_still_fingers_gives_the_bits_of_one_in_which_they_move_later() {
    let mut random = Random(3);
    let bare = avatar(&mut random).to_builder().set_clips([]).build().unwrap();
    let standard = standard_skeleton();
    let joint = |name| standard.joint(name).unwrap();
    let clip = |name: &str, curl: Quat, later: Quat| {
        let swing = Channel::linear([(0.0, rx(10.0)), (2.0, ry(70.0))]).unwrap();
        let finger = Channel::new([Key::new(0.0, curl).step(), Key::new(1.5, later)]).unwrap();
        let clip = Clip::builder(name, standard).rotation(joint("left-upper-arm"), swing);
        clip.rotation(joint("left-index-2"), finger).build().unwrap()
    };
    // More poses of the hand than an asset keeps.
    for degrees in 1..12 {
        let curl = rz(degrees as f32 * 7.0);
        let clips = [clip("Still", curl, curl), clip("Later", curl, rx(5.0))];
        let hero =
            bare.with_pack(&Asset::builder(standard).set_clips(clips).build().unwrap()).unwrap();
        let [still, later] = ["Still", "Later"].map(|name| {
            let mut player = Player::new(&hero);
            player.play(name, Play::once()).and_then(|_| player.update(0.4)).unwrap();
            pose_of(&player)
        });
        assert_eq!(still, later);
    }
}
