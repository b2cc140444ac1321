//! What holds for random chains of 2 to 64 bones.

use sinew::Transform;
use sinew::glam::{Quat, Vec3};
use sinew::ik::{Effort, Goal, Limit, Scratch};

use super::{Rig, lengths};
use crate::fixtures::*;
use crate::random::Random;

/// Straight, gently curved, or crumpled; some bones have no length, and some chains one very long bone.
fn rig(random: &mut Random) -> Rig {
    let (bones, curl, long) = (
        2 + random.below(63).min(random.below(200)),
        [0.0, 0.02, 0.3, 1.0][random.below(4)],
        random.below(100),
    );
    Rig::new((0..=bones).map(|index| {
        let length = match random.below(20) {
            _ if index == 0 => 0.0,
            _ if index == long => bones as f32,
            0 if index > 2 => 0.0,
            _ => 0.2 + random.float().abs(),
        };
        Transform {
            rotation: Quat::IDENTITY.slerp(random.rotation(), curl),
            ..Transform::from_translation(Vec3::X * length)
        }
    }))
}

/// The least and the greatest distance that a chain can span.
fn range(rig: &Rig) -> (f32, f32) {
    let bones = lengths(&rig.points());
    let length: f32 = bones.iter().sum();
    ((2.0 * bones.iter().copied().fold(0.0, f32::max) - length).max(0.0), length)
}

#[test]
fn reachable_targets_are_reached_with_the_lengths_kept() {
    let (random, mut missed) = (&mut Random(1), 0);
    for trial in 0..6000 {
        let rig = rig(random);
        let ((least, length), share) = (range(&rig), random.float().abs());
        let share = [share, 1.0 - share * 0.02, 1.0 - share * 1e-3, share * 0.02][trial % 4];
        let goal =
            Goal::at(random.vector().normalize_or(Vec3::Y) * (least + (length - least) * share));
        let goal = if trial % 3 == 0 { goal.pole(random.vector()) } else { goal };
        let mut points = rig.points();
        sinew::ik::reach(&mut points, &goal, Effort::default(), &mut Scratch::default()).unwrap();
        let both = [points, rig.solve(&rig.chain(), &[goal]).points];
        for points in &both {
            lengths(points)
                .iter()
                .zip(lengths(&rig.points()))
                .for_each(|(&found, wanted)| assert_close(found, wanted, 1e-5 * length));
        }
        missed += usize::from(
            !both
                .iter()
                .all(|points| points[points.len() - 1].distance(goal.position()) <= 1e-3 * length),
        );
    }
    println!("missed {missed} of 6000");
    assert!(missed <= 6, "missed {missed} of 6000");
}

#[test]
fn an_unreachable_target_gets_the_nearest_pose() {
    let random = &mut Random(2);
    for _ in 0..500 {
        let rig = rig(random);
        let ((least, length), direction) = (range(&rig), random.vector().normalize_or(Vec3::Y));
        for (distance, nearest) in [(length * 1.5, length), (least * 0.5, least)]
            .into_iter()
            .filter(|(distance, _)| *distance > 0.0)
        {
            let solved = rig.solve(&rig.chain(), &[Goal::at(direction * distance)]);
            assert_near(solved.points[solved.points.len() - 1], direction * nearest, 1e-4 * length);
        }
    }
}

#[test]
fn limits_are_never_broken_and_most_targets_within_them_are_reached() {
    let (random, mut reached) = (&mut Random(3), 0);
    for trial in 0..1000 {
        let rig = rig(random);
        let (mut chain, mut posed, mut limits) = (rig.chain(), rig.clone(), Vec::new());
        for &joint in &rig.joints[..rig.joints.len() - 1] {
            let (axis, most, is_hinge) = (
                rx(random.float() * 180.0) * Vec3::Y,
                0.2 + random.float().abs(),
                random.below(2) == 0,
            );
            let (limit, turn) = match is_hinge {
                true => (
                    Limit::hinge(axis, -0.1, most),
                    Quat::from_axis_angle(axis, most * random.float().abs()),
                ),
                false => (
                    Limit::ball(most, -0.3, 0.3),
                    Quat::from_axis_angle(axis, most * random.float())
                        * Quat::from_rotation_x(0.3 * random.float()),
                ),
            };
            // A bone of no length twists about the next one's axis, which this test does not follow.
            let has_bone = rig.pose.joint(rig.joints[joint.index() + 1]).translation != Vec3::ZERO;
            if has_bone || is_hinge {
                chain = chain.with_limit(joint, limit).unwrap();
                posed.pose.set_rotation(joint, rig.pose.joint(joint).rotation * turn);
                limits.push((joint, axis, most, is_hinge));
            }
        }
        let (within, length) = (posed.points()[rig.joints.len() - 1], range(&rig).1);
        let [solved, wild] =
            [within, random.vector() * length].map(|target| rig.solve(&chain, &[Goal::at(target)]));
        reached += usize::from(solved.outcome.distance <= 1e-3 * length);
        for (pose, &(joint, axis, most, is_hinge)) in [&solved.pose, &wild.pose]
            .into_iter()
            .flat_map(|pose| limits.iter().map(move |limit| (pose, limit)))
        {
            let own = rig.pose.joint(joint).rotation.conjugate() * pose.joint(joint).rotation;
            let about = |axis: Vec3| 2.0 * (own.xyz().dot(axis) / own.w).atan();
            let kept = match is_hinge {
                true => {
                    own.xyz().reject_from(axis).length() < 1e-4
                        && (-0.1001..most + 1e-4).contains(&about(axis))
                }
                false => {
                    (own * Vec3::X).angle_between(Vec3::X) < most + 1e-3
                        && about(Vec3::X).abs() < 0.3001
                }
            };
            assert!(kept, "trial {trial}, joint {}", joint.index());
        }
    }
    println!("reached {reached} of 1000");
    assert!(reached >= 950, "reached {reached} of 1000");
}

#[test]
fn a_target_that_moves_smoothly_gives_joints_that_move_smoothly() {
    let random = &mut Random(4);
    for trial in 0..100 {
        let rig = rig(random);
        let ((least, length), chain, chord) =
            (range(&rig), rig.chain(), rig.points()[rig.joints.len() - 1].normalize());
        let (across, turn) = (chord.any_orthonormal_vector(), random.float() * 2.0);
        // In and out, through full extension, while swinging round.
        let at = |t: f32| {
            let distance = least + (length - least) * (0.6 + 0.45 * (t * 9.0).sin());
            rig.solve(
                &chain,
                &[Goal::at(Quat::from_axis_angle(across, turn * t) * chord * distance)],
            )
            .points
        };
        // A jump would stay as large however small the step; a limb that straightens goes as its root.
        for (from, to) in (0..100).map(|step| (step as f32 / 100.0, (step + 1) as f32 / 100.0)) {
            let (mut from, mut to) = (from, to);
            for _ in 0..12 {
                let (middle, [start, end]) = (from.midpoint(to), [from, to].map(at));
                if farthest(&start, &end) < 0.01 * length {
                    break;
                }
                (from, to) = if farthest(&start, &at(middle)) > farthest(&at(middle), &end) {
                    (from, middle)
                } else {
                    (middle, to)
                };
            }
            assert!(farthest(&at(from), &at(to)) < 0.01 * length, "trial {trial} at {from}");
        }
    }
}
