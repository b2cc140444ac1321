//! The poses that a layer holds, joint by joint.

use glam::{Quat, Vec3};

use super::Pass;
use crate::clip::{CurveId, RootMotion};
use crate::error::ensure;
use crate::file::wire::{Reader, Result, Wire, Writer, put_each, put_str, wire_as, wire_struct};
use crate::kernel::BLOCK;
use crate::math::quat;
use crate::plan::{HeldCurve, Momentum};
use crate::playback::given_pose::GivenPose;
use crate::playback::{LayerState, Source};
use crate::pose::Pose;
use crate::{Asset, JointId, Skeleton, Time};

wire_as!(CurveId as u64, |id| id.to_bits(), |bits| CurveId::from_bits(bits));
wire_struct!(HeldCurve { id, value, share, is_visibility });
wire_struct!(RootMotion { translation, yaw });

/// One joint, or its velocity. What is `None` is at rest.
struct JointState {
    rotation: Option<Quat>,
    translation: Option<Vec3>,
    scale: Option<Vec3>,
}

wire_struct!(JointState { rotation, translation, scale });

impl JointState {
    fn of(pose: &Pose, joint: JointId) -> Self {
        let transform = pose.joint(joint);
        let block = pose.skeleton().layout().lane(joint) / BLOCK;
        let marks = pose.planes.marks;
        Self {
            rotation: (block < marks.turned).then_some(transform.rotation),
            translation: (block < marks.moved).then_some(transform.translation),
            scale: (block < marks.scaled).then_some(transform.scale),
        }
    }

    fn is_finite(&self) -> bool {
        let is_bounded = |vector: Vec3| vector.abs().cmple(Vec3::splat(1e12)).all();
        self.rotation.is_none_or(|rotation| quat::dot(rotation, rotation) < 1e12)
            && self.translation.into_iter().chain(self.scale).all(is_bounded)
    }

    /// It keeps the bits, which `Pose::set_rotation` would not.
    fn apply(&self, pose: &mut Pose, joint: JointId) {
        let (skeleton, planes) = pose.parts();
        let lane = skeleton.layout().lane(joint);
        self.rotation.inspect(|&rotation| planes.set_rotation(lane, rotation));
        self.translation.inspect(|&translation| planes.set_translation(lane, translation));
        self.scale.inspect(|&scale| planes.set_scale(lane, scale));
    }
}

/// Writes what a source needs of the layer's poses.
pub(super) fn put(source: &Source, layer: &LayerState, out: &mut Writer) {
    match (source, &layer.held) {
        (Source::Pose, Some(held)) => {
            let GivenPose { pose, age, previous, interval } = &held.given;
            let interval = if held.given.is_moving() { *interval } else { Time::ZERO };
            (*age, interval).put(out);
            put_joints(pose, None, out);
            if interval > Time::ZERO {
                put_joints(previous, None, out);
            }
        }
        (Source::Momentum { .. }, Some(held)) => {
            let Momentum { pose, velocity, coverage, coverage_rate, curves, travel } =
                &held.momentum;
            put_joints(pose, Some(velocity), out);
            (*coverage, *coverage_rate, *travel).put(out);
            curves.put(out);
        }
        _ => {}
    }
}

fn put_joints(pose: &Pose, velocity: Option<&Pose>, out: &mut Writer) {
    put_each(out, pose.skeleton().joints(), |joint, out| {
        put_str(pose.skeleton().name(joint), out);
        [pose].into_iter().chain(velocity).for_each(|pose| JointState::of(pose, joint).put(out));
    });
}

pub(super) fn get(
    input: &mut Reader<'_>,
    source: &Source,
    layer: &mut LayerState,
    asset: &Asset,
    pass: Pass,
) -> Result<()> {
    let is_held = matches!(source, Source::Pose | Source::Momentum { .. });
    let held = (is_held && pass == Pass::Apply).then(|| layer.held_mut(asset));
    match source {
        Source::Pose => get_given(input, asset.skeleton(), held.map(|held| &mut held.given)),
        Source::Momentum { .. } => {
            get_momentum(input, asset.skeleton(), held.map(|held| &mut held.momentum))
        }
        _ => Ok(()),
    }
}

fn get_given(
    input: &mut Reader<'_>,
    skeleton: &Skeleton,
    mut out: Option<&mut GivenPose>,
) -> Result<()> {
    let (age, interval): (Time, Time) = input.get()?;
    ensure!(age.min(interval) >= Time::ZERO, "the snapshot has a pose from the future");
    get_pose(input, skeleton, out.as_mut().map(|given| &mut given.pose))?;
    if interval > Time::ZERO {
        get_pose(input, skeleton, out.as_mut().map(|given| &mut given.previous))?;
    }
    if let Some(given) = out {
        given.age = age;
        given.interval = interval;
    }
    Ok(())
}

fn get_pose(input: &mut Reader<'_>, skeleton: &Skeleton, mut out: Option<&mut Pose>) -> Result<()> {
    out.iter_mut().for_each(|pose| pose.reset());
    for index in 0..input.get()? {
        let (joint, state) = get_joint(input, skeleton, index)?;
        if let (Some(pose), Some(joint)) = (&mut out, joint) {
            state.apply(pose, joint);
        }
    }
    Ok(())
}

fn get_momentum(
    input: &mut Reader<'_>,
    skeleton: &Skeleton,
    mut out: Option<&mut Momentum>,
) -> Result<()> {
    out.iter_mut().for_each(|momentum| momentum.reset());
    for index in 0..input.get()? {
        let (joint, state) = get_joint(input, skeleton, index)?;
        let velocity: JointState = input.get()?;
        ensure!(velocity.is_finite(), "the snapshot has a velocity that is not finite");
        if let (Some(momentum), Some(joint)) = (&mut out, joint) {
            state.apply(&mut momentum.pose, joint);
            velocity.apply(&mut momentum.velocity, joint);
        }
    }
    let (coverage, rate, travel): (f32, f32, Option<(JointId, RootMotion)>) = input.get()?;
    let is_sound = (0.0..=1.0).contains(&coverage)
        && rate.is_finite()
        && travel.is_none_or(|(_, motion)| motion.translation.extend(motion.yaw).is_finite());
    ensure!(is_sound, "the snapshot has an inertial transition that cannot be");
    for _ in 0..input.get::<u32>()? {
        let curve: HeldCurve = input.get()?;
        let is_sound = curve.value.is_finite() && (0.0..=1.0).contains(&curve.share);
        ensure!(is_sound, "the snapshot has a curve that is not finite");
        out.iter_mut().for_each(|momentum| momentum.curves.push(curve));
    }
    if let Some(momentum) = out {
        momentum.coverage = coverage;
        momentum.coverage_rate = rate;
        momentum.travel = travel.filter(|&(joint, _)| skeleton.check_joint(joint).is_ok());
        momentum.match_marks();
    }
    Ok(())
}

/// A joint that a new export has lost is `None`.
fn get_joint(
    input: &mut Reader<'_>,
    skeleton: &Skeleton,
    index: usize,
) -> Result<(Option<JointId>, JointState)> {
    let name = input.str()?;
    let state: JointState = input.get()?;
    let is_unit = state.rotation.is_none_or(|turn| (0.5..2.0).contains(&quat::dot(turn, turn)));
    ensure!(state.is_finite() && is_unit, "the snapshot has a pose that is not finite");
    let mut joints = skeleton.joint_at(index).into_iter().chain(skeleton.joints());
    Ok((joints.find(|&joint| skeleton.name(joint) == name), state))
}
