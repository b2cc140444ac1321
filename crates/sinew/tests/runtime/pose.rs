use proptest::prelude::*;
use sinew::glam::{Mat4, Vec3};
use sinew::pose::{Mask, ModelPose, Pose};
use sinew::{Skeleton, Transform};

use crate::fixtures::*;
use crate::random::Random;

fn posed(skeleton: &Skeleton, random: &mut Random) -> Pose {
    let mut pose = Pose::new(skeleton);
    for joint in skeleton.joints() {
        let scale = skeleton.rest(joint).scale * (Vec3::ONE + random.vector() * 0.1);
        pose.set_joint(
            joint,
            Transform { translation: random.vector() * 0.2, rotation: random.rotation(), scale },
        );
    }
    pose
}

fn same(a: &Pose, b: &Pose) -> bool {
    a.skeleton()
        .joints()
        .all(|joint| a.joint(joint).to_matrix().abs_diff_eq(&b.joint(joint).to_matrix(), 1e-4))
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn model_space_is_the_product_down_the_hierarchy_and_can_be_undone(seed: u64, joints in 1_usize..70) {
        let random = &mut Random(seed);
        let skeleton = random.skeleton(joints, true);
        let (pose, mut model, mut wanted) = (posed(&skeleton, random), ModelPose::new(&skeleton), Vec::new());
        pose.to_model(&mut model).unwrap();
        for joint in skeleton.joints() {
            let Transform { translation, rotation, scale } = pose.joint(joint);
            let above = skeleton.parent(joint).map_or(Mat4::IDENTITY, |parent| wanted[parent.index()]);
            wanted.push(above * Mat4::from_scale_rotation_translation(scale, rotation, translation));
            prop_assert!(Mat4::from(model.joint(joint)).abs_diff_eq(wanted[joint.index()], 1e-4));
        }
        let mut again = Pose::new(&skeleton);
        model.to_parent(&mut again).unwrap();
        prop_assert!(same(&again, &pose));
    }

    #[test]
    fn a_difference_added_to_its_reference_gives_the_pose(seed: u64, joints in 1_usize..40) {
        let random = &mut Random(seed);
        let skeleton = random.skeleton(joints, true);
        let (reference, pose) = (posed(&skeleton, random), posed(&skeleton, random));
        let mut sum = reference.clone();
        sum.add(&pose, &reference, 0.0, None).unwrap();
        prop_assert!(same(&sum, &reference));
        sum.add(&pose, &reference, 1.0, None).unwrap();
        prop_assert!(same(&sum, &pose));
        sum.reset();
        prop_assert!(same(&sum, &Pose::new(&skeleton)));
    }
}

#[test]
fn a_blend_takes_the_short_way_and_follows_its_mask() {
    let (skeleton, [a, b]) = chain();
    let (mut pose, mut other) = (Pose::new(&skeleton), Pose::new(&skeleton));
    [a, b].into_iter().for_each(|joint| other.set_rotation(joint, -rz(90.0)));
    other.set_translation(b, Vec3::X * 3.0);
    pose.blend(&other, 0.5, Some(&Mask::none(&skeleton).with_subtree(b, 1.0).unwrap())).unwrap();
    assert_eq!(pose.joint(a), Transform::IDENTITY);
    assert_close(degrees_z(pose.joint(b).rotation), 45.0, 1e-4);
    assert_eq!(pose.joint(b).translation, Vec3::X * 2.0);
}

#[test]
fn what_a_scale_of_zero_erases_comes_back_at_rest() {
    let (skeleton, [a, b]) = chain();
    let (mut pose, mut model) = (Pose::new(&skeleton), ModelPose::new(&skeleton));
    pose.set_scale(a, Vec3::ZERO);
    pose.set_rotation(b, rz(30.0));
    pose.to_model(&mut model).unwrap();
    model.to_parent(&mut pose).unwrap();
    assert_eq!(
        (pose.joint(a), pose.joint(b)),
        (Transform::from_scale(Vec3::ZERO), skeleton.rest(b))
    );
}

#[test]
fn poses_of_different_skeletons_do_not_mix() {
    let (mut pose, other) = (Pose::new(&chain::<2>().0), chain::<3>().0);
    assert_refused(pose.blend(&Pose::new(&other), 0.5, None), "another skeleton");
    assert_refused(pose.blend(&pose.clone(), 0.5, Some(&Mask::all(&other))), "the mask");
    assert_refused(pose.blend(&pose.clone(), f32::NAN, None), "a weight is NaN");
    assert_refused(pose.to_model(&mut ModelPose::new(&other)), "another skeleton");
}

#[test]
fn the_deepest_skeleton_allowed_is_posed() {
    let (mut builder, mut tip) = (Skeleton::builder(), None);
    for _ in 0..sinew::limits::JOINTS {
        tip = Some(builder.add("", tip, Transform::from_translation(Vec3::X)));
    }
    let skeleton = builder.clone().build().unwrap();
    let (mut pose, mut model) = (Pose::new(&skeleton), ModelPose::new(&skeleton));
    pose.set_translation(tip.unwrap(), Vec3::Y);
    pose.to_model(&mut model).unwrap();
    assert_eq!(model.joint(tip.unwrap()).translation(), Vec3::new(65_534.0, 1.0, 0.0));
    builder.add("", tip, Transform::IDENTITY);
    assert_refused(builder.build(), "65536 joints are more than the limit");
}
