//! A character with feet, inertial transitions and nested machines, restored at any frame.

use fastrand::Rng;
use sinew::adjust::StageId;
use sinew::glam::Vec3;
use sinew::ik::{Feet, Ground};
use sinew::machine::LayerId;
use sinew::player::Snapshot;
use sinew::pose::Pose;
use sinew::{Buffers, Controller, Play, Skinning, Transform};

use crate::nesting::fighter;

fn stairs(above: Vec3) -> Option<Ground> {
    Some(Ground::new(above.with_y((above.z / 0.3).floor() * 0.05), Vec3::Y))
}

/// Plays one frame with a random command, and gives all that a game could see of it.
fn frame(hero: &mut Controller, feet: StageId<Feet>, seed: u64, index: u64) -> String {
    let rng = &mut Rng::with_seed(seed * 1000 + index);
    let machine = hero.machine().clone();
    let rest = Pose::new(hero.asset().skeleton());
    match rng.u8(..24) {
        0 | 1 => hero.trigger(machine.trigger(["JUMP", "ATTACK"][rng.usize(..2)]).unwrap()),
        2 | 3 => hero
            .set_flag(machine.flag(["HURT", "FALLING"][rng.usize(..2)]).unwrap(), rng.u8(..4) == 0),
        4..8 => hero.set_float(machine.float("speed").unwrap(), rng.f32() * 4.0).unwrap(),
        8 => hero
            .play_one_off(LayerId::BASE, "Attack", Play::once().inertial(0.2).mirrored())
            .unwrap(),
        9 => hero.layer_mut(LayerId::BASE).play_pose(&rest, Play::once()).unwrap(),
        10 | 11 => hero.end_one_off(LayerId::BASE),
        12 => hero.stage_mut(feet).unwrap().set_airborne(rng.u8(..3) == 0),
        _ => {}
    }
    hero.update(rng.f32() * 0.06).unwrap();
    let place = stairs(Vec3::Z * index as f32 * 0.02).unwrap().point;
    hero.set_place(Transform::from_translation(place)).unwrap();
    let mut buffers = Buffers::new(hero.asset(), Skinning::Linear);
    let frame = hero.evaluate_on(&mut buffers, stairs).unwrap();
    format!("{:?}", (frame.palette(), hero.events(), hero.state_events(), hero.snapshot()))
}

#[test]
fn restored_at_a_random_frame_it_goes_on_bit_for_bit() {
    let mut first = fighter();
    let feet = Feet::humanoid(first.asset().skeleton()).unwrap();
    let feet = first.add_stage(feet).unwrap();
    for seed in 0..60 {
        let cut = Rng::with_seed(seed).u64(1..60);
        let mut original = first.clone();
        // The other has had a life of its own, so nothing is right by being new.
        let mut restored = first.clone();
        for index in 0..cut {
            frame(&mut original, feet, seed, index);
            frame(&mut restored, feet, seed + 100, index);
        }
        restored.restore(&Snapshot::from_bytes(original.snapshot().as_bytes())).unwrap();
        for index in cut..cut + 30 {
            let [a, b] = [&mut original, &mut restored].map(|hero| frame(hero, feet, seed, index));
            assert!(a == b, "seed {seed} parts at frame {index}, after a restore at {cut}");
        }
    }
}
