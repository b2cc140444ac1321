//! When events fire, and what a refused call leaves.

use sinew::clip::Level;

use crate::bbmod::{Files, RATE};
use crate::poses::stepping;
use crate::runner::{Extension, call, extension, try_call};

const END: &str = "bbmod_ev_animation_end";

/// Each event of so many updates, with the number of its update.
fn fired(extension: &Extension, player: f64, updates: u32) -> Vec<(u32, String)> {
    let mut fired = Vec::new();
    for update in 1..=updates {
        for event in 0..call!(extension, player_update, player, 1.0 / RATE) as u32 {
            let name = try_call!(extension, player_event_name, player, f64::from(event));
            fired.push((update, name.unwrap()));
        }
    }
    fired
}

#[test]
fn an_event_on_the_last_frame_fires_once_and_one_outside_never() {
    let (extension, files) = (extension(), Files::mannequin(Level::ParentSpace));
    let (model, clips) = files.load(&extension);
    let length = files.clips[1].1.frame_count;
    for (frame, name) in
        [(-5.0, "early"), (f64::from(length - 1), "last"), (f64::from(length), "late")]
    {
        call!(extension, clip_add_event, clips[1], frame, name);
    }
    let player = stepping(&extension, model, clips[1], 0.0);
    assert_eq!(
        fired(&extension, player, length + 5),
        [(length - 1, "last".into()), (length, END.into())]
    );
}

#[test]
fn a_clip_that_cross_fades_into_itself_ends_once() {
    let (extension, files) = (extension(), Files::mannequin(Level::ParentSpace));
    let (model, clips) = files.load(&extension);
    let length = files.clips[1].1.frame_count;
    let player = stepping(&extension, model, clips[1], 0.0);
    for _ in 0..2 {
        assert_eq!(fired(&extension, player, length - 2), []);
        call!(extension, player_play, player, clips[1], 0.0, 6.0 / RATE, 1.0);
    }
    assert_eq!(fired(&extension, player, length + 5), [(length, END.into())]);
}

#[test]
fn the_first_frames_event_waits_for_the_transition() {
    let (extension, files) = (extension(), Files::mannequin(Level::ParentSpace));
    let (model, clips) = files.load(&extension);
    call!(extension, clip_add_event, clips[1], 0.0, "first");
    call!(extension, clip_add_event, clips[1], 3.0, "hit");
    let player = stepping(&extension, model, clips[0], 1.0);
    call!(extension, player_play, player, clips[1], 0.0, 4.0 / RATE, 0.0);
    assert_eq!(fired(&extension, player, 8), [(4, "first".into()), (7, "hit".into())]);
}

#[test]
fn a_refused_play_or_crowd_update_changes_nothing() {
    let (extension, files) = (extension(), Files::mannequin(Level::ParentSpace));
    let (model, clips) = files.load(&extension);
    let [player, other] = [0; 2].map(|_| stepping(&extension, model, clips[0], 1.0));
    assert!(try_call!(extension, player_play, player, clips[1], 0.0, 1e5, 0.0).is_err());
    let records = bytemuck::cast_slice(&[player, 0.1, other, f64::NAN]).to_vec();
    let mut buffer = [records, vec![0; files.pose_size() * 2]].concat();
    let refused = try_call!(extension, crowd_update, 2.0, &mut buffer, buffer.len() as f64);
    assert!(refused.unwrap_err().contains("member 1"));
    call!(extension, player_update, player, 2.0 / RATE);
    assert!((call!(extension, player_time, player) - 2.0 / RATE).abs() < 1e-9);
}
