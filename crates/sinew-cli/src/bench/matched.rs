//! The workloads of motion matching.

use std::hint::black_box;

use sinew::crowd::Crowd;
use sinew::glam::Vec3;
use sinew::matching::{Features, Steering, Tags};
use sinew::{Asset, Play, Player, Result, Skinning, Transform};

use super::workloads::{STEP, Workload};

/// The frames from one order to the next.
const ORDER: usize = 120;
/// The queries that one call of `search` makes.
pub const SEARCHES: usize = 1000;

/// Characters that each get a new direction and speed every two seconds, or stop.
struct Wanderers {
    players: Vec<Player>,
    /// Each one's place, and the velocity that is wanted of it.
    states: Vec<(Transform, Vec3)>,
    top_speed: f32,
    frame: usize,
    random: fastrand::Rng,
}

impl Wanderers {
    /// They have been under way for a while. The asset has a database.
    fn new(asset: &Asset, count: usize) -> Result<Self> {
        let database = &asset.databases()[0];
        let mut player = Player::new(asset);
        player.play_matching(database.name())?;
        let state = |index| (Transform::from_translation(Vec3::X * index as f32), Vec3::ZERO);
        let states = (0..count).map(state).collect();
        let top_speed = database.top_speed(Tags::NONE);
        let mut all = Self {
            players: vec![player; count],
            states,
            top_speed,
            frame: 0,
            random: fastrand::Rng::with_seed(1),
        };
        for _ in 0..2 * ORDER {
            all.steer()?;
            all.players.iter_mut().try_for_each(|player| player.update(STEP))?;
        }
        Ok(all)
    }

    /// Moves each by its last update, and steers it for the next.
    fn steer(&mut self) -> Result<()> {
        self.frame += 1;
        for (_, velocity) in self.states.iter_mut().skip(self.frame % ORDER).step_by(ORDER) {
            let (x, z) = (self.random.f32() * std::f32::consts::TAU).sin_cos();
            *velocity = Vec3::new(x, 0.0, z)
                * self.top_speed
                * [0.0, 0.3, 0.3, 0.6, 0.85][self.random.usize(..5)];
        }
        self.players.iter_mut().zip(&mut self.states).try_for_each(|(player, (place, velocity))| {
            player.root_motion().apply(place);
            player.steer(*place, Steering::velocity(*velocity))
        })
    }
}

pub fn crowd(asset: &Asset, count: usize) -> Result<Workload<'static>> {
    let mut all = Wanderers::new(asset, count)?;
    let mut crowd = Crowd::new(asset, Skinning::Linear);
    Ok(Box::new(move || {
        all.steer()?;
        black_box(&mut crowd).update(&mut all.players, black_box(STEP))
    }))
}

/// The same takes, each played straight through.
pub fn unmatched(asset: &Asset, count: usize) -> Result<Workload<'static>> {
    let mut random = fastrand::Rng::with_seed(1);
    let takes: Vec<_> = asset.databases()[0].spans().collect();
    let player = |_| {
        let (clip, ..) = takes[random.usize(..takes.len())];
        let mut player = Player::new(asset);
        player.play(clip, Play::looping().start_at(random.f32() * clip.duration())).map(|()| player)
    };
    let mut players = (0..count).map(player).collect::<Result<Vec<_>>>()?;
    let mut crowd = Crowd::new(asset, Skinning::Linear);
    Ok(Box::new(move || black_box(&mut crowd).update(&mut players, black_box(STEP))))
}

/// Whole searches, with no cost to beat, for what such characters look for.
pub fn search(asset: &Asset) -> Result<Workload<'_>> {
    let all = Wanderers::new(asset, SEARCHES)?;
    let queries: Vec<Features> =
        all.players.iter().filter_map(|player| Some(player.matching()?.query)).collect();
    Ok(Box::new(move || {
        queries.iter().for_each(|query| {
            _ = black_box(asset.databases()[0].search(query, Tags::NONE, f32::MAX))
        });
        Ok(())
    }))
}
