//! A file of wanted velocities, and a character that is steered along it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use sinew::glam::Vec3;
use sinew::ik::{Feet, Ground};
use sinew::matching::{Steering, Tags};
use sinew::{Asset, Buffers, Frame, Player, Time, Transform};

/// The updates in a second.
pub const RATE: i64 = 60;
/// In seconds.
const LONGEST: f64 = 3600.0;

/// Each holds until the next.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    time: f64,
    velocity: Vec<f32>,
    facing: Option<Vec<f32>>,
    #[serde(default)]
    tags: Vec<String>,
}

/// What is wanted from each time on, in order. The last ends it.
#[derive(Default)]
pub struct Route(Vec<(Time, Steering)>);

impl Route {
    pub fn load(path: &Path, asset: &Asset) -> Result<Self> {
        let read = || {
            let bytes = std::fs::read(path)?;
            let decoded = sinew_machine::settings::decode_text(&bytes).context("it is not text")?;
            let orders: Vec<Order> = serde_json::from_str(&decoded.text)?;
            ensure!(
                !orders.is_empty(),
                r#"it is empty; expected a list such as [{{"time": 0, "velocity": [0, 2]}}, {{"time": 3, "velocity": [0, 0]}}]"#
            );
            let mut route = Vec::<(Time, Steering)>::new();
            for (index, order) in orders.iter().enumerate() {
                let earliest = route.last().map_or(0.0, |last| last.0.seconds() - 1e-9);
                route.push(
                    order.resolve(earliest, asset).with_context(|| format!("entry {index}"))?,
                );
            }
            let route = Self(route);
            ensure!(
                route.end() > Time::ZERO,
                "it takes no time: its last entry ends the run, so add a later one"
            );
            Ok(route)
        };
        read().with_context(|| path.display().to_string())
    }

    pub fn end(&self) -> Time {
        self.0.last().map_or(Time::ZERO, |last| last.0)
    }

    /// Before the first order, the character stands.
    pub fn steering_at(&self, time: Time) -> Steering {
        self.0[..self.0.partition_point(|order| order.0 <= time)]
            .last()
            .map_or(Steering::default(), |order| order.1)
    }
}

impl Order {
    fn resolve(&self, earliest: f64, asset: &Asset) -> Result<(Time, Steering)> {
        let Self { time, velocity, facing, tags } = self;
        ensure!(
            (earliest..=LONGEST).contains(time),
            "its time is {time}, but times must rise from 0 to at most {LONGEST} s"
        );
        let level = |numbers: &Vec<f32>| {
            let [x, z] = numbers[..] else { bail!("it has {numbers:?}, but a vector is [x, z]") };
            Some(Vec3::new(x, 0.0, z))
                .filter(|it| it.length() < 1e9)
                .context("it has a number beyond a billion")
        };
        let tags = if tags.is_empty() {
            Tags::NONE
        } else {
            asset.tags(tags.iter().map(String::as_str))?
        };
        let steering = Steering::velocity(level(velocity)?).tags(tags);
        Ok((
            Time::from_seconds(*time)?,
            facing.as_ref().map(level).transpose()?.into_iter().fold(steering, Steering::facing),
        ))
    }
}

/// A character on a level floor, which goes where its root motion takes it.
#[derive(Clone)]
pub struct Runner {
    pub player: Player,
    pub place: Transform,
    pub now: Time,
}

impl Runner {
    /// It stands at the origin, as its file has it.
    pub fn new(player: Player) -> Self {
        Self { player, place: Transform::IDENTITY, now: Time::ZERO }
    }

    /// It faces +Z, and its feet are locked while they are planted.
    pub fn steered(mut player: Player, route: &Route) -> Result<Self> {
        let place = Transform::from_rotation(player.asset().rig().rotation_to_face(Vec3::Z));
        player.steer(place, route.steering_at(Time::ZERO))?;
        if let Ok(feet) = Feet::humanoid(player.asset().skeleton()) {
            player.add_stage(feet)?;
        }
        Ok(Self { place, ..Self::new(player) })
    }

    /// The same, and matched: by default in the asset's first database.
    pub fn matched(asset: &Asset, database: Option<&str>, route: &Route) -> Result<Self> {
        let mut runner = Self::steered(Player::new(asset), route)?;
        let first = asset.databases().first().map(|first| first.name());
        runner.player.play_matching(database.or(first).unwrap_or_default())?;
        Ok(runner)
    }

    /// The times of the updates from now to `end`, which is the last.
    pub fn times_to(&self, end: Time) -> impl Iterator<Item = Time> + use<> {
        let step = Time::SECOND.ticks() / RATE;
        (self.now.ticks() + step..end.ticks())
            .step_by(step as usize)
            .map(Time::from_ticks)
            .chain([end])
    }

    /// Goes on to `end`, and gives the pose there.
    pub fn run_to<'a>(
        &mut self,
        end: Time,
        route: &Route,
        buffers: &'a mut Buffers,
    ) -> Result<Frame<'a>> {
        for time in self.times_to(end) {
            self.steer(route)?;
            self.advance(time - self.now)?;
            self.sense(buffers)?;
        }
        Ok(self.player.evaluate(buffers))
    }

    pub fn steer(&mut self, route: &Route) -> sinew::Result<()> {
        self.player.steer(self.place, route.steering_at(self.now))
    }

    pub fn advance(&mut self, step: Time) -> sinew::Result<()> {
        self.player.advance(step)?;
        self.player.root_motion().apply(&mut self.place);
        self.now += step;
        Ok(())
    }

    /// Lets its feet and springs feel where it is.
    pub fn sense(&mut self, buffers: &mut Buffers) -> sinew::Result<()> {
        self.player.set_place(self.place)?;
        self.player.evaluate_on(buffers, Ground::level(0.0)).map(drop)
    }
}
