//! Faults that users of other systems have reported.

use sinew::Transform;
use sinew::glam::Vec3;
use sinew::ik::{Effort, Goal, Limit, Scratch};

use super::{Rig, lengths};
use crate::fixtures::*;

#[test]
fn a_target_out_of_reach_stretches_nothing() {
    for (bones, target, tip, short) in [([1.0, 1.0], 5.0, 2.0, 3.0), ([2.0, 1.0], 0.0, 1.0, 1.0)] {
        let rig = Rig::straight(&bones, Vec3::X);
        for solver in rig.limbs() {
            let solved = rig.solve(&solver, &[Goal::at(Vec3::X * target)]);
            assert_near(solved.points[2], Vec3::X * tip, 1e-5);
            assert_close(solved.outcome.distance, short, 1e-5);
            assert!(!solved.outcome.reached);
            lengths(&solved.points)
                .iter()
                .zip(bones)
                .for_each(|(&found, wanted)| assert_close(found, wanted, 1e-6));
        }
    }
}

#[test]
fn a_straight_chain_bends_to_a_nearer_target_towards_the_pole_or_a_fixed_side() {
    let (rig, goal) = (Rig::straight(&[40.0; 3], Vec3::Z), Goal::at(Vec3::Z * 100.0));
    for (goal, side) in [(goal, Vec3::Y), (goal.pole(Vec3::NEG_X), Vec3::NEG_X)] {
        let mut points = rig.points();
        assert!(
            sinew::ik::reach(&mut points, &goal, Effort::default(), &mut Scratch::default())
                .unwrap()
                .reached
        );
        for points in [points, rig.solve(&rig.chain(), &[goal]).points] {
            assert_near(points[3], Vec3::Z * 100.0, 1e-2);
            assert_near(points[1], Vec3::Z * 30.0 + side * 700_f32.sqrt(), 1e-2);
        }
    }
}

#[test]
fn bones_do_not_roll_as_a_target_goes_round() {
    for bend in [0.0, 40.0] {
        let mut rig = Rig::straight(&[1.0, 1.0], Vec3::X);
        rig.pose.set_rotation(rig.joints[1], rz(bend) * rx(30.0));
        for solver in rig.limbs() {
            let at = |degrees: i32| {
                rig.solve(
                    &solver,
                    &[Goal::at(rz(degrees as f32) * Vec3::X * 1.5).pole(Vec3::Z * 3.0)],
                )
            };
            for degrees in 0..360 {
                let (before, after) = (at(degrees), at(degrees + 1));
                let turned = |joint| {
                    (before.pose.joint(joint).rotation.conjugate()
                        * after.pose.joint(joint).rotation)
                        .xyz()
                        .length()
                        * 2.0
                };
                assert!(
                    after.outcome.reached
                        && rig.joints.iter().all(|&joint| turned(joint) < 1.1_f32.to_radians()),
                    "at {degrees}"
                );
                let elbow = after.pose.joint(rig.joints[1]).rotation * rx(-30.0);
                assert!(
                    elbow.x.abs() < 1e-4 && (bend == 0.0 || elbow.y.abs() < 1e-4),
                    "the twist and the hinge stay: {elbow}"
                );
            }
            assert!(farthest(&at(0).points, &at(360).points) < 1e-5);
            let still = rig.solve(&solver, &[Goal::at(rig.points()[2])]);
            assert!(rig.joints.iter().all(|&joint| {
                still
                    .pose
                    .joint(joint)
                    .to_matrix()
                    .abs_diff_eq(&rig.pose.joint(joint).to_matrix(), 1e-5)
            }));
        }
    }
}

#[test]
fn limits_are_relative_to_the_rest_pose() {
    let rig = Rig::new([Transform::from_rotation(rx(180.0)), Transform::from_translation(Vec3::Y)]);
    let leg = rig
        .chain()
        .with_limit(rig.joints[0], Limit::hinge(Vec3::X, -45_f32.to_radians(), 45_f32.to_radians()))
        .unwrap();
    for (asked, given) in [(30.0, 30.0), (-30.0, -30.0), (60.0, 45.0)] {
        let [asked, given] = [asked, given].map(|degrees| rx(180.0 + degrees) * Vec3::Y);
        let solved = rig.solve(&leg, &[Goal::at(asked)]);
        assert_near(solved.points[1], given, 1e-5);
        assert_close(solved.outcome.distance, asked.distance(given), 1e-5);
    }
}

#[test]
fn noise_on_a_target_does_not_jerk_the_elbow() {
    let (mut rig, random) = (Rig::straight(&[1.0, 1.0], Vec3::X), &mut crate::random::Random(1));
    let animated = Vec3::new(0.0, 0.6, 0.8);
    let hinge = sinew::glam::Quat::from_axis_angle(Vec3::X.cross(animated), 0.3);
    rig.pose.set_rotation(rig.joints[0], hinge);
    rig.pose.set_rotation(rig.joints[1], hinge.conjugate() * hinge.conjugate());
    let poles = [Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z].map(|pole| (pole, pole));
    for (pole, side) in poles.into_iter().chain([(Vec3::X * 3.0, animated)]) {
        for (solver, _) in rig.limbs().iter().cycle().zip(0..60) {
            let solved =
                rig.solve(solver, &[Goal::at(Vec3::X * 1.5 + random.vector() * 1e-4).pole(pole)]);
            assert_near(solved.points[1], Vec3::X * 0.75 + side * 0.4375_f32.sqrt(), 5e-4);
        }
    }
}
