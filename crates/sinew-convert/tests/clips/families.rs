//! The rigs that people meet, as model and as source, by the converter and as a library.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sinew::glam::{Quat, Vec3};
use sinew::rig::Side;
use sinew::{Asset, Clip};
use sinew_convert::Options;

use crate::figures::{Folder, joined, place, pose};
use crate::people::{Joint, Person, leap, plain};

const FAMILIES: [(&str, [&str; 2]); 10] = [
    (
        // Rigify, whose deform bones hang on its mechanism.
        "- root:floor? DEF-spine:hips DEF-spine.001:back DEF-spine.002:back:0.5 DEF-spine.003:chest DEF-spine.004:neck DEF-spine.006:head
         root ORG-spine:hips? ORG-spine.003:chest? ORG-spine.006:head? DEF-jaw:head:0.2
         ORG-spine.003 DEF-shoulder.#:collar
         ORG-spine.003 ORG-shoulder.#:collar? ORG-upper_arm.#:arm? ORG-forearm.#:forearm? ORG-hand.#:hand? DEF-palm.01.#:hand:0.2
         ORG-hand.# DEF-f_index.01.#:hand:1 DEF-f_index.02.#:hand:1.3 DEF-f_index.03.#:hand:1.6
         ORG-hand.# DEF-f_middle.01.#:hand:1 DEF-f_middle.02.#:hand:1.3 DEF-f_middle.03.#:hand:1.6
         ORG-shoulder.# DEF-upper_arm.#:arm DEF-upper_arm.#.001:arm:0.5 DEF-forearm.#:forearm DEF-forearm.#.001:forearm:0.5 DEF-hand.#:hand
         ORG-spine DEF-thigh.#:thigh DEF-thigh.#.001:thigh:0.5 DEF-shin.#:shin DEF-foot.#:foot DEF-toe.#:toe",
        ["L", "R"],
    ),
    (
        // MikuMikuDance, with a second pair of legs that has the vertices.
        "- 全ての親:floor? センター:floor:0.6? 腰:hips? 上半身:back 上半身2:chest 首:neck 頭:head
         腰 下半身:hips:0.5
         上半身2 #肩P:collar? #肩:collar #腕:arm #腕捩:arm:0.6 #ひじ:forearm #手捩:forearm:0.6 #手首:hand #中指１:hand:1
         下半身 #足:thigh? #ひざ:shin? #足首:foot? #つま先:toe?
         下半身 #足D:thigh #ひざD:shin #足首D:foot #足先EX:toe
         全ての親 #足ＩＫ:foot?",
        ["左", "右"],
    ),
    (
        // Daz's Genesis 9.
        "- hip:hips? pelvis:hips:0.1
         hip spine1:back spine2:back:0.5 spine4:chest neck1:neck neck2:neck:0.5 head:head
         spine4 #_shoulder:collar #_upperarm:arm #_forearm:forearm #_hand:hand #_midmetacarpal:hand:0.2 #_mid1:hand:1
         #_upperarm #_upperarmtwist1:arm:0.3
         #_forearm #_forearmtwist1:forearm:0.5
         pelvis #_thigh:thigh #_shin:shin #_foot:foot #_toes:toe
         #_thigh #_thightwist1:thigh:0.3",
        ["l", "r"],
    ),
    (
        // Character Creator, whose limbs have their vertices on twist joints.
        "- CC_Base_BoneRoot:floor? CC_Base_Hip:hips CC_Base_Waist:back CC_Base_Spine02:chest CC_Base_NeckTwist01:neck CC_Base_Head:head
         CC_Base_Hip CC_Base_Pelvis:hips:0.1
         CC_Base_Spine02 CC_Base_#_Clavicle:collar CC_Base_#_Upperarm:arm? CC_Base_#_Forearm:forearm? CC_Base_#_Hand:hand
         CC_Base_#_Upperarm CC_Base_#_UpperarmTwist01:arm:0.01 CC_Base_#_UpperarmTwist02:arm:0.5
         CC_Base_#_Forearm CC_Base_#_ForearmTwist01:forearm:0.01 CC_Base_#_ForearmTwist02:forearm:0.5
         CC_Base_#_Forearm CC_Base_#_ElbowShareBone:forearm:0.01
         CC_Base_Pelvis CC_Base_#_Thigh:thigh? CC_Base_#_Calf:shin? CC_Base_#_Foot:foot CC_Base_#_ToeBase:toe
         CC_Base_#_Thigh CC_Base_#_ThighTwist01:thigh:0.01
         CC_Base_#_Calf CC_Base_#_CalfTwist01:shin:0.01",
        ["L", "R"],
    ),
    (
        // 3ds Max's Biped.
        "- Bip01:hips? Bip01~Pelvis:hips Bip01~Spine:back Bip01~Spine2:chest Bip01~Neck:neck Bip01~Head:head
         Bip01~Spine2 Bip01~#~Clavicle:collar Bip01~#~UpperArm:arm Bip01~#~Forearm:forearm Bip01~#~Hand:hand
         Bip01~#~UpperArm Bip01~#~ForeTwist:forearm:0.01 Bip01~#~ForeTwist1:forearm:0.5
         Bip01~#~Clavicle Bip01~#UpArmTwist:arm:0.3
         Bip01~Pelvis Bip01~#~Thigh:thigh Bip01~#~Calf:shin Bip01~#~Foot:foot Bip01~#~Toe0:toe",
        ["L", "R"],
    ),
    (UNREAL, ["l", "r"]),
    (
        // MetaHuman, and Unreal 5.
        "- root:floor? pelvis:hips spine_01:back spine_02:back:0.3 spine_03:back:0.6 spine_05:chest neck_01:neck neck_02:neck:0.5 head:head
         spine_05 clavicle_#:collar upperarm_#:arm lowerarm_#:forearm hand_#:hand middle_metacarpal_#:hand:0.3 middle_01_#:hand:1 middle_02_#:hand:1.4
         middle_01_# middle_01_half_#:hand:1 middle_01_bulge_#:hand:1.1 middle_01_palm_#:hand:1.2
         upperarm_# upperarm_correctiveRoot_#:arm:0.01 upperarm_bck_#:arm:0.1
         upperarm_# upperarm_twist_01_#:arm:0.33 upperarm_twistCor_01_#:arm:0.33
         lowerarm_# lowerarm_twist_01_#:forearm:0.66
         hand_# wrist_inner_#:hand:0.05
         pelvis thigh_#:thigh calf_#:shin foot_#:foot ball_#:toe
         calf_# calf_correctiveRoot_#:shin:0.01 calf_knee_#:shin:0.05
         foot_# ankle_fwd_#:foot:0.2",
        ["l", "r"],
    ),
    (
        // Synty.
        "- Root:floor? Hips:hips Spine_01:back Spine_03:chest Neck:neck Head:head Eyes:head:0.4
         Spine_03 Clavicle_#:collar Shoulder_#:arm Elbow_#:forearm Hand_#:hand Finger_01_#:hand:1
         Hips UpperLeg_#:thigh LowerLeg_#:shin Ankle_#:foot Ball_#:toe Toes_#:toe:1",
        ["L", "R"],
    ),
    (
        // SMPL.
        "- pelvis:hips spine1:back spine2:back:0.6 spine3:chest neck:neck head:head
         spine3 #_collar:collar #_shoulder:arm #_elbow:forearm #_wrist:hand #_hand:hand:1
         pelvis #_hip:thigh #_knee:shin #_ankle:foot #_foot:toe",
        ["left", "right"],
    ),
    (
        // Names that say nothing.
        "- a:hips b:back c:chest d:neck e:head
         c f#:collar g#:arm h#:forearm i#:hand
         a j#:thigh k#:shin m#:foot n#:toe",
        ["1", "2"],
    ),
];

const UNREAL: &str = "- root:floor? pelvis:hips spine_01:back spine_03:chest neck_01:neck head:head
    spine_03 clavicle_#:collar upperarm_#:arm lowerarm_#:forearm hand_#:hand
    upperarm_# upperarm_twist_01_#:arm:0.25
    lowerarm_# lowerarm_twist_01_#:forearm:0.5
    pelvis thigh_#:thigh calf_#:shin foot_#:foot ball_#:toe
    root ik_foot_root:floor?
    ik_foot_root ik_foot_#:foot?
    root ik_hand_root:floor? ik_hand_gun:hand?
    ik_hand_gun ik_hand_#:hand?";

/// `Act` on the model: by the converter, and from a library. Neither may warn.
fn both_ways(model: &Person, source: &Asset) -> [Clip; 2] {
    let folder = Folder::with(&[("hero.glb", &model.model()), ("act.glb", source)]);
    let options = Options::default().strict(true).scale(1.0);
    let converted =
        folder.convert(&["hero.glb", "act.glb"], options.clone().retarget(true).plant_feet(false));
    let hero = Asset::from_bytes(&converted.unwrap().asset().to_bytes().unwrap()).unwrap();
    let library = folder.convert(&["act.glb"], options.library(true)).unwrap();
    [hero.clip("Act").unwrap(), hero.with_pack(library.asset()).unwrap().clip("Act").unwrap()]
}

/// Limbs point as they should, and every joint with flesh is where it belongs on its part.
#[track_caller]
fn assert_leaps(model: &Person, source: &Person) {
    let clips = both_ways(model, &source.acting(&leap));
    let limbs = [("arm", "forearm"), ("forearm", "hand"), ("thigh", "shin"), ("shin", "foot")];
    for (side, (part, next)) in [0, 1].into_iter().flat_map(|side| limbs.map(|limb| (side, limb))) {
        let [converted, played] = clips.each_ref().map(|clip| {
            place(clip, 1.0, model.joint(next, side)) - place(clip, 1.0, model.joint(part, side))
        });
        let wanted = model.part(part, side, &leap).transform_vector(model.bone(part, side));
        assert!(
            converted.angle_between(wanted).to_degrees() < 5.0,
            "{}: {converted} is not {wanted}",
            model.joint(part, side)
        );
        assert!(
            played.angle_between(converted).to_degrees() < 1.0,
            "{}: {played} is not {converted}",
            model.joint(part, side)
        );
    }
    for (clip, joint) in clips.iter().flat_map(|clip| {
        model.joints.iter().filter(|joint| joint.has_flesh).map(move |joint| (clip, joint))
    }) {
        let wanted = model
            .part(joint.part, joint.side, &leap)
            .transform_point(model.bone(joint.part, joint.side) * joint.along);
        let found = place(clip, 1.0, &joint.name);
        assert!(
            found.distance(wanted) < 0.05 * model.size,
            "{}: {found} is not {wanted}",
            joint.name
        );
    }
}

#[test]
fn every_family_takes_a_clip_and_gives_one() {
    for (outline, sides) in FAMILIES {
        let person = Person { droop: 35.0, arms: 0.9, size: 1.1, ..Person::new(outline, sides) };
        assert_leaps(&person, &plain());
        assert_leaps(&plain(), &person);
    }
}

/// A family's names on other joints, axes and parents.
fn person() -> impl Strategy<Value = Person> {
    let numbers = proptest::collection::vec(-1.0_f32..1.0, 200);
    (0..FAMILIES.len(), 0..4, numbers).prop_map(|(family, parenting, numbers)| {
        let mut numbers = numbers.into_iter().cycle();
        let mut next = move || numbers.next().unwrap();
        let (outline, sides) = FAMILIES[family];
        let is_named = family + 1 < FAMILIES.len();
        let mut person = Person::new(outline, sides);
        for (part, name) in
            [("back", "Spine9"), ("neck", "Neck9"), ("head", "Hat"), ("hand", "Socket")]
        {
            if next() > 0.0 {
                insert_after(&mut person, part, name, ["back", "neck"].contains(&part));
            }
        }
        let prefix = ["", "mixamorig:", "Hero_"][(next().abs() * 2.99) as usize];
        for joint in &mut person.joints {
            joint.name.insert_str(0, prefix);
            joint.axes = Quat::from_scaled_axis(Vec3::from([(); 3].map(|()| next())) * 3.0);
            let starts_a_limb = ["collar", "thigh"].contains(&joint.part) && joint.along == 0.0;
            if is_named && (parenting == 0 || (parenting == 1 && starts_a_limb)) && family != 3 {
                joint.parent = None;
            }
        }
        let facing = Quat::from_rotation_y((next() * 2.0).round() * std::f32::consts::FRAC_PI_2);
        Person {
            size: 100_f32.powf(next()),
            arms: 1.0 + next() * 0.3,
            droop: next().abs() * 50.0,
            facing,
            ..person
        }
    })
}

/// Adds a joint below the last of a part. With `carries`, that one's children hang on the new one.
fn insert_after(person: &mut Person, part: &str, name: &str, carries: bool) {
    let last =
        person.joints.iter().rposition(|joint| joint.part == part && joint.has_flesh).unwrap();
    for parent in person.joints.iter_mut().filter_map(|joint| joint.parent.as_mut()) {
        *parent += usize::from(*parent > last || (*parent == last && carries));
    }
    let above = person.joints[last].clone();
    let joint = Joint {
        name: name.into(),
        parent: Some(last),
        along: above.along + 0.2,
        has_flesh: carries,
        ..above
    };
    person.joints.insert(last + 1, joint);
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn any_two_humanoids_retarget(model in person(), source in person()) {
        assert_leaps(&model, &source);
    }
}

#[test]
fn twist_joints_take_their_share_and_targets_follow_what_they_stand_for() {
    let model = Person::new(UNREAL, ["l", "r"]);
    let roll = |part: &str, _| match part {
        "arm" => [0.0, 40.0, 0.0],
        "hand" => [0.0, 80.0, 0.0],
        _ => leap(if part == "floor" { part } else { "" }, 0),
    };
    for clip in both_ways(&model, &plain().acting(&roll)) {
        let degrees = |name| {
            let up = pose(&clip, 1.0)
                .joint(clip.skeleton().joint(name).unwrap())
                .transform_vector(Vec3::Y);
            up.z.atan2(up.y).to_degrees().round()
        };
        assert_eq!(
            ["upperarm_twist_01_l", "upperarm_l", "lowerarm_twist_01_l", "hand_l"].map(degrees),
            [10.0, 40.0, 80.0, 120.0]
        );
        for (target, joint) in
            [("ik_foot_r", "foot_r"), ("ik_hand_r", "hand_r"), ("ik_hand_gun", "hand_l")]
        {
            assert!(
                place(&clip, 1.0, target).distance(place(&clip, 1.0, joint)) < 1e-3,
                "{target}"
            );
        }
        assert_eq!(place(&clip, 1.0, "ik_foot_root"), Vec3::ZERO);
    }
}

#[test]
fn a_grip_holds_a_prop_alike_on_every_family() {
    for (index, (outline, sides)) in FAMILIES.into_iter().enumerate() {
        let mut person = Person {
            droop: 40.0,
            facing: Quat::from_rotation_y(std::f32::consts::PI),
            ..Person::new(outline, sides)
        };
        person.joints.iter_mut().for_each(|joint| joint.axes = Quat::from_rotation_x(index as f32));
        let folder =
            Folder::with(&[("hero.glb", &person.model()), ("act.glb", &plain().acting(&leap))]);
        let recipe = "model = 'hero.glb'\nsockets.Sword.grip = 'right'\nsources = [{ file = 'act.glb', retarget = true }]";
        let hero = folder.cook(recipe).unwrap().asset().clone();
        assert_eq!(hero.rig().forward, Vec3::NEG_Z);
        let posed = pose(&hero.clip("Act").unwrap(), 1.0);
        let grip = hero.grip(Side::Right).unwrap();
        let hand = person.part("hand", 1, &leap);
        for socket in [
            posed.joint(hero.skeleton().joint("Sword").unwrap()),
            posed.joint(grip.joint()) * grip.offset(),
        ] {
            assert!(
                socket.transform_vector(Vec3::Y).distance(hand.transform_vector(Vec3::Z)) < 0.02,
                "family {index}"
            );
            assert!(
                socket.transform_vector(Vec3::Z).distance(hand.transform_vector(Vec3::NEG_X))
                    < 0.02
            );
            assert!(
                socket.translation().distance(hand.transform_point(Vec3::new(-0.08, -0.02, 0.0)))
                    < 0.04
            );
        }
    }
}

#[test]
fn a_second_armature_moves_with_the_first_whether_bound_or_retargeted() {
    let mut dressed = plain();
    let count = dressed.joints.len();
    let coat = dressed.joints[..13]
        .iter()
        .map(|joint| Joint { parent: joint.parent.map(|parent| parent + count), ..joint.clone() });
    dressed.joints.extend(coat.collect::<Vec<_>>());
    for source in [plain(), Person::new(UNREAL, ["l", "r"])] {
        let options = Options::default().retarget(source.joints.len() != count);
        let clip = joined(&dressed.model(), &source.acting(&leap), options)
            .unwrap()
            .asset()
            .clip("Act")
            .unwrap();
        let posed = pose(&clip, 1.0);
        let heads = clip.skeleton().joints().filter(|&joint| clip.skeleton().name(joint) == "Head");
        let heads: Vec<_> = heads.map(|joint| posed.joint(joint).translation()).collect();
        assert!(heads[0].distance(heads[1]) < 1e-3 && heads[0].y > 2.0, "{heads:?}");
    }
}

#[test]
fn a_capture_whose_bones_lie_along_one_axis_is_read_by_its_motion() {
    let mut actor = plain();
    let bones: Vec<_> =
        actor.joints.iter().map(|joint| actor.bone(joint.part, joint.side).normalize()).collect();
    actor
        .joints
        .iter_mut()
        .zip(bones)
        .for_each(|(joint, bone)| joint.axes = Quat::from_rotation_arc(Vec3::X, bone));
    let acted = actor.acting(&leap);
    let mut builder = sinew::Skeleton::builder();
    for joint in acted.skeleton().joints() {
        let rest = sinew::Transform::from_translation(acted.skeleton().rest(joint).translation);
        builder.add(acted.skeleton().name(joint), acted.skeleton().parent(joint), rest);
    }
    let folded = builder.build().unwrap();
    let mut clip = Clip::builder("Act", &folded);
    for joint in folded.joints() {
        let frame = |frame: u8| {
            let mut pose = sinew::pose::Pose::new(acted.skeleton());
            acted.clips()[0].sample(f64::from(frame) / 30.0, &mut pose).unwrap();
            pose.joint(joint)
        };
        clip = clip.frames(
            joint,
            &Vec::from_iter((0..=30).map(frame)),
            30,
            sinew::clip::Ending::Closed,
        );
    }
    let model = Person::new(UNREAL, ["l", "r"]);
    let [clip, _] = both_ways(&model, &crate::figures::alone(clip));
    for (joint, part) in [("head", "head"), ("lowerarm_l", "forearm"), ("thigh_l", "thigh")] {
        let found = pose(&clip, 1.0).joint(clip.skeleton().joint(joint).unwrap());
        assert!(found.linear().abs_diff_eq(model.part(part, 0, &leap).linear(), 0.05), "{joint}");
    }
}

#[test]
fn what_is_plainly_wrong_is_a_warning_with_the_joint_and_the_cure() {
    let warning = |model: &Person| {
        let conversion =
            joined(&model.model(), &plain().acting(&leap), Options::default().retarget(true))
                .unwrap();
        conversion.warnings().iter().map(ToString::to_string).collect::<String>()
    };
    let mut swapped = Person::new(UNREAL, ["r", "l"]);
    assert!(
        warning(&swapped).contains("joint \"foot_l\": this foot of the model points backwards"),
        "{}",
        warning(&swapped)
    );
    swapped = Person::new(&format!("{UNREAL}\nroot balloon:floor:3"), ["l", "r"]);
    assert!(
        warning(&swapped)
            .contains("joint \"balloon\": it moves vertices of the model, but no part")
    );
    let stumpy = Person::new(&UNREAL.replace("calf_#:shin", "calf_#:thigh:0.1"), ["l", "r"]);
    assert!(warning(&stumpy).contains("name the right ones in a recipe's `roles`"));
}
