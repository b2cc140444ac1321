//! Sinew's half of `.ci/check-springs.mjs`: moves an avatar as told, and prints how its springs turn.
//!
//! `trace_springs AVATAR [--time] < FRAMES`

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Deserialize;
use sinew::crowd::Crowd;
use sinew::glam::Quat;
use sinew::{Asset, Buffers, Player, Skinning, Transform};
use sinew_convert::{Options, convert};

const STEP: f64 = 1.0 / 60.0;

#[derive(Deserialize)]
struct Frame {
    /// The character's, in the world.
    position: [f32; 3],
    rotation: [f32; 4],
    /// Joints' rotations in parent space.
    joints: BTreeMap<String, [f32; 4]>,
}

impl Frame {
    fn apply(&self, player: &mut Player) -> Result<()> {
        let turned = Transform::from_rotation(Quat::from_array(self.rotation));
        player.set_place(Transform { translation: self.position.into(), ..turned })?;
        for (name, &rotation) in &self.joints {
            player.override_rotation(
                player.asset().skeleton().joint(name)?,
                Quat::from_array(rotation),
            )?;
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).context("give an avatar")?;
    let avatar = convert(path, &Options::default())?.asset().clone();
    let frames: Vec<Frame> = serde_json::from_reader(std::io::stdin())?;
    if std::env::args().any(|word| word == "--time") {
        let mut rig = avatar.rig().clone();
        let springs = std::mem::take(&mut rig.springs).len() as f64;
        let stiff = avatar.to_builder().rig(rig).build()?;
        let cost = |count| {
            Ok::<_, anyhow::Error>(
                (time(&avatar, &frames, count)? - time(&stiff, &frames, count)?) / springs,
            )
        };
        println!("{:?}", [cost(1)?, cost(256)?]);
        return Ok(());
    }
    let mut player = Player::new(&avatar);
    let mut buffers = Buffers::new(&avatar, Skinning::Linear);
    let mut trace = Vec::new();
    for frame in &frames {
        frame.apply(&mut player)?;
        player.update(if trace.is_empty() { 0.0 } else { STEP })?;
        let pose = player.simulate(&mut buffers);
        let turn = |joint| {
            (avatar.skeleton().name(joint), pose.joint_in_parent(joint).rotation.to_array())
        };
        trace.push(
            avatar
                .rig()
                .springs
                .iter()
                .map(|spring| turn(spring.joint))
                .collect::<BTreeMap<_, _>>(),
        );
    }
    Ok(serde_json::to_writer(std::io::stdout(), &trace)?)
}

/// Nanoseconds for a frame of one of so many characters, at best. One alone is in no crowd.
fn time(avatar: &Asset, frames: &[Frame], count: usize) -> Result<f64> {
    let mut players = vec![Player::new(avatar); count];
    let mut buffers = Buffers::new(avatar, Skinning::Linear);
    let mut crowd = Crowd::new(avatar, Skinning::Linear);
    let mut best = f64::MAX;
    for _ in 0..4000 / (count + 20) {
        let mut seconds = 0.0;
        for frame in frames {
            players.iter_mut().try_for_each(|player| frame.apply(player))?;
            let start = Instant::now();
            match &mut players[..] {
                [player] => {
                    player.update(STEP).map(|()| _ = black_box(player.simulate(&mut buffers)))?
                }
                all => black_box(&mut crowd).update(all, STEP)?,
            }
            seconds += start.elapsed().as_secs_f64();
        }
        best = best.min(seconds * 1e9 / (frames.len() * count) as f64);
    }
    Ok(best)
}
