use sinew::glam::Vec3;
use sinew_mannequin::{CROUCH_WALK_SPEED, RUN_SPEED, WALK_SPEED, asset};

use crate::figure::{FRAME_RATE, Figure, frames, poses};

const GAITS: [(&str, f32); 3] =
    [("Walk", WALK_SPEED), ("Run", RUN_SPEED), ("CrouchWalk", CROUCH_WALK_SPEED)];
const ON_THE_SPOT: [&str; 5] = ["Idle", "Crouch", "JumpUp", "JumpDown", "Attack"];
/// A vertex this near to y = 0 touches the ground.
const TOUCHING: f32 = 0.002;
/// Two clips hold the same pose if no vertex differs by more than their compression can explain.
const SAME: f32 = 0.0005;

fn every_clip() -> impl Iterator<Item = (&'static str, f32)> {
    GAITS.into_iter().chain(ON_THE_SPOT.map(|clip| (clip, 0.0)))
}

#[test]
fn loops_close_without_a_jump_or_a_jolt() {
    for clip in ["Idle", "Walk", "Run", "Crouch", "CrouchWalk"] {
        let frames = frames(clip);
        let last = frames.len() - 1;
        assert!(frames[0].distance(&frames[last]) < SAME, "{clip}");
        let jolt = |[before, now, after]: [&Figure; 3]| {
            let each = before.vertices.iter().zip(&now.vertices).zip(&after.vertices);
            each.map(|((a, b), c)| (a + c - 2.0 * b).length()).fold(0.0, f32::max)
        };
        let inside = frames.windows(3).map(|f| jolt([&f[0], &f[1], &f[2]])).fold(0.0, f32::max);
        assert!(jolt([&frames[last - 1], &frames[0], &frames[1]]) < inside + SAME, "{clip}");
    }
}

#[test]
fn one_shots_join_idle_and_each_other() {
    let [idle, up, down, attack] = ["Idle", "JumpUp", "JumpDown", "Attack"].map(frames);
    assert!(up.last().unwrap().distance(&down[0]) < SAME);
    for end in [&up[0], down.last().unwrap(), &attack[0], attack.last().unwrap()] {
        assert!(end.distance(&idle[0]) < SAME);
    }
}

#[test]
fn nothing_sinks_into_the_ground_even_between_frames() {
    let asset = asset();
    for clip in asset.clips() {
        for (step, pose) in poses(clip, 2.0 * FRAME_RATE).enumerate() {
            // Between two frames a leg turns on an arc where the ground is its chord.
            let allowed = if step % 2 == 0 { TOUCHING } else { 0.01 };
            let lowest = Figure::new(&asset, &pose).lowest();
            assert!(lowest.y > -allowed, "{} at half-frame {step}: {lowest}", clip.name());
        }
    }
}

#[test]
fn only_running_and_jumping_leave_the_ground() {
    for (clip, _) in every_clip() {
        let flies = frames(clip).iter().any(|figure| figure.lowest().y > TOUCHING);
        assert_eq!(flies, ["Run", "JumpUp", "JumpDown"].contains(&clip), "{clip}");
    }
}

#[test]
fn whatever_touches_the_ground_moves_with_it() {
    for (clip, speed) in every_clip() {
        let mut contacts = 0;
        for (frame, pair) in frames(clip).windows(2).enumerate() {
            let moves = pair[0].vertices.iter().zip(&pair[1].vertices);
            for (from, to) in moves.filter(|(from, to)| from.y.max(to.y) < TOUCHING / 2.0) {
                let slip = (to - from + Vec3::Z * speed / FRAME_RATE).length();
                assert!(slip < 0.002, "{clip} at frame {frame}: {from} slips by {slip}");
                contacts += 1;
            }
        }
        assert!(contacts > 100, "{clip}");
    }
}

#[test]
fn gaits_land_on_the_left_heel_at_the_start_and_the_right_halfway() {
    for (clip, _) in GAITS {
        let frames = frames(clip);
        let last = frames.len() - 1;
        for (foot, frame) in [("Foot.L", last), ("Foot.R", last / 2)] {
            let ankle = frames[frame].place(foot);
            let touching = |figure: &Figure| -> Vec<Vec3> {
                let ahead = figure.vertices.iter().copied().filter(|vertex| vertex.z > 0.15);
                ahead.filter(|vertex| vertex.y < TOUCHING).collect()
            };
            let heel = touching(&frames[frame]);
            assert!(touching(&frames[frame - 1]).is_empty() && !heel.is_empty(), "{clip} {foot}");
            assert!(heel.iter().all(|v| v.z < ankle.z && v.x * ankle.x > 0.0), "{clip} {foot}");
        }
    }
}

#[test]
fn the_chest_and_arms_swing_against_the_hips_and_legs() {
    for (clip, _) in GAITS {
        let landing = &frames(clip)[0];
        let lead =
            |limb| landing.place(&format!("{limb}.L")).z - landing.place(&format!("{limb}.R")).z;
        assert!(lead("Thigh") > 0.0 && lead("Foot") > 0.4, "{clip}");
        assert!(lead("UpperArm") < 0.0 && lead("Hand") < -0.05, "{clip}");
    }
}

#[test]
fn knees_bend_forward_and_never_lock() {
    for (clip, _) in every_clip() {
        for (frame, figure) in frames(clip).iter().enumerate() {
            for side in ["L", "R"] {
                let [hip, knee, ankle] =
                    ["Thigh", "Shin", "Foot"].map(|joint| figure.place(&format!("{joint}.{side}")));
                let bend = (knee - hip).normalize().cross((ankle - knee).normalize()).x;
                assert!(bend > 0.05, "{clip} at frame {frame}: {side} bends by {bend}");
            }
        }
    }
}

#[test]
fn a_jump_flies_under_gravity() {
    for clip in ["JumpUp", "JumpDown"] {
        let mut flight = frames(clip);
        flight.retain(|figure| figure.lowest().y > TOUCHING);
        assert!(flight.len() > 5);
        for three in flight.windows(3) {
            let [a, b, c] = [0, 1, 2].map(|frame| three[frame].place("Hips").y);
            let acceleration = (a + c - 2.0 * b) * FRAME_RATE * FRAME_RATE;
            assert!((acceleration + 9.81).abs() < 0.4, "{clip}: {acceleration}");
        }
    }
}
