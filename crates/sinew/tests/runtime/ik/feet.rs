use sinew::glam::Vec3;
use sinew::ik::{Body, Feet, Ground, Scratch, TwoBone};
use sinew::pose::{ModelPose, Pose};
use sinew::{JointId, Skeleton, Transform};

use crate::fixtures::*;

/// From an ankle to its toe, which is on the floor.
const TOE: Vec3 = Vec3::new(0.0, -0.1, 0.2);

/// Hips 1 m up, slightly bent legs 0.2 m to each side, and ankles 0.1 m above the floor.
struct Walker {
    pose: Pose,
    feet: Feet,
    /// The pelvis and the two ankles.
    joints: [JointId; 3],
}

impl Walker {
    fn new() -> Self {
        Self::with_first_knee_at_rest(rx(0.0))
    }

    fn with_first_knee_at_rest(bend: sinew::glam::Quat) -> Self {
        let mut builder = Skeleton::builder();
        let mut add = |parent: Option<JointId>, offset: [f32; 3]| {
            let is_first_knee = parent.map(JointId::index) == Some(1);
            let rotation = if is_first_knee { bend } else { rx(0.0) };
            builder.add(
                "",
                parent,
                Transform { rotation, ..Transform::from_translation(offset.into()) },
            )
        };
        let pelvis = add(None, [0.0, 1.0, 0.0]);
        let legs = [0.2, -0.2].map(|x| {
            let hip = add(Some(pelvis), [x, 0.0, 0.0]);
            let knee = add(Some(hip), [0.0, -0.45, 0.1]);
            let ankle = add(Some(knee), [0.0, -0.45, -0.1]);
            add(Some(ankle), TOE.into());
            [hip, knee, ankle]
        });
        let skeleton = builder.build().unwrap();
        let limbs =
            legs.map(|[hip, knee, ankle]| TwoBone::new(&skeleton, hip, knee, ankle).unwrap());
        Self {
            pose: Pose::new(&skeleton),
            feet: Feet::new(&skeleton, pelvis, limbs).unwrap(),
            joints: [pelvis, legs[0][2], legs[1][2]],
        }
    }

    /// The joints in the world after a frame, and the first sole's up.
    fn frame(&mut self, at: Vec3, ground: impl Fn(Vec3) -> Option<Ground>) -> ([Vec3; 3], Vec3) {
        let (mut pose, mut model, mut scratch) =
            (self.pose.clone(), ModelPose::new(self.pose.skeleton()), Scratch::default());
        pose.to_model(&mut model).unwrap();
        let mut body = Body::new(&mut pose, &mut model, &mut scratch).unwrap();
        self.feet.place(&mut body, Transform::from_translation(at), 1.0 / 60.0, ground).unwrap();
        (
            self.joints.map(|joint| model.joint(joint).translation() + at),
            model.joint(self.joints[1]).transform_vector(Vec3::Y),
        )
    }
}

fn level(height: impl Fn(Vec3) -> f32) -> impl Fn(Vec3) -> Option<Ground> {
    move |above| Some(Ground::new(above.with_y(height(above)), Vec3::Y))
}

#[test]
fn on_a_slope_the_pelvis_drops_and_the_soles_lie_on_the_ground() {
    let normal = rz(20.0) * Vec3::Y;
    let slope =
        |above: Vec3| Some(Ground::new(above.with_y(above.x * 20_f32.to_radians().tan()), normal));
    let ([pelvis, left, right], up) = Walker::new().frame(Vec3::ZERO, slope);
    [left, right].into_iter().for_each(|ankle| assert_close(ankle.dot(normal), 0.1, 1e-3));
    assert_close(pelvis.y - right.y, 0.9, 1e-3);
    assert_near(up, normal, 1e-4);
}

#[test]
fn a_swinging_foot_keeps_its_lift() {
    let mut walker = Walker::new();
    let knee = walker.pose.skeleton().parent(walker.joints[1]).unwrap();
    walker.pose.set_rotation(knee, rx(60.0));
    let lifted = walker.animated_height();
    let ([_, left, right], _) =
        walker.frame(Vec3::ZERO, level(|at| if at.x > 0.0 { 0.15 } else { 0.0 }));
    assert_close(left.y, lifted + 0.15, 1e-3);
    assert_close(right.y, 0.1, 1e-3);
    assert!(!walker.feet.is_planted(0) && walker.feet.is_planted(1));
}

impl Walker {
    /// The first ankle's height as it is animated.
    fn animated_height(&self) -> f32 {
        let mut model = ModelPose::new(self.pose.skeleton());
        self.pose.to_model(&mut model).unwrap();
        model.joint(self.joints[1]).translation().y
    }
}

#[test]
fn a_planted_foot_stays_while_the_character_drifts_and_is_then_dragged() {
    let mut walker = Walker::new();
    for frame in 0..=100 {
        let ([_, left, _], _) = walker.frame(Vec3::Z * frame as f32 * 0.005, level(|_| 0.0));
        let dragged = (frame as f32 * 0.005 - 0.15 * 0.85_f32.sqrt()).max(0.0);
        assert_near(left, [0.2, 0.1, dragged], 1e-3);
    }
}

#[test]
fn after_a_teleport_the_feet_stand_where_the_clip_has_them() {
    for there in [Vec3::new(30.0, 4.0, -7.0), Vec3::Z * 0.6] {
        let mut walker = Walker::new();
        walker.frame(Vec3::ZERO, level(|_| 0.0));
        let ([_, left, _], _) = walker.frame(there, level(|_| there.y + 0.2));
        assert_near(left - there, [0.2, 0.3, 0.0], 1e-3);
    }
}

#[test]
fn in_the_air_and_over_a_ledge_the_feet_fade_back_to_the_clip() {
    for airborne in [true, false] {
        let mut walker = Walker::new();
        let (mut before, _) = walker.frame(Vec3::ZERO, level(|_| -0.2));
        assert_close(before[1].y, -0.1, 1e-3);
        walker.feet.set_airborne(airborne);
        for _ in 0..10 {
            let (now, _) = walker.frame(Vec3::ZERO, level(|_| if airborne { -0.2 } else { -3.0 }));
            assert!(farthest(&before, &now) < 0.03);
            before = now;
        }
        assert!(
            farthest(&before, &[Vec3::Y, Vec3::new(0.2, 0.1, 0.0), Vec3::new(-0.2, 0.1, 0.0)])
                < 1e-6
        );
    }
}

#[test]
fn the_edge_of_a_stair_is_no_pop() {
    let mut walker = Walker::new();
    let (mut before, _) = walker.frame(Vec3::ZERO, level(|_| 0.0));
    for _ in 0..10 {
        let (now, _) = walker.frame(Vec3::ZERO, level(|at| if at.x > 0.0 { 0.2 } else { 0.0 }));
        assert!(now[1].distance(before[1]) < 0.06);
        before = now;
    }
    assert_close(before[1].y, 0.3, 1e-3);
}

#[test]
fn a_foot_that_a_blend_has_pushed_through_the_floor_stands_on_it() {
    let mut walker = Walker::new();
    walker.pose.set_translation(walker.joints[0], Vec3::Y * 0.93);
    let ([pelvis, left, _], _) = walker.frame(Vec3::ZERO, level(|_| 0.0));
    assert_close(left.y, 0.1, 1e-3);
    assert_close(pelvis.y, 0.93, 1e-5);
}

#[test]
fn a_jump_or_a_rising_lift_does_not_pull_the_body_down() {
    for airborne in [true, false] {
        let mut walker = Walker::new();
        for frame in 0..12 {
            let height = frame as f32 * 5.0 / 60.0;
            walker.feet.set_airborne(airborne && frame > 0);
            let ([pelvis, ..], _) = walker.frame(Vec3::Y * height, level(|_| height));
            assert_close(pelvis.y - height, 1.0, 1e-4);
        }
    }
}

#[test]
fn a_foot_that_skims_the_ground_is_planted_only_once_it_stops() {
    let mut walker = Walker::new();
    for (forward, up, planted) in
        [(0.0, 0.2, false), (0.05, 0.0, false), (0.1, 0.0, false), (0.1, 0.0, true)]
    {
        walker.pose.set_translation(walker.joints[0], Vec3::new(0.0, 1.0 + up, forward));
        let ([_, left, _], _) = walker.frame(Vec3::ZERO, level(|_| 0.0));
        assert_eq!(walker.feet.is_planted(0), planted);
        assert_close(left.z, forward, 1e-4);
    }
}

#[test]
fn a_foot_whose_heel_rises_is_held_by_its_toe() {
    let mut walker = Walker::new();
    for frame in 0..=20 {
        // The clip rolls the foot over a toe that stays put, while the character drifts.
        let roll = rx(frame as f32 * 2.0);
        walker.pose.set_rotation(walker.joints[1], roll);
        walker.pose.set_translation(walker.joints[0], Vec3::Y + TOE - roll * TOE);
        let ([_, ankle, _], _) = walker.frame(Vec3::Z * frame as f32 * 0.004, level(|_| 0.0));
        assert_near(ankle + roll * TOE, [0.2, 0.0, 0.2], 1e-3);
        assert!(walker.feet.is_planted(0));
    }
}

#[test]
fn a_foot_that_is_raised_in_the_rest_pose_still_comes_down() {
    let mut walker = Walker::with_first_knee_at_rest(rx(90.0));
    walker.pose.set_rotation(walker.pose.skeleton().parent(walker.joints[1]).unwrap(), rx(0.0));
    let ([_, left, right], _) = walker.frame(Vec3::ZERO, level(|_| 0.0));
    [left, right].into_iter().for_each(|ankle| assert_close(ankle.y, 0.1, 1e-3));
}

#[test]
fn feet_meet_the_ground_under_a_plan_of_the_games() {
    let Walker { pose, feet, joints } = Walker::new();
    let asset = sinew::Asset::builder(pose.skeleton()).build().unwrap();
    let mut player = sinew::Player::new(&asset);
    player.add_stage(feet).unwrap();
    let mut plan = sinew::plan::Plan::new();
    plan.add(sinew::plan::Sample::pose(&pose)).unwrap();
    let mut buffers = sinew::Buffers::new(&asset, sinew::Skinning::Linear);
    let frame = player.evaluate_plan_on(&plan, &mut buffers, level(|_| -0.2)).unwrap();
    assert_close(frame.joint(joints[0]).translation().y, 0.8, 1e-3);
}
