//! Times 1,000 characters through the extension's calls and through Rust: `bench MODEL.bbmod CLIP.bbanim`.

#![allow(unsafe_code, reason = "it calls the exports as GameMaker does")]

extern crate sinew_gamemaker;

use std::hint::black_box;
use std::time::Instant;

use sinew::crowd::Crowd;
use sinew::{Buffers, Play, Player, Skinning};
use sinew_bbmod::Model;
use sinew_bbmod::document::{ClipFile, ModelFile};

const COUNT: usize = 1000;
const STEP: f64 = 1.0 / 60.0;

unsafe extern "C" {
    fn sinew_native_model_load(bytes: *mut u8, size: f64) -> f64;
    fn sinew_native_clip_load(model: f64, bytes: *mut u8, size: f64) -> f64;
    safe fn sinew_native_player_create(model: f64) -> f64;
    safe fn sinew_native_player_play(
        player: f64,
        clip: f64,
        loops: f64,
        transition: f64,
        is_cross_fade: f64,
    ) -> f64;
    safe fn sinew_native_player_update(player: f64, seconds: f64) -> f64;
    safe fn sinew_native_player_time(player: f64) -> f64;
    fn sinew_native_player_pose(player: f64, bytes: *mut u8, size: f64) -> f64;
    fn sinew_native_crowd_update(count: f64, bytes: *mut u8, size: f64) -> f64;
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let files = std::env::args_os().skip(1).map(std::fs::read).collect::<Result<Vec<_>, _>>()?;
    let [mut model_file, mut clip_file] =
        <[_; 2]>::try_from(files).map_err(|_| "give a model and a clip")?;
    let model = Model::for_pose_array(&ModelFile::from_bytes(&model_file)?)?;
    let clip = model.clip("Clip", &ClipFile::from_bytes(&clip_file)?)?;
    // SAFETY: here and below, each address has as many bytes as is said.
    let native_model =
        unsafe { sinew_native_model_load(model_file.as_mut_ptr(), model_file.len() as f64) };
    let native_clip = unsafe {
        sinew_native_clip_load(native_model, clip_file.as_mut_ptr(), clip_file.len() as f64)
    };

    let (mut players, mut handles) = (Vec::new(), Vec::new());
    for index in 0..COUNT {
        let start = index as f64 * 0.618 % 1.0 * clip.end().seconds();
        let mut player = Player::new(model.asset());
        player.play(&clip, Play::looping())?;
        player.update(start)?;
        players.push(player);
        let handle = sinew_native_player_create(native_model);
        sinew_native_player_play(handle, native_clip, 1.0, 0.0, 0.0);
        sinew_native_player_update(handle, start);
        handles.push(handle);
    }
    let mut buffers = Buffers::new(model.asset(), Skinning::DualQuat);
    let mut crowd = Crowd::new(model.asset(), Skinning::DualQuat);
    let mut memory = vec![0.0; COUNT * (2 + model.asset().skin().len() * 4)];
    let size = size_of_val(&memory[..]) as f64;

    let mut least = [f64::MAX; 4];
    for way in (0..4).cycle().take(400) {
        let start = Instant::now();
        match way {
            0 => players.iter_mut().try_for_each(|player| {
                player.update(STEP).map(|()| _ = black_box(player.evaluate(&mut buffers)))
            })?,
            1 => handles.iter().for_each(|&handle| {
                assert!(sinew_native_player_update(handle, STEP) >= 0.0);
                assert_eq!(
                    unsafe { sinew_native_player_pose(handle, memory.as_mut_ptr().cast(), size) },
                    0.0
                );
                black_box(sinew_native_player_time(handle));
            }),
            2 => crowd.update(&mut players, STEP)?,
            _ => {
                for (record, &handle) in memory.chunks_exact_mut(2).zip(&handles) {
                    record.copy_from_slice(&[handle, STEP]);
                }
                assert_eq!(
                    unsafe {
                        sinew_native_crowd_update(COUNT as f64, memory.as_mut_ptr().cast(), size)
                    },
                    0.0
                );
            }
        }
        least[way] = least[way].min(start.elapsed().as_secs_f64() * 1e9 / COUNT as f64);
    }
    for (name, times) in ["One by one", "In a crowd"].iter().zip(least.chunks(2)) {
        println!(
            "{name}: {:.0} ns in Rust, {:.0} ns through the extension, {:.2} times",
            times[0],
            times[1],
            times[1] / times[0]
        );
    }
    Ok(())
}
