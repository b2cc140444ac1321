//! The same poses at the same times as BBMOD's player.

use sinew::clip::Level;
use sinew::glam::{DQuat, DVec3};
use sinew_bbmod::document::{ClipFile, ModelFile};

use crate::bbmod::{Files, RATE, Rigid, distance};
use crate::runner::{Extension, call, extension, try_call};

/// For a point a metre from the origin.
pub const TOLERANCE: f64 = 3.3e-3;

pub fn stepping(extension: &Extension, model: f64, clip: f64, loops: f64) -> f64 {
    let player = call!(extension, player_create, model);
    call!(extension, player_set_interpolation, player, 0.0);
    call!(extension, player_play, player, clip, loops, 0.0, 0.0);
    player
}

fn assert_plays_every_clip(files: &Files) {
    let extension = extension();
    let (model, clips) = files.load(&extension);
    for (index, (name, file)) in files.clips.iter().enumerate() {
        let player = stepping(&extension, model, clips[index], 1.0);
        let mut seconds = 0.0;
        for step in 0..150 {
            let step = 0.0071 + f64::from(step % 7) * 0.0053;
            seconds += step;
            call!(extension, player_update, player, step);
            let frame =
                (seconds * file.rate).round_ties_even() as usize % file.frame_count as usize;
            let expected = files.pose(index, frame);
            let apart = distance(&files.shown(&extension, player)[..expected.len()], &expected);
            assert!(apart < TOLERANCE, "{name} is {apart} off in frame {frame}");
        }
    }
}

#[test]
fn at_each_level_the_pose_is_that_of_the_nearest_frame() {
    for level in [Level::ParentSpace, Level::ModelSpace, Level::ShaderReady] {
        assert_plays_every_clip(&Files::mannequin(level));
    }
}

#[test]
#[ignore = "it needs SINEW_BBMOD, the path of a model with its clips beside it"]
fn so_it_is_for_real_files() {
    let path = std::env::var_os("SINEW_BBMOD").unwrap();
    let clips = sinew_bbmod::clips_beside(&path).into_iter();
    let clips = Vec::from_iter(
        clips.map(|path| (path.display().to_string(), ClipFile::load(path).unwrap())),
    );
    assert!(!clips.is_empty());
    assert_plays_every_clip(&Files { model: ModelFile::load(&path).unwrap(), clips });
}

#[test]
fn a_transition_goes_from_the_frozen_frame_to_the_first_and_then_the_clip_starts() {
    let (extension, files) = (extension(), Files::mannequin(Level::ParentSpace));
    let (model, clips) = files.load(&extension);
    let player = stepping(&extension, model, clips[0], 1.0);
    call!(extension, player_update, player, 5.0 / RATE);
    call!(extension, player_play, player, clips[1], 0.0, 4.0 / RATE, 0.0);
    call!(extension, player_update, player, 2.0 / RATE);
    let halfway = |(a, b): (Rigid, Rigid)| Rigid {
        rotation: a.rotation.slerp(b.rotation, 0.5),
        translation: a.translation.lerp(b.translation, 0.5),
    };
    let locals =
        Vec::from_iter(files.locals(0, 5).into_iter().zip(files.locals(1, 0)).map(halfway));
    assert!(
        distance(&files.shown(&extension, player), &files.skinned(files.worlds(&locals)))
            < TOLERANCE
    );
    for (frames, expected) in [(2.0, 0), (6.0, 6)] {
        call!(extension, player_update, player, frames / RATE);
        assert!(distance(&files.shown(&extension, player), &files.pose(1, expected)) < TOLERANCE);
    }
}

#[test]
fn overrides_replace_a_nodes_position_and_rotation_and_turn_it_further() {
    let (extension, files) = (extension(), Files::mannequin(Level::ParentSpace));
    let (model, clips) = files.load(&extension);
    let player = stepping(&extension, model, clips[0], 1.0);
    let (spine, arm) = (files.node("Spine"), files.node("UpperArm.L"));
    let turn = DQuat::from_xyzw(0.6, 0.0, 0.0, 0.8);
    call!(extension, player_set_position, player, spine as f64, 0.1, 0.2, 0.3);
    call!(extension, player_set_rotation, player, spine as f64, 0.0, 0.0, 0.6, 0.0, 0.8);
    call!(extension, player_set_rotation, player, arm as f64, 1.0, turn.x, turn.y, turn.z, turn.w);
    let mut locals = files.locals(0, 0);
    call!(extension, player_animated_node, player, spine as f64);
    let animated =
        Rigid::of(std::array::from_fn(|part| call!(extension, result, part as f64) as f32));
    assert!(distance(&[animated], &[locals[spine]]) < TOLERANCE);

    locals[spine] = Rigid {
        rotation: DQuat::from_xyzw(0.0, 0.6, 0.0, 0.8),
        translation: DVec3::new(0.1, 0.2, 0.3),
    };
    locals[arm].rotation = turn * locals[arm].rotation;
    assert!(
        distance(&files.shown(&extension, player), &files.skinned(files.worlds(&locals)))
            < TOLERANCE
    );
}

#[test]
fn events_fire_once_in_their_frames_and_a_clip_that_ends_holds_its_last() {
    let (extension, files) = (extension(), Files::mannequin(Level::ParentSpace));
    let (model, clips) = files.load(&extension);
    call!(extension, clip_add_event, clips[1], 3.0, "hit");
    let length = files.clips[1].1.frame_count;
    for (loops, last) in [(0.0, "bbmod_ev_animation_end"), (1.0, "bbmod_ev_animation_loop")] {
        let player = stepping(&extension, model, clips[1], loops);
        let mut fired = Vec::new();
        for frame in 1..=length + 2 {
            for event in 0..call!(extension, player_update, player, 1.0 / RATE) as u32 {
                fired.push((
                    frame,
                    try_call!(extension, player_event_name, player, f64::from(event)).unwrap(),
                ));
            }
        }
        assert_eq!(fired, [(3, "hit".into()), (length, last.into())]);
        let shown = if loops == 1.0 { 2 } else { length as usize - 1 };
        assert!(distance(&files.shown(&extension, player), &files.pose(1, shown)) < TOLERANCE);
    }
}
