use sinew::glam::{Quat, Vec3};
use sinew::ik::{Body, Chain, Effort, Goal, Limit, LookAt, Scratch, Tree, TwoBone};
use sinew::pose::{ModelPose, Pose};
use sinew::{Skeleton, Transform};

use super::Rig;
use crate::fixtures::*;

#[test]
fn scaled_and_mirrored_parents_zero_length_bones_and_helpers_are_respected() {
    for scale in [Vec3::splat(3.0), Vec3::new(-1.0, 1.0, 1.0), Vec3::new(2.0, 0.8, -1.2)] {
        let bone = |length: f32, turn| Transform {
            rotation: turn,
            ..Transform::from_translation(Vec3::X * length)
        };
        let above = Transform { scale, ..bone(0.3, ry(20.0)) };
        let rig = Rig::new([
            above,
            bone(0.0, rz(10.0)),
            bone(0.5, rx(40.0)),
            bone(0.5, rz(35.0)),
            bone(0.0, rx(5.0)),
            bone(1.0, rx(0.0)),
        ]);
        let (skeleton, joints) = (rig.skeleton(), &rig.joints);
        let chain = Chain::new(skeleton, joints[1], joints[5])
            .unwrap()
            .with_limit(joints[2], Limit::FIXED)
            .unwrap();
        let limb = TwoBone::new(skeleton, joints[1], joints[3], joints[5]).unwrap();
        for solver in [sinew::ik::Solver::from(chain), limb.into()] {
            let target = above.transform_point(Vec3::new(0.4, 0.9, -0.7));
            let solved = rig.solve(&solver, &[Goal::at(target)]);
            assert!(solved.outcome.reached, "{scale}: {:?}", solved.outcome);
            assert!([0, 2].iter().all(|&index| solved.pose.joint(joints[index]) == rig.pose.joint(joints[index])));
        }
    }
}

#[test]
fn the_tip_takes_the_goals_rotation_and_the_weight_blends_it_all() {
    let rig = Rig::straight(&[1.0, 1.0], Vec3::X);
    for solver in rig.limbs() {
        let goal = Goal::at(Vec3::Y * 2.0).rotation(rx(70.0));
        let whole = rig.solve(&solver, &[goal]);
        assert!(
            whole.model.joint(rig.tip()).abs_diff_eq(
                &Transform { rotation: rx(70.0), ..Transform::from_translation(Vec3::Y * 2.0) }
                    .to_matrix(),
                1e-5
            )
        );
        assert_near(
            rig.solve(&solver, &[goal.weight(0.5)]).points[2],
            rz(45.0) * Vec3::X * 2.0,
            1e-5,
        );
        assert_eq!(rig.solve(&solver, &[goal.weight(0.0)]).points, rig.points());
    }
}

#[test]
fn a_soft_limb_slows_down_and_never_snaps_straight() {
    let rig = Rig::straight(&[1.0, 1.0], Vec3::X);
    let limb = TwoBone::new(rig.skeleton(), rig.joints[0], rig.joints[1], rig.tip())
        .unwrap()
        .with_softness(0.1)
        .unwrap();
    let at = |distance: f32| rig.solve(&limb, &[Goal::at(Vec3::X * distance)]).points;
    assert_close(at(1.8)[2].x, 1.8, 1e-5);
    assert_close(at(2.0)[2].x, 2.0 - 0.2 / std::f32::consts::E, 1e-5);
    assert!(
        (1700..2600).all(|mm| farthest(&at(mm as f32 / 1e3), &at((mm + 1) as f32 / 1e3)) < 1.5e-3)
    );
}

#[test]
fn a_straight_knee_bends_the_way_that_its_hinge_allows() {
    let rig = Rig::straight(&[1.0, 1.0], Vec3::NEG_Y);
    for (range, side) in [([0.0, 2.5], 1.0), ([-2.5, 0.0], -1.0)] {
        let leg = rig
            .chain()
            .with_limit(rig.joints[1], Limit::hinge(Vec3::X, range[0], range[1]))
            .unwrap();
        let solved = rig.solve(&leg, &[Goal::at(Vec3::NEG_Y * 1.2)]);
        assert_near(solved.points[1], [0.0, -0.6, 0.8 * side], 1e-3);
    }
}

#[test]
fn two_hands_share_a_spine_which_bends_only_when_it_must() {
    let mut builder = Skeleton::builder();
    let mut add =
        |parent, offset: Vec3| builder.add("", parent, Transform::from_translation(offset));
    let hips = add(None, Vec3::ZERO);
    let chest = (0..3).fold(hips, |parent, _| add(Some(parent), Vec3::Y * 0.2));
    let hands = [0.2, -0.2].map(|x| (0..3).fold(chest, |parent, _| add(Some(parent), Vec3::X * x)));
    let skeleton = builder.build().unwrap();
    let (rig, tree) = (
        Rig { pose: Pose::new(&skeleton), joints: vec![chest, hands[0], hands[1]] },
        Tree::new(&skeleton, hips, &hands).unwrap(),
    );
    for (targets, leans) in [
        ([[0.3, 0.6, 0.3], [-0.2, 0.8, 0.2]], false),
        ([[0.25, 0.5, 0.7], [-0.25, 0.5, 0.7]], true),
        ([[0.9, 0.3, 0.1], [0.1, 0.7, 0.2]], true),
    ] {
        let solved = rig.solve(&tree, &targets.map(|target| Goal::at(target.into())));
        assert!(solved.outcome.reached, "{:?}", solved.outcome);
        assert!(farthest(&solved.points[1..], &targets.map(Vec3::from)) < 1e-3);
        assert_eq!(solved.points[0].distance(Vec3::Y * 0.6) > 0.05, leans);
    }
    let goals = [Goal::at([0.3, 0.6, 0.3].into()), Goal::at([-0.2, 0.8, 0.2].into())];
    let mut bowed = Rig { pose: rig.pose.clone(), joints: rig.joints.clone() };
    bowed.pose.set_rotation(chest, rx(20.0));
    let stiff = tree.clone().with_limit(chest, Limit::ball(0.01, -0.01, 0.01)).unwrap();
    assert!(
        bowed.solve(&stiff, &goals).pose.joint(chest).rotation.to_scaled_axis().length() < 0.015
    );

    let elbow = skeleton.parent(hands[1]).unwrap();
    bowed.pose.set_rotation(elbow, ry(60.0));
    let [off, faint] = [0.0, 1e-3].map(|weight| {
        let goal = goals[1].pole(Vec3::Y * 3.0).weight(weight);
        bowed.solve(&tree, &[goals[0], goal]).model.joint(elbow).translation()
    });
    assert_near(faint, off, 0.01);

    let torn = rig.solve(&tree, &[5.0, -5.0].map(|x| Goal::at(Vec3::new(x, 0.6, 0.0))));
    assert_close(torn.outcome.distance, 4.4, 0.05);
    assert_refused(Tree::new(&skeleton, hips, &[chest, hands[0]]), "on the way to another");
}

#[test]
fn a_gaze_is_spread_over_the_chain_and_stops_at_its_limits() {
    let rig = Rig::straight(&[0.2, 0.2], Vec3::Y);
    let free = LookAt::new(rig.skeleton(), rig.joints[0], rig.tip(), Vec3::Z).unwrap();
    let yaws = |gaze: &LookAt, degrees: f32| {
        let solved = rig.solve(gaze, &[Goal::at(Vec3::Y * 0.4 + ry(degrees) * Vec3::Z * 5.0)]);
        Vec3::from([0, 1, 2].map(|index| {
            solved.pose.joint(rig.joints[index]).rotation.to_scaled_axis().y.to_degrees()
        }))
    };
    assert_near(yaws(&free, 90.0), [30.0; 3], 0.01);
    assert_near(
        yaws(&free.clone().with_share(rig.tip(), 4.0).unwrap(), 60.0),
        [10.0, 10.0, 40.0],
        0.01,
    );
    let stiff = rig.joints[..2]
        .iter()
        .try_fold(free, |gaze, &joint| gaze.with_limit(joint, Limit::ball(0.3, -0.2, 0.2)))
        .unwrap();
    let mut nodding = Rig::straight(&[0.2, 0.2], Vec3::Y);
    nodding.pose.set_rotation(rig.joints[1], rx(40.0));
    let idle = stiff.clone().with_share(rig.joints[1], 0.0).unwrap();
    let neck = nodding.solve(&idle, &[Goal::at(Vec3::Z * 5.0)]).pose.joint(rig.joints[1]);
    assert_close(neck.rotation.to_scaled_axis().length(), 0.3, 1e-3);
    let stiff = stiff.with_limit(rig.tip(), Limit::cone(1.0)).unwrap();
    assert_near(yaws(&stiff, 120.0), [0.2, 0.2, 1.0].map(f32::to_degrees), 0.01);
    assert!(
        (0..360).all(|degrees| yaws(&stiff, degrees as f32)
            .distance(yaws(&stiff, degrees as f32 + 1.0))
            < 3.0)
    );
}

#[test]
fn bad_input_is_refused_and_leaves_the_pose_as_it_was() {
    let rig = Rig::straight(&[1.0, 1.0], Vec3::X);
    let (skeleton, joints) = (rig.skeleton(), &rig.joints);
    assert_refused(
        Chain::new(skeleton, joints[2], joints[0]),
        "the tip \"J0\" is not below the root \"J2\"",
    );
    assert_refused(Chain::new(skeleton, joints[1], joints[1]), "not below");
    assert_refused(
        TwoBone::new(skeleton, joints[0], joints[0], joints[2]),
        "between the root and the tip",
    );
    assert_refused(rig.chain().with_limit(joints[0], Limit::hinge(Vec3::X, 45.0, 90.0)), "radians");
    assert_refused(Effort::new(f32::NAN, 3), "tolerance");

    let (mut pose, mut model, mut scratch) =
        (rig.pose.clone(), ModelPose::new(skeleton), Scratch::default());
    let (mut body, goal) =
        (Body::new(&mut pose, &mut model, &mut scratch).unwrap(), Goal::at(Vec3::Y));
    for solver in rig.limbs() {
        assert_refused(solver.solve(&mut body, &[Goal::at(Vec3::NAN)]), "the IK target is [NaN");
        assert_refused(solver.solve(&mut body, &[goal.pole(Vec3::INFINITY)]), "pole");
        assert_refused(solver.solve(&mut body, &[goal.rotation(Quat::NAN)]), "rotation");
        assert_refused(solver.solve(&mut body, &[goal.weight(2.0)]), "a weight");
    }
    assert_refused(
        Rig::straight(&[2.0], Vec3::X).chain().solve(&mut body, &goal),
        "another skeleton",
    );
    assert!(joints.iter().all(|&joint| pose.joint(joint) == rig.pose.joint(joint)));
}

#[test]
fn a_limb_that_is_scaled_to_nothing_gives_no_nan() {
    for hidden in 0..3 {
        let mut rig = Rig::straight(&[1.0; 3], Vec3::X);
        rig.pose.set_scale(rig.joints[hidden], Vec3::ZERO);
        let (skeleton, joints) = (rig.skeleton(), &rig.joints);
        let solvers: [sinew::ik::Solver; 4] = [
            rig.chain().with_limit(joints[1], Limit::cone(1.0)).unwrap().into(),
            TwoBone::new(skeleton, joints[1], joints[2], joints[3]).unwrap().into(),
            LookAt::new(skeleton, joints[0], joints[3], Vec3::Z).unwrap().into(),
            Tree::new(skeleton, joints[0], &joints[3..]).unwrap().into(),
        ];
        for solver in solvers {
            let solved = rig.solve(&solver, &[Goal::at(Vec3::ONE).pole(Vec3::Z).rotation(rx(9.0))]);
            assert!(joints.iter().all(|&joint| solved.pose.joint(joint).is_finite()));
        }
    }
}
