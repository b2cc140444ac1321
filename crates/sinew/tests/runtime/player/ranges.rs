use sinew::player::{EventKind, LayerId};
use sinew::{Asset, Play, Player};

use crate::fixtures::*;

/// `Jab` has the range `Hit` from 0.2 to 0.4 s of its second.
fn jabbing(how: Play) -> Player {
    let (skeleton, _) = chain::<1>();
    let jab = slide("Jab", &skeleton, 0.0, 1.0).with_range("Hit", 0.2..0.4).unwrap();
    let mut player = player_of([jab, slide("Idle", &skeleton, 0.0, 0.0)]);
    player.play("Jab", how).unwrap();
    player
}

/// The events of ranges in a step, with `(` for a begin and `)` for an end.
fn brackets(player: &mut Player, seconds: f64) -> String {
    player.update(seconds).unwrap();
    let brackets = player.events().iter().filter_map(|event| match event.kind() {
        EventKind::RangeBegin("Hit") => Some('('),
        EventKind::RangeEnd("Hit") => Some(')'),
        _ => None,
    });
    brackets.collect()
}

#[test]
fn a_range_begins_and_ends_at_its_times_in_every_pass() {
    let mut player = jabbing(Play::looping());
    let steps = [0.19, 0.01, 0.19, 0.01, 2.0].map(|seconds| brackets(&mut player, seconds));
    assert_eq!(steps, ["", "(", "", ")", "()()"]);
}

#[test]
fn backwards_it_begins_at_its_end() {
    let mut player = jabbing(Play::once().speed(-1.0));
    assert_eq!([0.59, 0.01, 0.2].map(|seconds| brackets(&mut player, seconds)), ["", "(", ")"]);
}

#[test]
fn a_clip_that_starts_inside_a_range_begins_it() {
    assert_eq!(brackets(&mut jabbing(Play::once().start_at(0.3)), 0.01), "(");
}

#[test]
fn whatever_cuts_the_clip_short_ends_its_range() {
    let commands: [fn(&mut Player) -> sinew::Result<()>; 6] = [
        |player| player.play("Idle", Play::looping().cut()),
        |player| player.play("Idle", Play::looping().fade(5.0)),
        |player| player.play("Idle", Play::looping().inertial(5.0)),
        |player| player.play("Jab", Play::once()),
        |player| player.layer_mut(LayerId::BASE).stop(5.0),
        |player| player.seek(0.9),
    ];
    for (index, command) in commands.into_iter().enumerate() {
        let mut player = jabbing(Play::looping());
        assert_eq!(brackets(&mut player, 0.3), "(");
        command(&mut player).unwrap();
        assert_eq!(brackets(&mut player, 0.01), ")", "command {index}");
        assert_eq!(brackets(&mut player, 0.15), "", "command {index}");
    }
}

#[test]
fn an_open_range_is_in_a_snapshot_and_ranges_are_in_the_file() {
    let mut player = jabbing(Play::once());
    brackets(&mut player, 0.3);
    let asset = Asset::from_bytes(&player.asset().to_bytes().unwrap()).unwrap();
    let mut restored = Player::new(&asset);
    restored.restore(&player.snapshot()).unwrap();
    assert_eq!(brackets(&mut restored, 0.2), ")");
}

#[test]
fn a_range_outside_its_clip_or_of_no_length_is_refused() {
    let clip = slide("Jab", &chain::<1>().0, 0.0, 1.0);
    assert_refused(clip.with_range("Hit", 0.5..1.5), "outside the clip");
    assert_refused(clip.with_range("Hit", 0.5..0.5), "must end after it starts");
}
