//! Cuts, strides, matching databases and ragdolls.

use sinew::glam::{Quat, Vec3, vec3};
use sinew::matching::Tags;
use sinew::{Asset, Clip, Time, Transform};
use sinew_convert::{Cause, Gait, Options};

use crate::figures::*;

/// `seconds` of a walk, with the hips moved and turned by `change` at each time.
fn capture(seconds: f32, change: impl Fn(f32, Transform) -> Transform) -> Asset {
    let walk = Figure { droop: 70.0, ..PLAIN }.walk("Walk", false).clips()[0].clone();
    let skeleton = walk.skeleton();
    let mut pose = sinew::pose::Pose::new(skeleton);
    let hips = skeleton.joint("Hips").unwrap();
    let with_joint = |clip: sinew::clip::ClipBuilder, joint| {
        let frame = |index: usize| {
            walk.sample((index % 30) as f32 / 30.0, &mut pose).unwrap();
            if joint == hips {
                change(index as f32 / 30.0, pose.joint(joint))
            } else {
                pose.joint(joint)
            }
        };
        clip.frames(
            joint,
            &Vec::from_iter((0..=(seconds * 30.0) as usize).map(frame)),
            30,
            sinew::clip::Ending::Closed,
        )
    };
    alone(skeleton.joints().fold(Clip::builder("Take", skeleton), with_joint))
}

/// It goes at 1 m/s, 99° to the left, from a place off the middle of the stage.
fn across_the_stage(seconds: f32) -> Asset {
    let rotation = Quat::from_rotation_y(99_f32.to_radians());
    capture(seconds, |time, hips| Transform {
        translation: hips.translation + vec3(1.5, 0.0, -2.0) + rotation * Vec3::Z * time,
        rotation,
        ..hips
    })
}

#[test]
fn a_cut_from_a_capture_starts_at_the_origin_and_goes_forward() {
    let folder = Folder::with(&[("hero.glb", &across_the_stage(4.0))]);
    let cut = |keys: &str| {
        folder
            .cook(format!("model = 'hero.glb'\nclips.Take = {{ start = 2, end = 3 {keys} }}"))
            .unwrap()
            .asset()
            .clips()[0]
            .clone()
    };
    for (keys, in_pose, as_root) in
        [("", 1.0, 0.0), (", in-place = true", 0.0, 0.0), (", root-motion = true", 0.0, 1.0)]
    {
        let clip = cut(keys);
        assert_near(place(&clip, 0.0, "Hips"), Vec3::Y * 0.92);
        assert_near(place(&clip, 1.0, "LeftUpLeg"), vec3(0.1, 0.92, in_pose));
        assert_near(clip.root_motion_at(clip.end()).translation, Vec3::Z * as_root);
    }
    assert!(place(&cut(", recenter = false"), 0.0, "Hips").x > 3.0);
}

#[test]
fn a_cut_from_a_clip_on_its_spot_stays_as_it_was_made() {
    let rotation = Quat::from_rotation_y(0.5);
    let source = capture(2.0, |_, hips| Transform {
        translation: hips.translation + Vec3::X * 0.1,
        rotation,
        ..hips
    });
    let done = Folder::with(&[("hero.glb", &source)])
        .cook("model = 'hero.glb'\nclips.Take.start = 1")
        .unwrap();
    assert_near(
        place(&done.asset().clips()[0], 0.0, "LeftHand"),
        place(&source.clips()[0], 1.0, "LeftHand"),
    );
}

#[test]
fn a_loop_on_the_spot_has_the_velocity_of_its_feet_also_if_they_hover() {
    let rotation = Quat::from_rotation_y(60_f32.to_radians());
    for hover in [0.0, 0.08] {
        let source = capture(1.0, |_, hips| Transform {
            translation: hips.translation + Vec3::Y * hover,
            rotation,
            ..hips
        });
        let done = Folder::with(&[("hero.glb", &source)])
            .convert(&["hero.glb"], Options::default())
            .unwrap();
        let stride = done.asset().clips()[0].stride().unwrap();
        assert!(stride.velocity.distance(rotation * Vec3::Z) < 0.02, "{stride:?}");
        let [left, right] = stride.stances.unwrap();
        assert!((left - 0.45).abs() < 0.04 && (right - 0.95).abs() < 0.04, "{stride:?}");
        assert_eq!(Gait::of_all(done.asset()).unwrap()[0].contacts.len(), 2);
    }
}

#[test]
fn a_take_is_used_but_for_where_it_leaves_the_ground() {
    let leap = |time: f32| if (4.0..5.0).contains(&time) { 0.6 } else { 0.0 };
    let source = capture(9.0, |time, hips| Transform {
        translation: hips.translation + vec3(0.0, leap(time), time),
        ..hips
    });
    let folder = Folder::with(&[("hero.glb", &source)]);
    let done = folder.convert(&["hero.glb"], Options::default().matching(true)).unwrap();
    let spans: Vec<_> = done.asset().databases()[0].spans().map(|(_, span, _)| span).collect();
    let at = |seconds: f64| Time::from_seconds(seconds).unwrap();
    assert!(
        spans.len() == 2
            && (at(3.5)..at(4.0)).contains(&spans[0].end)
            && (at(5.0)..at(5.5)).contains(&spans[1].start),
        "{spans:?}"
    );
    assert!(done.warnings().iter().any(|warning| warning.cause == Cause::FewTakes("stands still")));
    let whole = folder
        .cook("model = 'hero.glb'\nmatching.All.takes = { clip = 'Take', whole = true }")
        .unwrap();
    assert_eq!(whole.asset().database("All").unwrap().spans().count(), 1);
}

#[test]
fn a_recipe_retargets_tags_mirrors_and_tunes_its_takes() {
    let small = Figure { naming: UNREAL, size: 0.5, twisted: true, ..PLAIN }.model();
    let folder = Folder::with(&[
        ("hero.glb", &small),
        ("a.glb", &across_the_stage(4.0)),
        ("b.glb", &across_the_stage(4.0)),
    ]);
    let takes = "[{ file = 'a.glb', mirror = true }, { file = 'b.glb', tags = ['low', 'armed'], mirror = false }]";
    let done = folder
        .cook(format!("model = 'hero.glb'\nmatching.Moves = {{ blend = 0.5, takes = {takes} }}"))
        .unwrap();
    let database = done.asset().database("Moves").unwrap();
    let tagged = done.asset().tags(["armed", "low"]).unwrap();
    assert_eq!(database.frames(Tags::NONE).len(), 2 * database.frames(tagged).len());
    assert_eq!(database.tuning().blend, 0.5);
    // Half as tall, it goes half as fast.
    assert!(
        database
            .frames(tagged)
            .all(|frame| frame.features.path[0].position.distance(Vec3::Z / 6.0) < 0.01)
    );
}

#[test]
fn a_take_is_kept_when_other_clips_are_dropped() {
    let folder = Folder::with(&[("hero.glb", &across_the_stage(4.0))]);
    let recipe = "model = 'hero.glb'\nother-clips = 'drop'\nmatching.All.takes = { clip = 'Take' }";
    assert_eq!(folder.cook(recipe).unwrap().asset().database("All").unwrap().spans().count(), 1);
}

#[test]
fn takes_that_cannot_be_matched_say_why() {
    let mut post = sinew::Skeleton::builder();
    post.add("Post", None, Transform::IDENTITY);
    let post = alone(Clip::builder("Stand", &post.build().unwrap()).duration(3.0));
    for (asset, words) in [
        (post, "two feet"),
        (across_the_stage(0.4), "nothing to match"),
        (PLAIN.model(), "nothing to match"),
    ] {
        let message = Folder::with(&[("hero.glb", &asset)])
            .convert(&["hero.glb"], Options::default().matching(true))
            .unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_humanoid_has_a_ragdoll_whose_knees_bend_one_way() {
    let folder = Folder::with(&[("hero.glb", &Figure { twisted: true, ..PLAIN }.model())]);
    let asset = folder.cook("model = 'hero.glb'").unwrap().asset().clone();
    let bodies = &asset.rig().bodies;
    let shin = bodies.iter().find(|body| asset.skeleton().name(body.joint) == "LeftLeg").unwrap();
    assert_eq!(asset.skeleton().name(bodies[usize::from(shin.parent.unwrap())].joint), "LeftUpLeg");
    let in_model = asset.skeleton().rest_in_model(shin.joint);
    let [along, hinge] = [Vec3::X, Vec3::Y].map(|axis| in_model.transform_vector(shin.axes * axis));
    assert!(along.dot(Vec3::NEG_Y) > 0.99 && hinge.x.abs() > 0.99);
    let [twist, bend, lean] = shin.limits.map(|[least, most]| most - least);
    assert!(bend > 2.0 && twist < 0.5 && lean < 0.5, "{shin:?}");
    let count = |value: &str| {
        folder
            .cook(format!("model = 'hero.glb'\nragdoll = {value}"))
            .map(|done| done.asset().rig().bodies.len())
    };
    assert_eq!((count("false"), count("['Hips', 'LeftUpLeg']")), (Ok(0), Ok(2)));
}
