//! What a model's flesh changes in a retargeting; and a recipe's parts and springs.

use sinew::glam::Vec3;
use sinew::rig::{Shape, Side};
use sinew::skin::Vertices;
use sinew::{Asset, Buffers, Play, Player, Skinning};
use sinew_convert::Options;

use crate::figures::{Folder, joined, place, pose};
use crate::people::{Action, Person, leap, plain};

fn stout() -> Person {
    Person { girth: 2.5, shoulders: 2.0, arms: 0.9, ..plain() }
}

fn retargeted(model: &Person, source: &Person, action: Action<'_>) -> Asset {
    let options = Options::default().retarget(true).strict(true);
    joined(&model.model(), &source.acting(action), options).unwrap().asset().clone()
}

/// Those of its last mesh, at the end of `Act`.
fn vertices(asset: &Asset) -> Vec<Vec3> {
    let mut player = Player::new(asset);
    player.play("Act", Play::once().start_at(1.0)).unwrap();
    let mut vertices = Vertices::default();
    let mut buffers = Buffers::new(asset, Skinning::Linear);
    player.evaluate(&mut buffers).skin(asset.meshes().last().unwrap(), &mut vertices).unwrap();
    vertices.positions().iter().map(|&point| point.into()).collect()
}

fn lowest(asset: &Asset) -> f32 {
    vertices(asset).iter().map(|point| point.y).fold(f32::MAX, f32::min)
}

#[test]
fn a_body_that_lies_on_the_floor_does_so_whatever_its_girth() {
    for (model, source) in [(stout(), plain()), (plain(), stout())] {
        let lie = |part: &str, _| match part {
            "floor" => [0.0, 0.12 * source.girth - 1.0, 0.0],
            "hips" => [0.0, -90.0, 0.0],
            _ => [0.0; 3],
        };
        let lowest = lowest(&retargeted(&model, &source, &lie));
        assert!(lowest.abs() < 0.015, "{lowest}");
    }
}

#[test]
fn a_foot_with_no_toe_joint_rolls_over_its_tip() {
    // The ball stays where it is as the heel rises.
    let tiptoe = |part: &str, _| match part {
        "floor" => [0.0, 0.0655, 0.06],
        "foot" => [0.0, 40.0, 0.0],
        "toe" => [0.0, -40.0, 0.0],
        _ => [0.0; 3],
    };
    let recipe = "model = 'hero.glb'\nroles = { left-toes = '', right-toes = '' }\n\
        sources = [{ file = 'act.glb', retarget = true, map = { LeftToeBase = '', RightToeBase = '' } }]";
    let model = Folder::with(&[
        ("hero.glb", &Person { size: 0.9, ..plain() }.model()),
        ("act.glb", &plain().acting(&tiptoe)),
    ])
    .cook(recipe)
    .unwrap()
    .asset()
    .clone();
    assert!(lowest(&model).abs() < 0.01, "{}", lowest(&model));
}

#[test]
fn hanging_arms_stay_beside_the_body_whatever_its_girth() {
    let spread = |model: &Person, source: &Person, degrees: f32| {
        let hang =
            |part: &str, _| if part == "arm" { [0.0, 0.0, degrees - 90.0] } else { [0.0; 3] };
        let clip = retargeted(model, source, &hang).clip("Act").unwrap();
        let arm = place(&clip, 1.0, "LeftForeArm") - place(&clip, 1.0, "LeftArm");
        arm.x.atan2(-arm.y).to_degrees()
    };
    let slim = plain();
    let bulging = Person { girth: 2.8, arms: 0.95, ..plain() };
    assert!(spread(&bulging, &slim, 2.0) > 25.0);
    assert!(spread(&slim, &bulging, 35.0) < 10.0);
    assert!((spread(&bulging, &slim, 135.0) - 135.0).abs() < 1.0, "a raised arm is clear anyway");
}

#[test]
fn hands_that_meet_do_so_on_broad_shoulders_and_short_arms() {
    let clap = |part: &str, _| match part {
        "arm" => [-80.0, 0.0, 0.0],
        "forearm" => [-48.0, 0.0, 0.0],
        _ => [0.0; 3],
    };
    let gap = |asset: &Asset| {
        let posed = pose(&asset.clip("Act").unwrap(), 1.0);
        let [left, right] = Side::BOTH
            .map(|side| asset.grip(side).unwrap())
            .map(|grip| posed.joint(grip.joint()) * grip.offset());
        left.translation().distance(right.translation())
    };
    let acted = gap(&retargeted(&plain(), &plain(), &clap));
    assert!(acted < 0.1, "{acted}");
    assert!((gap(&retargeted(&stout(), &plain(), &clap)) - acted * 0.9).abs() < 0.01);
}

const TAILED: &str =
    "- Hips:hips Spine:back Spine2:chest Neck:neck Head:head Braid:head:1 Braid2:head:2";

#[test]
fn a_recipe_merges_a_part_with_its_own_joints_and_swings_those() {
    let mut hair = Person::new(TAILED, ["", ""]);
    for (index, joint) in hair.joints.iter_mut().enumerate() {
        joint.has_flesh = index >= 4;
        joint.axes = sinew::glam::Quat::from_rotation_z(1.0);
    }
    let folder = Folder::with(&[("hero.glb", &plain().acting(&leap)), ("hair.glb", &hair.model())]);
    let recipe = "model = 'hero.glb'\nparts = ['hair.glb']\nsprings.Braid = { gravity = 0.5, drag = 0.2 }\n\
        colliders.Back = { joint = 'Spine', to = 'Neck', radius = 0.1 }";
    let hero = folder.cook(recipe).unwrap().asset().clone();
    let crown = hair.part("head", 0, &leap).transform_point(Vec3::Y * 0.44);
    assert!(place(&hero.clip("Act").unwrap(), 1.0, "Braid2").distance(crown) < 1e-3);
    assert!(vertices(&hero).iter().any(|point| (point.distance(crown) - 0.12).abs() < 1e-3));
    let rig = hero.rig();
    let swinging = rig.springs.iter().map(|spring| {
        (hero.skeleton().name(spring.joint), spring.drag, spring.gravity.y, spring.colliders.len())
    });
    assert_eq!(Vec::from_iter(swinging), [("Braid", 0.2, -0.5, 1), ("Braid2", 0.2, -0.5, 1)]);
    let Shape::Capsule { ends, .. } = rig.colliders[0].shape else { panic!("{:?}", rig.colliders) };
    assert!(ends[1].distance(Vec3::Y * 0.42) < 1e-5);
    for (line, words) in [
        ("springs.Braids = true", "did you mean \"Braid\""),
        ("springs.Braid.drag = 3", "line 3, column 22"),
        ("springs.Braid.colliders = ['Back']", "there are no colliders"),
        ("colliders.Back.joint = 'Spine'", "radius"),
        ("colliders.Back = { joint = 'Spine', normal = [0, 0, 0] }", "must have a length"),
        (
            "colliders.Back = { joint = 'Spine', normal = [0, 0, 1], radius = 1 }",
            "a plane has only",
        ),
    ] {
        let error =
            folder.cook(format!("model = 'hero.glb'\nparts = ['hair.glb']\n{line}")).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_librarys_root_motion_fits_the_models_size_and_facing_and_survives_saving() {
    let model = Person {
        size: 0.5,
        facing: sinew::glam::Quat::from_rotation_y(std::f32::consts::PI),
        ..plain()
    };
    let walk = |part: &str, _| if part == "floor" { [0.0, 0.0, 2.0] } else { [0.0; 3] };
    let folder = Folder::with(&[("hero.glb", &model.model()), ("act.glb", &plain().acting(&walk))]);
    let library =
        folder.convert(&["act.glb"], Options::default().library(true).root_motion()).unwrap();
    let hero = folder
        .convert(&["hero.glb"], Options::default())
        .unwrap()
        .asset()
        .with_pack(library.asset())
        .unwrap();
    for hero in [Asset::from_bytes(&hero.to_bytes().unwrap()).unwrap(), hero] {
        let clip = hero.clip("Act").unwrap();
        assert!(clip.root_motion_at(clip.end()).translation.distance(Vec3::NEG_Z) < 1e-3);
        assert!(place(&clip, 1.0, "Hips").distance(Vec3::Y * 0.5) < 1e-3);
    }
}

#[test]
fn a_finished_avatar_keeps_its_facing_its_springs_settings_and_its_colliders_places() {
    let mut hair = Person::new(TAILED, ["", ""]);
    hair.joints.iter_mut().for_each(|joint| joint.axes = sinew::glam::Quat::from_rotation_z(1.0));
    let folder = Folder::with(&[("hero.glb", &plain().model()), ("hair.glb", &hair.model())]);
    let store = |name: &str, recipe: &str| {
        let asset = folder.cook(recipe).unwrap().asset().clone();
        asset.save(folder.path(name)).unwrap();
    };
    store(
        "hair.sinew",
        "model = 'hair.glb'\nsprings.Braid = { drag = 0.2, radius = 0.01 }\n\
        colliders.Cap = { joint = 'Head', offset = [0, 0.1, 0], radius = 0.1 }",
    );
    store("hero.sinew", "model = 'hero.glb'\nparts = ['hair.sinew']\nforward = 'x'");
    let recipe = "model = 'hero.sinew'\nsprings.Braid2.stiffness = 3\ncolliders.Back = { joint = 'Spine', radius = 0.1 }";
    let hero = folder.cook(recipe).unwrap().asset().clone();
    let rig = hero.rig();
    assert_eq!(rig.forward, Vec3::X);
    let settings =
        rig.springs.iter().map(|it| (it.stiffness, it.drag, it.radius, it.colliders.clone()));
    assert_eq!(
        Vec::from_iter(settings),
        [(1.0, 0.2, 0.01, vec![0, 1]), (3.0, 0.2, 0.01, vec![0, 1])]
    );
    let Shape::Sphere { center, .. } = rig.colliders[0].shape else {
        panic!("{:?}", rig.colliders)
    };
    let offset = hero.skeleton().rest_in_model(rig.colliders[0].joint).transform_vector(center);
    assert!(offset.distance(Vec3::Y * 0.1) < 1e-5, "{offset}");
}

#[test]
fn impossible_roles_and_libraries_are_told() {
    let folder =
        Folder::with(&[("hero.glb", &plain().acting(&leap)), ("still.glb", &plain().model())]);
    for (roles, words) in
        [("hips = 'Head'", "as high as the shoulders"), ("hips = ''", "they are not used")]
    {
        let conversion = folder.cook(format!("model = 'hero.glb'\nroles.{roles}")).unwrap();
        assert!(
            conversion.warnings().iter().any(|it| it.to_string().contains(words)),
            "{:?}",
            conversion.warnings()
        );
    }
    std::fs::write(folder.path("lean.toml"), "model = 'hero.glb'\nclips.Act.additive = true")
        .unwrap();
    for (file, words) in [("lean.toml", "cannot be additive"), ("still.glb", "no clip")] {
        let error =
            folder.convert(&[file], Options::default().library(true)).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
