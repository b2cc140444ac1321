//! Uncut takes on Quaternius's character.

use std::path::Path;

use sinew::glam::{Quat, Vec3};
use sinew::ik::{Feet, Ground};
use sinew::matching::Steering;
use sinew::{Asset, Buffers, Play, Player, Skinning, Transform};
use sinew_convert::{Options, convert};

use crate::{Figure, Result, STEP};

/// The frames of each order, and how many of them the character has to comply.
const HOLD: usize = 180;
const GRACE: usize = 30;
const SPEEDS: [f32; 4] = [0.7, 1.2, 2.2, 3.2];

/// From the number of the order, the seconds since the start and the speed: a share of the speed, and a heading in radians.
type Route = fn(usize, f32, f32) -> (f32, f32);

const ROUTES: [(&str, Route); 4] = [
    ("Starts and stops", |order, _, _| (f32::from(order % 2 == 0), order as f32 * 0.8)),
    ("Turns", |order, _, _| (1.0, [0.0, 1.57, 0.0, -0.8][order % 4])),
    ("Reversals", |order, _, _| (1.0, order as f32 * std::f32::consts::PI)),
    ("Circles of 3 m", |_, seconds, speed| (1.0, seconds * speed / 3.0)),
];

pub fn figures(corpus: &Path, takes: &Path) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    let mut files = takes.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "fbx"));
    files.sort();
    let options = files.into_iter().fold(Options::default().matching(true), Options::clip_file);
    let done =
        convert(corpus.join("gltf/quaternius-ual/AnimationLibrary_Godot_Standard.gltf"), &options)?;
    let hero = done.asset();
    let mut matched = Skate::default();
    for (name, route) in ROUTES {
        let misses = SPEEDS
            .map(|speed| follow(hero, route, speed, &mut matched))
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        figures.push(Figure(
            format!("{name}, m/s from the wanted velocity, {misses:.2?} by speed"),
            misses.iter().sum::<f32>() / misses.len() as f32,
            0.3,
        ));
    }
    let mut captured = Skate::default();
    for (clip, span, _) in hero.databases()[0].spans() {
        let mut walker = Walker::new(Player::new(hero));
        walker.player.play(clip, Play::once().start_at(span.start.seconds() as f32))?;
        (0..((span.end - span.start).seconds() as f32 / STEP) as usize)
            .try_for_each(|_| walker.step(&mut captured).map(drop))?;
    }
    figures.push(Figure(
        "Skate in m/s, against the takes' own".into(),
        matched.speed(),
        captured.speed(),
    ));
    Ok(figures)
}

/// The mean distance from the wanted velocity.
fn follow(hero: &Asset, route: Route, speed: f32, skate: &mut Skate) -> Result<f32> {
    let mut walker = Walker::new(Player::new(hero));
    walker.player.add_stage(Feet::humanoid(hero.skeleton())?)?;
    walker.player.play_matching("Locomotion")?;
    let mut misses = Vec::new();
    for frame in 0..HOLD * 12 {
        let (share, heading) = route(frame / HOLD, frame as f32 * STEP, speed);
        let wanted = Quat::from_rotation_y(heading) * Vec3::Z * share * speed;
        walker.player.steer(walker.place, Steering::velocity(wanted))?;
        let velocity = walker.step(skate)?;
        misses.extend((frame % HOLD >= GRACE).then(|| velocity.distance(wanted)));
    }
    Ok(misses.iter().sum::<f32>() / misses.len() as f32)
}

/// The way that ankles and toes go while they are under 2.5 cm up, the lower the more (Zhang et al. 2018).
#[derive(Default)]
struct Skate {
    metres: f32,
    frames: usize,
}

impl Skate {
    fn speed(&self) -> f32 {
        self.metres / (self.frames as f32 * STEP)
    }
}

struct Walker {
    player: Player,
    buffers: Buffers,
    place: Transform,
    feet: [Option<Vec3>; 4],
}

impl Walker {
    fn new(player: Player) -> Self {
        Self {
            buffers: Buffers::new(player.asset(), Skinning::Linear),
            player,
            place: Transform::IDENTITY,
            feet: [None; 4],
        }
    }

    /// Gives its velocity.
    fn step(&mut self, skate: &mut Skate) -> Result<Vec3> {
        let before = self.place.translation;
        self.player.update(STEP)?;
        self.player.root_motion().apply(&mut self.place);
        self.player.set_place(self.place)?;
        let frame = self.player.evaluate_on(&mut self.buffers, Ground::level(0.0))?;
        for (last, role) in
            self.feet.iter_mut().zip(["left-foot", "right-foot", "left-toes", "right-toes"])
        {
            let joint = self.player.asset().role(role)?;
            let now = self.place.transform_point(frame.joint(joint).translation());
            let height = (now.y
                - self.player.asset().skeleton().rest_in_model(joint).translation().y)
                .max(0.0);
            let way = last.replace(now).map_or(0.0, |last| (now - last).with_y(0.0).length());
            skate.metres += way * (2.0 - (height / 0.025).exp2()).max(0.0);
        }
        skate.frames += 1;
        Ok((self.place.translation - before) / STEP)
    }
}
