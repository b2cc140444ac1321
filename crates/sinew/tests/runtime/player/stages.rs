use sinew::adjust::{Stage, StateReader, StateWriter};
use sinew::crowd::Crowd;
use sinew::glam::Vec3;
use sinew::ik::Body;
use sinew::{Buffers, JointId, Play, Player, Skinning, Time, Transform};

use crate::fixtures::*;
use crate::random::{self, Random};

/// Turns a joint about Z by 10 degrees a second.
#[derive(Clone, Debug)]
struct Spin(JointId, f32);

impl Stage for Spin {
    fn advance(&mut self, step: Time) {
        self.1 += step.seconds() as f32 * 10.0;
    }

    fn apply(&self, body: &mut Body<'_>) -> sinew::Result<()> {
        body.turn(self.0, rz(self.1))
    }

    fn save(&self, out: &mut StateWriter<'_>) {
        out.put(self.1);
    }

    fn restore(&mut self, input: &mut StateReader<'_>) {
        self.1 = input.get();
    }
}

fn plain() -> (Player, Spin) {
    let (skeleton, [root, _]) = chain::<2>();
    (player_of([slide("A", &skeleton, 0.0, 0.0)]), Spin(root, 0.0))
}

fn degrees(player: &Player) -> f32 {
    degrees_z(pose_of(player)[0].rotation)
}

#[test]
fn a_stage_runs_on_its_players_clock_and_evaluating_twice_changes_nothing() {
    let (mut player, spin) = plain();
    player.add_stage(spin).unwrap();
    player.set_speed(2.0).and_then(|()| player.update(1.0)).unwrap();
    player.set_paused(true);
    player.update(1.0).unwrap();
    assert_close(degrees(&player), 20.0, 1e-4);
    assert_eq!(pose_of(&player), pose_of(&player));
}

#[test]
fn a_stage_is_rolled_back_and_cloned_with_its_player() {
    let (mut player, spin) = plain();
    let before_it = player.snapshot();
    let spin = player.add_stage(spin).unwrap();
    player.update(1.0).unwrap();
    let snapshot = player.snapshot();
    let clone = player.clone();
    player.stage_mut(spin).unwrap().1 = 70.0;
    assert_eq!(clone.stage(spin).unwrap().1, 10.0);
    player.restore(&snapshot).unwrap();
    assert_close(degrees(&player), 10.0, 1e-4);
    player.restore(&before_it).unwrap();
    assert_close(degrees(&player), 0.0, 1e-4);
}

#[test]
fn another_players_stage_or_snapshot_is_refused() {
    let (mut player, spin) = plain();
    let mut without = player.clone();
    let spin = player.add_stage(spin).unwrap();
    assert_refused(without.stage(spin), "another player's");
    assert_refused(without.restore(&player.snapshot()), "has 1 stages");
}

#[test]
fn feet_in_a_crowd_give_the_bits_of_feet_alone() {
    let asset = Random(7).asset(40, false, false);
    let mut first = Player::new(&asset);
    let (_, feet) = random::rig_for_ik(&mut first);
    first.add_stage(feet).and_then(|_| first.play("A", Play::looping())).unwrap();
    let mut together = vec![first; 20];
    let mut alone = together.clone();
    let mut crowd = Crowd::new(&asset, Skinning::Linear);
    let mut buffers = Buffers::new(&asset, Skinning::Linear);
    for frame in 0..10 {
        for (index, player) in together.iter_mut().enumerate().chain(alone.iter_mut().enumerate()) {
            let place = Vec3::X * (index + frame) as f32 * 0.01;
            player.set_place(Transform::from_translation(place)).unwrap();
        }
        crowd.update_on(&mut together, 0.03, |_, above| random::ramp(above)).unwrap();
        for (index, player) in alone.iter_mut().enumerate() {
            player.update(0.03).unwrap();
            let frame = player.evaluate_on(&mut buffers, random::ramp).unwrap();
            assert_eq!(crowd.palette(index), frame.palette());
        }
    }
    assert_ne!(crowd.palette(0), crowd.palette(19));
}
