//! The compiled mixers against a controller of the runtime.

use std::ops::Range;

use sinew::glam::Vec3;
use sinew::machine::{Machine, Mode};
use sinew::{Asset, Clip, Controller, Skeleton, Time, Transform};

use crate::agreement::{clips, interpret, states, trace};
use crate::machines::MACHINES;
use crate::programs::run;
use crate::script::{Command, numbers};

const TRACES: usize = 1500;

#[derive(Debug)]
struct Sample {
    clip: usize,
    time: f32,
    weight: f32,
}

/// What one layer shows after one update.
#[derive(Debug)]
struct Mix {
    samples: Vec<Sample>,
    inertia: f32,
}

#[test]
fn generated_code_gives_a_controllers_clips_times_and_weights() {
    let mut script = Vec::new();
    let mut expected = Vec::new();
    for seed in 0..TRACES {
        let mut trace = trace(seed);
        interpret(&mut trace);
        let Command::Start(machine, loops) = &trace[0] else { panic!("no start") };
        // The runtime refuses some clips, such as sync times after their ends.
        let Ok(controller) = controller(&MACHINES[*machine], loops) else { continue };
        expected.extend(play(controller, &trace).into_iter().map(|mix| (seed, loops.clone(), mix)));
        script.extend(trace);
    }
    let compiled = parse(&run(&script));
    assert_eq!(compiled.len(), expected.len());
    for (found, (seed, loops, wanted)) in compiled.iter().zip(&expected) {
        assert!(
            agree(found, wanted, loops),
            "in trace {seed}: {found:?} is not {wanted:?}, of {loops:?}"
        );
    }
    let count = |test: fn(&Mix) -> bool| compiled.iter().filter(|mix| test(mix)).count();
    let counts = [count(|mix| mix.samples.len() >= 5), count(|mix| mix.inertia > 0.0)];
    println!("of {} mixes, crowded and inertial: {counts:?}", compiled.len());
    assert!(counts.iter().all(|&count| count > TRACES / 3), "the traces do too little: {counts:?}");
}

/// On a skeleton that can be mirrored, with an empty clip for each name.
fn controller(machine: &Machine, loops: &[Range<f64>]) -> sinew::Result<Controller> {
    let mut skeleton = Skeleton::builder();
    let root = skeleton.add("Spine", None, Transform::IDENTITY);
    skeleton.add("Arm.L", Some(root), Transform::from_translation(Vec3::X));
    skeleton.add("Arm.R", Some(root), Transform::from_translation(Vec3::NEG_X));
    let skeleton = skeleton.build()?;
    let clips = clips(machine.definition()).into_iter().zip(loops).map(|(name, played)| {
        let clip = Clip::builder(name, &skeleton).duration(played.end).build()?;
        clip.with_loop_start(Time::from_seconds(played.start)?)
    });
    let clips: Vec<_> = clips.collect::<sinew::Result<_>>()?;
    let mut definition = machine.definition().clone();
    for layer in &mut definition.layers {
        layer.mask.clear();
        layer.mode = Mode::Override;
    }
    Controller::new(
        &Asset::builder(&skeleton).set_clips(clips).build()?,
        &Machine::new(definition)?,
    )
}

fn play(mut controller: Controller, trace: &[Command]) -> Vec<Mix> {
    let machine = controller.machine().clone();
    let definition = machine.definition();
    let mut mixes = Vec::new();
    for command in trace {
        // What is refused changes nothing, here as there.
        match *command {
            Command::Flag(flag, on) => {
                controller.set_flag(machine.flag(&definition.flags[flag]).unwrap(), on)
            }
            Command::Trigger(trigger) => {
                controller.trigger(machine.trigger(&definition.triggers[trigger].name).unwrap());
            }
            Command::Float(float, value) => {
                _ = controller
                    .set_float(machine.float(&definition.floats[float].name).unwrap(), value);
            }
            Command::Force(state, blend) => _ = controller.force(states(definition)[state], blend),
            Command::Update(step) if controller.update(step).is_ok() => {
                mixes.extend(layer_mixes(&controller));
            }
            _ => {}
        }
    }
    mixes
}

fn layer_mixes(controller: &Controller) -> impl Iterator<Item = Mix> {
    let clips = controller.asset().clips();
    controller.layer_ids().map(move |id| {
        let layer = controller.layer(id);
        let samples = layer.mix().map(|(clip, time, weight)| Sample {
            clip: clips.iter().position(|other| other == clip).unwrap(),
            time,
            weight,
        });
        Mix { samples: samples.collect(), inertia: layer.inertia() }
    })
}

fn parse(answer: &str) -> Vec<Mix> {
    let float = |bits: i64| f32::from_bits(bits as u32);
    let mut mixes = Vec::new();
    let mut samples = Vec::new();
    for line in answer.lines() {
        if let [sample] = &numbers(line, 'm')[..] {
            samples.push(Sample {
                clip: sample[1] as usize,
                time: float(sample[2]),
                weight: float(sample[3]),
            });
        } else if let [inertia] = &numbers(line, 'i')[..] {
            mixes.push(Mix { samples: std::mem::take(&mut samples), inertia: float(inertia[0]) });
        }
    }
    mixes
}

/// Weights are the same to the bit. A state that fades out runs on by other arithmetic, so times are near.
fn agree(a: &Mix, b: &Mix, loops: &[Range<f64>]) -> bool {
    let is_same = |(a, b): (&Sample, &Sample)| {
        let played = &loops[a.clip];
        let apart = (a.time - b.time).abs();
        // A loop's start and end are one instant.
        let apart = apart.min((apart - (played.end - played.start) as f32).abs());
        // One under 1 ms is a single pose, which the runtime does not repeat.
        a.clip == b.clip && a.weight == b.weight && (apart < 1e-4 || played.end < 1e-3)
    };
    a.inertia == b.inertia
        && a.samples.len() == b.samples.len()
        && a.samples.iter().zip(&b.samples).all(is_same)
}
