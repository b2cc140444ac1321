use sinew::clip::Level;
use sinew::glam::{Quat, Vec3, vec3};
use sinew::pose::Pose;
use sinew::{Asset, Clip, Controller};
use sinew_convert::{Gait, Options, first_recipe};

use crate::figures::*;

/// `hero.glb` has `Rig|Raise`, in which the left arm rises 60° in a second. `walk.glb` has a walk.
fn folder() -> Folder {
    let raise = |time: f32| {
        (Vec3::Y, vec![(ARM, 0, Quat::from_rotation_z(time * std::f32::consts::FRAC_PI_3))])
    };
    let hero = alone(PLAIN.clip("Rig|Raise", 1.0, raise));
    Folder::with(&[("hero.glb", &hero), ("walk.glb", &PLAIN.walk("mixamo.com", true))])
}

/// Through a file, so that all of it is known to be stored.
fn cooked(recipe: &str) -> Asset {
    let cooked =
        folder().cook(format!("model = 'hero.glb'\nsources = ['walk.glb']\n{recipe}")).unwrap();
    Asset::from_bytes(&cooked.asset().to_bytes().unwrap()).unwrap()
}

fn hand(degrees: f32) -> Vec3 {
    vec3(0.2, 1.45, 0.0) + Quat::from_rotation_z(degrees.to_radians()) * Vec3::X * 0.6
}

#[test]
fn listed_clips_replace_those_that_they_are_cut_from() {
    let clips = "[clips]\nLow = { from = 'Raise', end = 0.5 }\nHigh = { from = 'Raise', frames = [15, 27], level = 2 }";
    let hero = cooked(clips);
    let facts = hero.clips().iter().map(|clip| (clip.name(), clip.duration(), clip.level()));
    let wanted = [
        ("Low", 0.5, Level::ParentSpace),
        ("High", 0.4, Level::ShaderReady),
        ("walk", 1.0, Level::ParentSpace),
    ];
    assert_eq!(Vec::from_iter(facts), wanted);
    assert_near(place(&hero.clips()[1], 0.1, "LeftHand"), hand(36.0));
    assert_eq!(cooked(&format!("other-clips = 'drop'\n{clips}")).clips().len(), 2);
}

#[test]
fn a_mirrored_clip_swaps_sides_and_markers_on_any_joint_axes() {
    let model = Figure { twisted: true, ..PLAIN }.model();
    let folder = Folder::with(&[("hero.glb", &model), ("walk.glb", &PLAIN.walk("Walk", true))]);
    let recipe = "model = 'hero.glb'\nsources = 'walk.glb'\n[clips]\nWalk = {}\nOther = { from = 'Walk', mirror = true, sync = 'feet' }";
    let cooked = folder.cook(recipe).unwrap();
    let [walk, other] = cooked.asset().clips() else { panic!() };
    for (own, twin) in
        [("LeftHand", "RightHand"), ("RightToeBase", "LeftToeBase"), ("Head", "Head")]
    {
        assert_near(place(other, 0.3, twin), place(walk, 0.3, own) * vec3(-1.0, 1.0, 1.0));
    }
    assert_eq!(Vec::from_iter(other.markers().iter().map(|own| own.name())), ["right", "left"]);
}

#[test]
fn a_loop_is_closed_and_marked_and_keeps_its_travel() {
    let hero = cooked("[clips]\nwalk = { end = 0.9, loop = true, root-motion = true }");
    let clip = &hero.clips()[0];
    assert!(clip.is_loop() && sinew::Play::as_marked(clip) == sinew::Play::looping());
    assert!(Gait::of_all(&hero).unwrap()[0].loop_seam < 1e-3);
    assert_near(clip.root_motion_at(clip.end()).translation, Vec3::Z * 0.9);
}

#[test]
fn events_and_steps_become_markers() {
    let hero = cooked("clips.walk = { markers = { dust = [0.1, 0.9] }, sync = 'feet' }");
    let markers =
        hero.clips()[0].markers().iter().map(|own| (own.name(), (own.time() * 10.0).round()));
    assert_eq!(
        Vec::from_iter(markers),
        [("dust", 1.0), ("left", 2.0), ("right", 7.0), ("dust", 9.0)]
    );
}

#[test]
fn ranges_count_from_the_cut_and_come_in_lists() {
    let hero = cooked("clips.Raise = { start = 0.5, ranges = { Hit = [[0.0, 0.1], [0.2, 0.4]] } }");
    let tenths = |time: sinew::Time| (time.seconds() * 10.0).round();
    let ranges = hero.clips()[0].ranges().iter();
    let ranges = ranges.map(|range| (range.name(), tenths(range.start()), tenths(range.end())));
    assert_eq!(Vec::from_iter(ranges), [("Hit", 0.0, 1.0), ("Hit", 2.0, 4.0)]);
    let late = "model = 'hero.glb'\nclips.Raise = { start = 0.5, ranges.Hit = [0.2, 0.6] }";
    assert!(folder().cook(late).unwrap_err().contains("beyond the end"));
}

#[test]
fn an_additive_clip_differs_from_rest_as_it_did_from_its_reference() {
    for (reference, degrees) in
        [("true", 60.0), ("{ time = 0.5 }", 30.0), ("{ clip = 'Raise', time = 1 }", 0.0)]
    {
        let hero = cooked(&format!("clips.Raise.additive = {reference}"));
        assert_near(place(&hero.clips()[0], 1.0, "LeftHand"), hand(degrees));
    }
}

#[test]
fn sockets_follow_their_joints_and_scale_and_axes_apply() {
    let hero = cooked(
        "scale = 2\nsockets.Sword = { joint = 'LeftHand', translation = [0.1, 0, 0], rotation = [0, 0, 90] }",
    );
    let tip = hand(60.0) * 2.0 + Quat::from_rotation_z(60_f32.to_radians()) * Vec3::X * 0.1;
    assert_near(place(&hero.clips()[0], 1.0, "Sword"), tip);
    assert_near(
        Pose::new(hero.skeleton()).joint(hero.skeleton().joint("Sword").unwrap()).rotation
            * Vec3::X,
        Vec3::Y,
    );
    assert_near(place(&cooked("up = 'z'").clips()[0], 0.0, "Head"), Vec3::NEG_Z * 1.6);
}

#[test]
fn a_controller_can_use_a_stored_mask() {
    let folder = folder();
    let layers = "[[layers]]\nname = 'Body'\nstates = { A = { clip = 'walk', final = true } }\n\
        [[layers]]\nname = 'Arms'\nmask = 'Upper'\nstates = { B = { clip = 'Raise', final = true } }";
    std::fs::write(folder.path("logic.toml"), layers).unwrap();
    let recipe = "model = 'hero.glb'\nsources = 'walk.glb'\ncontroller = 'logic.toml'\n";
    assert!(
        folder
            .cook(recipe)
            .unwrap_err()
            .contains("logic.toml:6:8: there is no joint named \"Upper\"")
    );
    let cooked = folder
        .cook(format!("{recipe}masks.Upper = {{ Spine = {{ feather = 1 }}, Head = 0 }}"))
        .unwrap();
    let hero = Asset::from_bytes(&cooked.asset().to_bytes().unwrap()).unwrap();
    let weight = |joint| hero.mask("Upper").unwrap().weight(hero.skeleton().joint(joint).unwrap());
    assert_eq!(["Hips", "Spine", "LeftHand", "Head"].map(weight), [0.0, 0.5, 1.0, 0.0]);
    let mut controller = Controller::new(&hero, &hero.machines()[0]).unwrap();
    controller.update(0.5).unwrap();
    let mut buffers = sinew::Buffers::new(&hero, sinew::Skinning::Linear);
    let found = controller.evaluate(&mut buffers).joint(hero.skeleton().joint("LeftHand").unwrap());
    assert_near(found.translation(), hand(30.0) + vec3(0.0, -0.08, 0.5));
}

#[test]
fn a_mistake_has_a_position_and_a_suggestion() {
    for (line, wanted) in [
        ("scael = 2", "line 2, column 1: there is no key named \"scael\"; did you mean \"scale\"?"),
        (
            "clips.Raise.root_motion = true",
            "line 2, column 13: there is no key named \"root_motion\"; did you mean \"root-motion\"?",
        ),
        (
            "clips.A.from = 'Riase'",
            "line 2, column 16: there is no clip named \"Riase\"; did you mean \"Rig|Raise\"?",
        ),
        ("clips.Raise.markers.hit = 1.5", "line 2, column 27: 1.500 s is beyond the end"),
        ("clips.Raise = { start = 0.8, end = 0.2 }", "after its end"),
        ("clips.Raise = { in-place = true, root-motion = true }", "not both"),
        ("sockets.Head = 'Neck'", "has a joint of this name already"),
        ("roles.left-fot = 'Hips'", "did you mean \"left-foot\"?"),
        ("sources = { file = 'walk.glb', plant-feet = false }", "add retarget = true"),
        ("sources = 'missing.fbx'", "missing.fbx: no such file"),
        ("sources = 'hero.toml'", "only stand in place of the model"),
    ] {
        let message = folder().cook(format!("model = 'hero.glb'\n{line}")).unwrap_err();
        assert!(message.contains(wanted), "{message}");
    }
}

#[test]
fn a_recipe_reads_alike_however_it_was_saved() {
    let (folder, text) =
        (folder(), "\u{feff}model = '.\\hero.glb'\r\nclips.\"Взмах\" = 'Raise'\r\n\r\n");
    for bytes in [text.into(), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))] {
        assert_eq!(folder.cook(bytes).unwrap().asset().clips()[0].name(), "Взмах");
    }
}

#[test]
fn a_first_recipe_gives_the_same_clips_whatever_their_names() {
    let source = Figure { naming: UNREAL, ..PLAIN }.walk("a \"b\"\n[c]\\\u{7f}", true);
    let folder =
        Folder::with(&[("hero.glb", &PLAIN.walk("Rig|Walk", false)), ("it's.glb", &source)]);
    let options = Options::default()
        .clip_file(folder.path("it's.glb"))
        .retarget(true)
        .root_motion()
        .scale(2.0);
    let direct = folder.convert(&["hero.glb"], options.clone()).unwrap();
    let text =
        first_recipe(folder.path("hero.glb"), &options, &direct, folder.path("hero.toml")).unwrap();
    assert!(
        text.starts_with("model = \"hero.glb\"")
            && text.contains("Walk = { from = \"Rig|Walk\", loop = true"),
        "{text}"
    );
    let cooked = folder.cook(text.replace("# map.", "map.")).unwrap();
    let names: Vec<_> = cooked.asset().clips().iter().map(Clip::name).collect();
    assert_eq!(names, ["Walk", source.clips()[0].name()]);
    for (a, b) in cooked.asset().clips().iter().zip(direct.asset().clips()) {
        assert_near(place(a, 0.4, "LeftFoot"), place(b, 0.4, "LeftFoot"));
        assert_eq!(a.root_motion_at(a.end()), b.root_motion_at(b.end()));
    }
}

#[test]
fn an_option_wins_over_the_recipe_even_at_its_default() {
    let folder = folder();
    let tolerance =
        |cooked: sinew_convert::Conversion| cooked.asset().clips()[0].accuracy().tolerance;
    assert_eq!(tolerance(folder.cook("model = 'hero.glb'\ntolerance = 0.001").unwrap()), 1e-3);
    assert_eq!(
        tolerance(folder.convert(&["hero.toml"], Options::default().tolerance(1e-4)).unwrap()),
        1e-4
    );
}

#[test]
fn a_socket_can_be_scaled() {
    let hero = cooked("sockets.Grip = { joint = 'LeftHand', scale = 0.5 }");
    assert_eq!(
        hero.skeleton().rest(hero.skeleton().joint("Grip").unwrap()).scale,
        Vec3::splat(0.5)
    );
}

#[test]
fn a_track_that_is_ignored_gives_no_warning() {
    let rig = |names: &[&str]| {
        let mut skeleton = sinew::Skeleton::builder();
        names.iter().for_each(|&name| _ = skeleton.add(name, None, sinew::Transform::IDENTITY));
        let (skeleton, rise) = (skeleton.build().unwrap(), [(0.0, Vec3::ZERO), (1.0, Vec3::Y)]);
        let clip =
            skeleton.joints().fold(Clip::builder(names.concat(), &skeleton), |clip, joint| {
                clip.translation(joint, sinew::curve::Channel::linear(rise).unwrap())
            });
        alone(clip)
    };
    let folder =
        Folder::with(&[("hero.glb", &rig(&["Box"])), ("take.glb", &rig(&["Box", "Camera"]))]);
    let cook =
        |keys| folder.cook(format!("model = 'hero.glb'\nsources = {{ file = 'take.glb'{keys} }}"));
    assert!(cook("").unwrap().warnings()[0].to_string().contains("Camera"));
    assert!(cook(", ignore = 'Camera'").unwrap().warnings().is_empty());
    assert!(cook(", ignore = 'Camrea'").unwrap_err().contains("did you mean \"Camera\""));
}

#[test]
fn a_missing_sync_marker_is_explained_by_the_clip_that_has_no_steps() {
    let folder = folder();
    let logic = "floats = ['speed']\n[[layers]]\nname = 'All'\n\
        states.MOVE = { by = 'speed', clips = { Raise = 0, walk = 1 }, sync = ['left', 'right'] }";
    std::fs::write(folder.path("logic.toml"), logic).unwrap();
    let recipe = "model = 'hero.glb'\nsources = 'walk.glb'\ncontroller = 'logic.toml'\n\
        clips = { Raise.sync = 'feet', walk.sync = 'feet' }";
    let message = folder.cook(recipe).unwrap_err();
    assert!(
        message.contains("\"left\"") && message.contains("\"Raise\": it has no step"),
        "{message}"
    );
}
