//! The machines that are compiled: some made by hand, and seeded random ones that use every feature.

use std::ops::Range;
use std::sync::LazyLock;

use fastrand::Rng;
use sinew::curve::Ease;
use sinew::machine::{
    BlendSpace, Condition, Definition, FloatId, Layer, Machine, Mode, State, StateId, Transition,
};

pub const HERO: usize = 0;
pub const AWKWARD: usize = 1;
pub const BARE: usize = 2;
const RANDOM: u64 = 14;

pub static MACHINES: LazyLock<Vec<Machine>> = LazyLock::new(|| {
    let all = [hero(), awkward(), bare(), nested()].into_iter().chain((0..RANDOM).map(random));
    all.map(|definition| Machine::new(definition).unwrap()).collect()
});

#[rustfmt::skip]
pub const AWKWARD_NAMES: [&str; 30] = [
    "class", "a b", "a_b", "AB2", "*/", "/*", "Self", "self", "NULL", "errno", "??/", "???=", "ends\\", "",
    "two\r\nlines", "Ходьба", "歩く", "é1", "\"'", "2", "a l l", "a b c", "\u{202e}\u{200b}", "\t\u{1}7",
    "{{ name }} {% if", "None", "Some", "Ok", "🙂", "Stepper",
];

/// The loop start and the end of each clip, in order of their first use.
pub const HERO_CLIPS: [Range<f64>; 5] = [0.0..2.0, 0.0..1.0, 0.0..0.5, 0.0..4.0, 0.0..1.0];

fn hero() -> Definition {
    let mut hero = Definition::new("Hero");
    let (moving, jump) = (hero.flag("MOVE"), hero.flag("JUMP"));
    let (attack, speed) = (hero.trigger("ATTACK", 0.2), hero.float("speed", 1.0));

    let side = hero.layer(Layer::new("Side"));
    let mut gait = BlendSpace::line(speed).at(1.0, "Walk").at(3.0, "Run");
    (gait.points[0].sync, gait.points[1].sync) = (vec![0.0, 0.5], vec![0.25, 0.125]);
    let idle = hero.state(side, State::clip("IDLE", "Idle"));
    let gait = hero.state(side, State::space("GAIT", gait));
    let crouch = hero.state(side, State::clip("CROUCH", "Idle"));
    let air = hero.state(side, State::clip("AIR", "Jump").once());
    hero.state(side, State::clip("SWAY", "Walk").ping_pong().speed(-2.0));
    hero.transition(Transition::new(idle, gait).when(moving).blend(1.0));
    hero.transition(Transition::new(gait, idle).when(!moving | speed.below(0.1)).blend(1.0));
    hero.transition(Transition::new(idle, crouch).when(jump & !moving).blend(1.0).priority(1));
    hero.transition(Transition::new(crouch, air).blend(0.25));

    let arms = hero.layer(Layer::new("Attack").mask("Spine", 1.0, 2));
    let ready = hero.state(arms, State::nothing("READY"));
    let swing = hero.state(arms, State::clip("SWING", "Attack").once());
    hero.transition(Transition::new(ready, swing).when(attack).blend(0.5).ease(Ease::IN));
    hero.transition(Transition::new(swing, ready).when(Condition::end()).blend(0.5));
    hero
}

/// Has each awkward name wherever there can be text.
fn awkward() -> Definition {
    let mut definition = Definition::new(AWKWARD_NAMES.concat());
    let layer = AWKWARD_NAMES.iter().fold(Layer::new("*/"), |own, &name| own.mask(name, 1.0, 0));
    let layer = definition.layer(layer);
    for name in AWKWARD_NAMES {
        let flag = definition.flag(name);
        definition.trigger(&format!("{name}!"), std::f32::consts::PI);
        definition.float(&format!("{name}."), std::f32::consts::E);
        let state = definition.state(layer, State::clip(name, name));
        let mut transition = Transition::from_any(state).when(flag);
        transition.text = Some(name.into());
        definition.transition(transition);
    }
    definition
}

/// From a source, since only that can nest.
fn nested() -> Definition {
    let source = sinew_machine::load_text(&[("nested.toml", include_str!("../nested.toml"))]);
    source.unwrap().machine().definition().clone()
}

/// No inputs, clips or transitions.
fn bare() -> Definition {
    let mut definition = Definition::new("");
    let layer = definition.layer(Layer::new(""));
    definition.state(layer, State::nothing(""));
    definition
}

/// Values that conditions compare with, and that inputs take.
pub const LEVELS: [f32; 7] = [-1.0, 0.0, 0.1, 0.5, 1.0, 2.0, 3.5];

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

/// Mostly round, so that things fall on one instant.
pub fn seconds(rng: &mut Rng) -> f32 {
    let any = rng.f32();
    pick(rng, &[0.0, 1e-5, 1.0 / 60.0, 0.1, 0.25, 0.25, 0.5, 1.0, any, any / 100.0])
}

fn random(seed: u64) -> Definition {
    let rng = &mut Rng::with_seed(seed);
    let mut definition = Definition::new(format!("Random {seed}"));
    let mut tests = vec![Condition::end()];
    let flags = [4, 64, 0, 2, 3][seed as usize % 5];
    let triggers = [2, 3, 64, 0][seed as usize % 4];
    // Of 64, the last few are tested: they have the highest bits.
    let flags: Vec<_> = (0..flags).map(|n| definition.flag(&format!("flag {n}"))).collect();
    tests.extend(flags.iter().rev().take(4).map(|&flag| flag.into()));
    let triggers: Vec<_> =
        (0..triggers).map(|n| definition.trigger(&format!("pull {n}"), seconds(rng))).collect();
    tests.extend(triggers.iter().rev().take(4).map(|&trigger| trigger.into()));
    let floats: Vec<_> = (0..[2, 3, 0][seed as usize % 3])
        .map(|n| definition.float(&format!("float {n}"), pick(rng, &LEVELS)))
        .collect();
    for &float in &floats {
        let compare = pick(rng, &[FloatId::at_least, FloatId::at_most, FloatId::equals]);
        tests.extend([float.above(pick(rng, &LEVELS)), compare(float, pick(rng, &LEVELS))]);
    }

    let ranges: Vec<_> = (0..seed % 3).map(|n| definition.range(&format!("range {n}"))).collect();
    tests.extend(ranges.iter().map(|&range| range.into()));

    for &name in AWKWARD_NAMES.iter().skip(2 * seed as usize).take(rng.usize(1..5)) {
        let reference = Mode::Additive(Some(("clip 0".into(), 0.5)));
        let mode = pick(rng, &[Mode::Override, Mode::ModelSpace, Mode::Additive(None), reference]);
        let layer = definition.layer(Layer::new(name).mode(mode));
        let states: Vec<_> = (0..rng.usize(2..8))
            .map(|index| definition.state(layer, state(rng, format!("state {index}"), &floats)))
            .collect();
        for &range in &ranges {
            for _ in 0..3 {
                let start = pick(rng, &[0.0, 0.05, 0.1, 0.3]);
                let state = &mut definition[layer].states[rng.usize(..states.len())];
                *state = state.clone().window(range, start..start + seconds(rng));
            }
        }
        definition[layer].start = rng.usize(..states.len());
        for _ in 0..2 * states.len() {
            definition.transition(transition(rng, &states, &tests));
        }
    }
    definition
}

fn state(rng: &mut Rng, name: String, floats: &[FloatId]) -> State {
    let clip = |rng: &mut Rng| format!("clip {}", rng.u8(..6));
    let state = match rng.u8(..6) {
        0 => State::nothing(name),
        1..=3 if !floats.is_empty() => {
            let x = pick(rng, floats);
            let mut space = if rng.bool() {
                BlendSpace::line(x)
            } else {
                BlendSpace::plane(x, pick(rng, floats))
            };
            for &x in LEVELS.iter().skip(rng.usize(..3)).take(rng.usize(1..6)) {
                let y = space.y.map_or(0.0, |_| rng.f32() * 3.0);
                space = space.at_xy(x, y, clip(rng));
            }
            space.matches_speed = rng.bool();
            if space.y.is_some() && space.points.len() % 2 == 1 {
                space.placing = sinew::machine::Placing::Velocities;
                space.points[0].position = [0.0, 0.0];
            }
            if rng.u8(..4) == 0 {
                let count = rng.usize(1..4);
                for point in &mut space.points {
                    point.sync = (0..count).map(|n| (n as f32 + rng.f32()) / 20.0).collect();
                }
                return State::space(name, space);
            }
            State::space(name, space)
        }
        _ => State::clip(name, clip(rng)),
    };
    let state = state.speed(pick(rng, &[1.0, 1.0, 1.0, 1.3, 2.0, -1.0, -0.7, 0.0, 1e-30, 30.0]));
    let state = if rng.u8(..4) == 0 { state.mirrored() } else { state };
    pick(rng, &[state.clone().once(), state.clone().ping_pong(), state])
}

fn transition(rng: &mut Rng, states: &[StateId], tests: &[Condition]) -> Transition {
    let (from, to) = (pick(rng, states), pick(rng, states));
    let way = if rng.u8(..6) == 0 { Transition::from_any(to) } else { Transition::new(from, to) };
    let overshoot = Ease::cubic_bezier(0.3, -0.5, 0.6, 1.5).unwrap();
    let mut way = way
        .when(condition(rng, tests, 2))
        .blend(seconds(rng))
        .ease(pick(rng, &[Ease::LINEAR, Ease::LINEAR, Ease::IN_OUT, overshoot]))
        .priority(pick(rng, &[0, 0, 1, Transition::FALLBACK]));
    way.exit = if rng.u8(..4) == 0 { seconds(rng) } else { 0.0 };
    way.after = if rng.u8(..4) == 0 { seconds(rng) } else { 0.0 };
    way.locks = rng.u8(..5) == 0;
    way.inertial = rng.u8(..4) == 0;
    way
}

fn condition(rng: &mut Rng, tests: &[Condition], depth: u8) -> Condition {
    let part = |rng: &mut Rng| condition(rng, tests, depth - 1);
    match rng.u8(..20) {
        0 => pick(rng, &[Condition::always(), Condition::never()]),
        1..=6 if depth > 0 => part(rng) & part(rng),
        7..=9 if depth > 0 => part(rng) | part(rng),
        10..=12 => !pick(rng, tests),
        _ => pick(rng, tests),
    }
}
