//! Sinew beside Bevy's own animation, on 1,000 of Khronos's Fox.
//!
//! `cargo run --release --features convert --example bench_foxes PATH/Fox.glb`
//!
//! Three apps draw the same field and take turns, frame by frame. Each runs on one thread, so a system's time is its CPU
//! time.

mod clock;
mod field;
#[path = "../support/offscreen.rs"]
mod offscreen;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use bevy::app::{SubApp, TaskPoolOptions};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::pbr::SkinUniforms;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::transform::systems::StaticTransformOptimizations;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::InstructionSet;
use clock::Times;
use field::{Animator, FOXES};

const FRAMES: usize = 21;
const ANIMATORS: [(&str, Animator); 3] = [
    ("Bevy", Animator::Bevy),
    ("Sinew, full detail", Animator::SinewAtFullDetail),
    ("Sinew, default", Animator::Sinew),
];
const KINDS: [&str; 3] = ["animation", "transform propagation", "skin extraction"];

fn main() -> Result {
    let fox = std::env::args_os().nth(1).ok_or("give the path of Khronos's Fox.glb")?;
    let fox = std::fs::canonicalize(fox)?;
    // Most players' processors have no AVX-512.
    if InstructionSet::current() == InstructionSet::Avx512 {
        InstructionSet::Avx2.select()?;
    }
    println!("Sinew runs on {}.", InstructionSet::current().name());
    clock::install();
    let mut apps = Vec::new();
    for (_, animator) in ANIMATORS {
        apps.push(load(&fox, animator)?);
    }
    let mut frames = ANIMATORS.map(|_| Vec::new());
    for _ in 0..FRAMES {
        for (app, frames) in apps.iter_mut().zip(&mut frames) {
            clock::take();
            offscreen::frame(app);
            frames.push(clock::take());
        }
    }
    let mut totals = Vec::new();
    for (((name, _), frames), app) in ANIMATORS.iter().zip(&frames).zip(&apps) {
        let drawn = app.sub_app(RenderApp).world().resource::<SkinUniforms>().all_skins().count();
        println!("\n{name}: {drawn} foxes drawn. Medians of {FRAMES} frames:");
        totals.push(report(frames));
    }
    println!();
    for ((name, _), total) in ANIMATORS.iter().zip(&totals).skip(1) {
        println!("{name}: Bevy takes {:.1} times as long", totals[0].div_duration_f64(*total));
    }
    Ok(())
}

fn load(fox: &Path, animator: Animator) -> Result<App> {
    let (folder, name) = fox.parent().zip(fox.file_name()).ok_or("that is no file")?;
    let mut app = App::new();
    app.add_plugins(
        offscreen::plugins(folder)
            .set(TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(1) }),
    )
    .insert_resource(StaticTransformOptimizations::Disabled)
    .add_systems(Update, field::turn_rings);
    if animator != Animator::Bevy {
        app.add_plugins(SinewPlugin::default());
    }
    offscreen::start(&mut app, Duration::from_secs(1) / 60);
    app.sub_apps_mut().iter_mut().for_each(run_on_one_thread);
    field::spawn(app.world_mut(), name.as_ref(), animator);
    let mut skins = app.world_mut().query::<&SkinnedMesh>();
    let mut frames_since_loaded = 0;
    for _ in 0..200 {
        offscreen::frame(&mut app);
        frames_since_loaded += usize::from(skins.iter(app.world()).len() == FOXES);
        if frames_since_loaded == 5 {
            return Ok(app);
        }
    }
    Err("the foxes have not loaded".into())
}

fn run_on_one_thread(app: &mut SubApp) {
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

/// All of Sinew's systems count, also those for detail and bounds. Bevy's system for bounds does not.
fn kind_of(system: &str) -> Option<&'static str> {
    let index = match system {
        _ if system.ends_with("::extract_skins") || system.ends_with("::extract_palettes") => 2,
        _ if system.starts_with("bevy_transform::") => 1,
        _ if system.starts_with("bevy_animation::") || system.starts_with("bevy_sinew::") => 0,
        _ => return None,
    };
    Some(KINDS[index])
}

/// Prints each kind of work with its larger systems, and gives the total.
fn report(frames: &[Times]) -> Duration {
    let median = |counts: &dyn Fn(&str) -> bool| {
        let sum = |frame: &Times| {
            frame.iter().filter(|(system, _)| counts(system)).map(|(_, &time)| time).sum()
        };
        let mut sums: Vec<Duration> = frames.iter().map(sum).collect();
        sums.sort();
        sums[sums.len() / 2]
    };
    for kind in KINDS {
        println!("{:8} µs  {kind}", median(&|system| kind_of(system) == Some(kind)).as_micros());
        let systems = frames[0].keys().filter(|system| kind_of(system) == Some(kind));
        let times: BTreeMap<_, _> =
            systems.map(|name| (name, median(&|system| system == &**name))).collect();
        for (name, time) in times.iter().filter(|(_, time)| time.as_micros() >= 10) {
            println!("{:14}  {name}", time.as_micros());
        }
    }
    let total = median(&|system| kind_of(system).is_some());
    println!("{:8} µs  in all", total.as_micros());
    total
}
