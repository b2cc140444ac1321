//! A simulated day of random commands.

#[path = "runtime/random.rs"]
#[allow(dead_code, reason = "other test programs use the rest")]
mod random;

use random::Random;
use sinew::player::{Detail, EventKind, IkId, Layer, LayerId, Snapshot};
use sinew::skin::Palette;
use sinew::{Buffers, Controller, Play, Player, Result, Skinning, Time};

const DAY: Time = Time::from_ticks(Time::SECOND.ticks() * 86_400);

/// Gives one of any command, to any layer but the top one.
fn command(
    player: &mut Player,
    random: &mut Random,
    solvers: &[IkId],
    snapshot: &mut Snapshot,
) -> Result<()> {
    let clip = player.asset().clips()[random.below(3)].clone();
    let how = [Play::once(), Play::looping(), Play::ping_pong()][random.below(3)];
    let (how, share) =
        (how.fade(random.float().abs()).speed(random.float() * 2.0), random.float().abs());
    let (layer, joint) =
        (player.layer_ids().nth(random.below(2)).unwrap(), player.asset().skeleton().joint("J2")?);
    match random.below(12) {
        0 => player.layer_mut(layer).play(clip, how)?,
        1 => player.layer_mut(layer).change(clip, how)?,
        2 if player.layer(layer).queued().len() < 4 => player.layer_mut(layer).queue(clip, how)?,
        3 => player.layer_mut(layer).stop(share)?,
        4 => player.layer_mut(layer).seek(random.float() * 3.0)?,
        5 => player.layer_mut(layer).fade_weight(share, 0.4)?,
        6 => player.add_rotation(joint, random.rotation())?,
        7 => player.clear_overrides(),
        8 => random.aim(player, solvers),
        9 => player
            .set_detail([Detail::FULL, Detail::FULL.every(3, 1).without_ik()][random.below(2)]),
        _ => {
            player.snapshot_into(snapshot);
            player.restore(snapshot)?;
        }
    }
    Ok(())
}

fn assert_rigid(player: &Player, buffers: &mut Buffers) {
    let Palette::DualQuats { rigid, stretch: None } = player.evaluate(buffers).palette() else {
        panic!("a rig without scale has come to stretch");
    };
    assert!(
        rigid
            .iter()
            .all(|bone| bone.rotation().is_normalized() && bone.translation().length() < 20.0)
    );
}

#[test]
fn after_a_day_clocks_are_exact_poses_are_sound_and_nothing_has_grown() {
    let random = &mut Random(7);
    let asset = random.asset(24, false, true);
    let (mut player, mut controller) =
        (Player::new(&asset), Controller::new(&asset, &random.machine()).unwrap());
    let [_, clock]: [LayerId; 2] =
        ["Upper", "Clock"].map(|name| player.add_layer(Layer::new(name).weight(0.3)).unwrap());
    player.layer_mut(clock).play("A", Play::looping().speed(0.75)).unwrap();
    let (solvers, mut buffers) =
        (random::rig_for_ik(&mut player).0, Buffers::new(&asset, Skinning::DualQuat));
    player.reserve();
    controller.reserve();
    let mut snapshot = Snapshot::from_bytes(Vec::with_capacity(4096));
    let (mut now, mut loops) = (Time::ZERO, 0);
    let allocations = allocation_counter::measure(|| {
        while now < DAY {
            let step = Time::from_ticks(random.below(Time::SECOND.ticks() as usize / 2) as i64);
            if random.below(3) == 0 {
                command(&mut player, random, &solvers, &mut snapshot).unwrap();
            }
            random.input(&mut controller);
            player.advance(step).and_then(|()| controller.advance(step)).unwrap();
            now += step;
            loops += player
                .events()
                .iter()
                .filter(|own| own.layer() == clock && own.kind() == EventKind::Loop)
                .count();
            assert!(
                player.root_motion().translation.is_finite()
                    && controller.root_motion().yaw.is_finite()
            );
            if random.below(200) == 0 {
                assert_rigid(&player, &mut buffers);
                assert_rigid(controller.player(), &mut buffers);
            }
        }
    });
    let (played, period) = (now.ticks() * 3 / 4, asset.clips()[0].end().ticks());
    assert_eq!(
        (loops as i64, player.layer(clock).exact_time().ticks()),
        (played / period, played % period)
    );
    assert_eq!(allocations.count_total, 0);
}
