//! `sample` for 1,000 characters, by Sinew and by fyrox-animation, which leaves the hierarchy to its engine.

use std::hint::black_box;

use criterion::Criterion;
use fyrox_animation::container::{TrackDataContainer, TrackValueKind};
use fyrox_animation::core::math::curve::{Curve, CurveKey, CurveKeyKind};
use fyrox_animation::core::pool::ErasedHandle;
use fyrox_animation::track::{Track, TrackBinding};
use fyrox_animation::value::{TrackValue, ValueBinding};
use sinew::glam::Quat;
use sinew::pose::Pose;
use sinew::{Clip, Result, Transform};
use sinew_benchmarks::{RATE, asset, frames};

type Animation = fyrox_animation::Animation<ErasedHandle>;

const CHARACTERS: usize = 1000;
const STEP: f32 = 1.0 / 60.0;

fn main() -> Result<()> {
    let clip = asset()?.clips()[0].clone();
    let animation = to_fyrox(&clip)?;
    check_same_pose(&clip, animation.clone())?;

    let mut times: Vec<_> =
        (0..CHARACTERS).map(|index| (index as f32 * 0.618).fract() * clip.duration()).collect();
    let mut animations: Vec<_> =
        times.iter().map(|&time| animation.clone().set_time_position(time).clone()).collect();
    let mut poses = vec![Pose::new(clip.skeleton()); CHARACTERS];
    let mut criterion = Criterion::default().configure_from_args();
    criterion.bench_function("sample_1000/fyrox", |timer| {
        timer.iter(|| black_box(&mut animations).iter_mut().for_each(|own| own.tick(STEP)));
    });
    criterion.bench_function("sample_1000/sinew", |timer| {
        timer.iter(|| {
            times.iter_mut().zip(black_box(&mut poses)).try_for_each(|(time, pose)| {
                *time += if *time > clip.duration() { STEP - clip.duration() } else { STEP };
                clip.sample(*time, pose)
            })
        });
    });
    criterion.final_summary();
    Ok(())
}

fn node(joint: usize) -> ErasedHandle {
    ErasedHandle::new(joint as u32, 1)
}

/// Only the parts that differ from the rest pose get a track, and a constant one has one key.
fn to_fyrox(clip: &Clip) -> Result<Animation> {
    type Property = fn(&Transform) -> Vec<f32>;
    let parts: [(_, _, Property); 3] = [
        (ValueBinding::Position, TrackValueKind::Vector3, |own| own.translation.to_array().into()),
        (ValueBinding::Rotation, TrackValueKind::UnitQuaternion, |own| {
            own.rotation.to_array().into()
        }),
        (ValueBinding::Scale, TrackValueKind::Vector3, |own| own.scale.to_array().into()),
    ];
    let mut animation = Animation::default();
    for (joint, frames) in clip.skeleton().joints().zip(frames(clip)?) {
        for (binding, kind, part) in &parts {
            let mut values: Vec<_> = frames.iter().map(part).collect();
            let stays_at = |at: &[f32]| {
                values.iter().all(|own| own.iter().zip(at).all(|(a, b)| (a - b).abs() < 1e-6))
            };
            if stays_at(&part(&clip.skeleton().rest(joint))) {
                continue;
            }
            values.truncate(if stays_at(&values[0]) { 1 } else { usize::MAX });
            let mut data = TrackDataContainer::new(*kind);
            for (i, curve) in data.curves_mut().iter_mut().enumerate() {
                let keys = values.iter().enumerate().map(|(frame, own)| {
                    CurveKey::new(frame as f32 / RATE, own[i], CurveKeyKind::Linear)
                });
                *curve = Curve::from(keys.collect::<Vec<_>>());
            }
            animation.add_track_with_binding(
                TrackBinding::new(node(joint.index())),
                Track::new(data, binding.clone()),
            );
        }
    }
    animation.set_time_slice(0.0..clip.duration());
    animation.set_enabled(true).set_loop(true);
    Ok(animation)
}

/// Guards against timing a peer that does nothing.
fn check_same_pose(clip: &Clip, mut animation: Animation) -> Result<()> {
    let (time, mut pose, mut compared) = (2.0 / RATE, Pose::new(clip.skeleton()), 0);
    clip.sample(time, &mut pose)?;
    animation.set_time_position(time).tick(0.0);
    for joint in clip.skeleton().joints() {
        for own in animation
            .pose()
            .poses()
            .get(&node(joint.index()))
            .iter()
            .flat_map(|node| &node.values.values)
        {
            if let TrackValue::UnitQuaternion(found) = own.value {
                let found = Quat::from_xyzw(found.i, found.j, found.k, found.w);
                assert!(
                    found.dot(pose.joint(joint).rotation).abs() > 0.9999,
                    "the two differ at {joint:?}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 0, "the clip turns no joint");
    Ok(())
}
