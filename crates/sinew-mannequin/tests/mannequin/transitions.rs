//! Inertial transitions from walk to run to jump.

use sinew::glam::Vec3;
use sinew::{Buffers, Play, Player, Skinning};

const CLIPS: [&str; 3] = ["Walk", "Run", "JumpUp"];
const STEP: f32 = 1.0 / 60.0;

/// For each joint, the most that its velocity in model space changes from one frame to the next.
fn largest_jumps(mut command: impl FnMut(&mut Player, usize), frames: usize) -> Vec<f32> {
    let hero = sinew_mannequin::unarmed();
    let mut player = Player::new(&hero);
    let mut buffers = Buffers::new(&hero, Skinning::Linear);
    let places = (0..frames).map(|frame| {
        command(&mut player, frame);
        player.update(STEP).unwrap();
        let pose = player.evaluate(&mut buffers);
        hero.skeleton().joints().map(|joint| pose.joint(joint).translation()).collect()
    });
    let places: Vec<Vec<Vec3>> = places.collect();
    let jump = |joint: usize| {
        let jumps = places.windows(3).map(|at| at[0][joint] - 2.0 * at[1][joint] + at[2][joint]);
        jumps.map(|jump| jump.length() / STEP).fold(0.0, f32::max)
    };
    (0..hero.skeleton().len()).map(jump).collect()
}

fn how(clip: &str) -> Play {
    if clip == "JumpUp" { Play::once() } else { Play::looping() }
}

/// For each joint, its largest jump in any of the clips alone.
fn jumps_in_clips() -> Vec<f32> {
    let each = CLIPS.map(|clip| {
        let frames = if clip == "JumpUp" { 40 } else { 130 };
        largest_jumps(|player, _| player.change(clip, how(clip)).unwrap(), frames)
    });
    (0..each[0].len()).map(|joint| largest(each.iter().map(|jumps| jumps[joint]))).collect()
}

/// After a walk of any length, goes to the next clip on every third frame, so many times.
fn jumps_in_transitions(blend: fn(Play) -> Play, switches: usize, frames: usize) -> Vec<Vec<f32>> {
    let after = |start: usize| {
        let switch = |player: &mut Player, frame: usize| {
            let clip = CLIPS[((frame + 3).saturating_sub(start) / 3).min(switches) % 3];
            player.change(clip, blend(how(clip))).unwrap();
        };
        largest_jumps(switch, start + frames)
    };
    (3..70).step_by(4).map(after).collect()
}

fn largest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}

#[test]
fn interrupted_on_every_third_frame_no_joint_jumps_by_5_percent_more_than_it_does_in_the_clips() {
    let limits = jumps_in_clips();
    let worst = |blend| {
        let runs = jumps_in_transitions(blend, usize::MAX, 90);
        // The root never moves.
        largest(
            runs.iter()
                .flat_map(|jumps| jumps.iter().zip(&limits).skip(1))
                .map(|(jump, limit)| jump / limit),
        )
    };
    let inertial = worst(|how| how.inertial(0.25));
    let faded = worst(|how| how.fade(0.25));
    assert!(inertial <= 1.05 && faded > 1.05, "inertial {inertial}, cross-fade {faded}");
}

#[test]
fn to_the_end_of_the_transition_no_jump_is_5_percent_above_the_largest_in_the_clips() {
    let worst =
        largest(jumps_in_transitions(|how| how.inertial(0.25), 2, 40).into_iter().flatten());
    let limit = largest(jumps_in_clips().into_iter());
    assert!(worst <= limit * 1.05, "{worst} against {limit}");
}
