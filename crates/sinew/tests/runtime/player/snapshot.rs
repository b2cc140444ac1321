use sinew::player::{Layer, Snapshot};
use sinew::{Play, Player};

use crate::fixtures::*;

fn fading() -> Player {
    let (skeleton, _) = chain::<1>();
    let mut player =
        player_of([slide("A", &skeleton, 0.0, 1.0), slide("B", &skeleton, 10.0, 10.0)]);
    player
        .play("A", Play::looping())
        .and_then(|()| player.play("B", Play::looping().fade(1.0)))
        .unwrap();
    player.update(0.5).unwrap();
    player
}

#[test]
fn a_save_game_outlives_a_new_export_with_the_clips_in_another_order() {
    let (skeleton, _) = chain::<2>();
    let mut player =
        player_of([slide("B", &skeleton, 20.0, 20.0), slide("A", &skeleton, 0.0, 2.0)]);
    player.restore(&Snapshot::from_bytes(fading().snapshot().as_bytes())).unwrap();
    assert_close(x_of(&player), 10.5, 1e-4);
}

#[test]
fn a_clip_made_at_run_time_must_be_given_back() {
    let mut player = fading();
    let marked = player.asset().clip("A").unwrap().with_marker("m", 0.5).unwrap();
    player.play(&marked, Play::once()).unwrap();
    let (snapshot, mut fresh) = (player.snapshot(), Player::new(player.asset()));
    assert_refused(fresh.restore(&snapshot), "restore_with");
    fresh.restore_with(&snapshot, std::slice::from_ref(&marked)).unwrap();
    assert_eq!(fresh.clip(), Some(&marked));
}

#[test]
fn a_snapshot_that_does_not_fit_is_refused_and_changes_nothing() {
    let snapshot = fading().snapshot();
    let mut other = player_of([slide("A", &chain::<1>().0, 0.0, 1.0)]);
    let before = other.snapshot();
    assert_refused(other.restore(&snapshot), "no clip named \"B\"");
    assert_refused(
        other.restore(&Snapshot::from_bytes(&snapshot.as_bytes()[..40])),
        "damaged or cut short",
    );
    assert_refused(other.restore(&Snapshot::default()), "not a snapshot");
    assert_eq!(other.snapshot(), before);
    other.add_layer(Layer::new("Top")).unwrap();
    assert_refused(other.restore(&before), "has 1 layers, but this character has 2");
}

#[test]
fn damage_behind_a_good_checksum_is_refused_or_plays() {
    let (original, mut restored) = (fading(), 0);
    let bytes = original.snapshot().as_bytes().to_vec();
    let end = bytes.len() - 4;
    for (index, value) in
        (8..end).flat_map(|index| [0, 1, 2, 0x7f, 0x80, 0xff].map(|value| (index, value)))
    {
        let (mut bytes, mut player) = (bytes.clone(), original.clone());
        bytes[index] = value;
        let checksum = crc32fast::hash(&bytes[..end]);
        bytes[end..].copy_from_slice(&checksum.to_le_bytes());
        if player.restore(&Snapshot::from_bytes(bytes)).is_err() {
            assert_eq!(player.snapshot(), original.snapshot());
            continue;
        }
        for _ in 0..8 {
            player.update(0.1).and_then(|()| player.play("A", Play::looping().fade(1.0))).unwrap();
            assert!(x_of(&player).is_finite());
        }
        restored += 1;
    }
    assert!(restored > 100);
}

#[test]
fn clips_made_from_one_are_told_apart_or_refused() {
    let mut player = fading();
    let plain = player.asset().clip("A").unwrap();
    let [early, late] = [0.25, 0.5].map(|time| plain.with_marker("m", time).unwrap());
    let clips = [early, plain.bake_model_space().unwrap(), late];
    player
        .play(&clips[1], Play::once())
        .and_then(|()| player.restore_with(&player.snapshot(), &clips))
        .unwrap();
    assert_eq!(player.clip(), Some(&clips[1]));
    player.play(&clips[2], Play::once()).unwrap();
    assert_refused(player.restore_with(&player.snapshot(), &clips), "several clips named \"A\"");
}

#[test]
fn a_fade_whose_weights_would_not_end_at_one_is_refused() {
    let skeleton = chain::<1>().0;
    let mut player = player_of([slide("A", &skeleton, 0.0, 1.0), slide("B", &skeleton, 0.0, 1.0)]);
    player
        .play("A", Play::looping())
        .and_then(|()| player.play("B", Play::looping().fade(1.0)))
        .unwrap();
    player.update(0.25).and_then(|()| player.play("A", Play::looping().fade(1.0))).unwrap();
    let mut bytes = player.snapshot().as_bytes().to_vec();
    // The first A's weight, which with B's 0.25 makes 1.
    let at = bytes.windows(4).position(|word| word == 0.75_f32.to_le_bytes()).unwrap();
    bytes[at..at + 4].copy_from_slice(&0.5_f32.to_le_bytes());
    let (covered, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(covered).to_le_bytes();
    assert_refused(
        player.restore(&sinew::player::Snapshot::from_bytes(bytes)),
        "a fade that cannot be",
    );
}
