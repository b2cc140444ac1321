//! What an inertial transition fades from: all that a layer showed at the switch, as one pose that
//! keeps its velocity and slows to a stop. This is dead blending (Holden 2023).

use super::{HeldCurve, Mixer, MixerScratch, Sample, SampleSource};
use crate::clip::RootMotion;
use crate::pose::Pose;
use crate::reserved::Reserved;
use crate::{Asset, JointId, Time, kernel, sort};

/// A pose goes on for at most this many seconds' worth of its velocity, so that knees do not bend back.
const REACH: f32 = 0.07;

#[derive(Clone, Debug)]
pub(crate) struct Momentum {
    pub pose: Pose,
    /// Laid out as [`kernel::velocity`] says.
    pub velocity: Pose,
    /// How much of the layer showed anything, and how much that changed in a second.
    pub coverage: f32,
    pub coverage_rate: f32,
    pub curves: Reserved<HeldCurve>,
    /// The root motion of one second, and the joint that it was taken from.
    pub travel: Option<(JointId, RootMotion)>,
}

impl Momentum {
    /// Velocities are measured over this time.
    pub const INSTANT: Time = Time::from_ticks(Time::SECOND.ticks() / 2400);

    pub fn new(asset: &Asset) -> Self {
        let curves = asset.clips().iter().flat_map(|clip| clip.curves());
        let ids = curves.flat_map(|curve| [curve.id_when(false), curve.id_when(true)]);
        Self {
            pose: Pose::new(asset.skeleton()),
            velocity: Pose::new(asset.skeleton()),
            coverage: 1.0,
            coverage_rate: 0.0,
            curves: Reserved::new(sort::distinct(ids).len()),
            travel: None,
        }
    }

    /// Becomes the rest pose, standing still.
    pub fn reset(&mut self) {
        self.pose.reset();
        self.velocity.reset();
        self.velocity.planes.blocks.fill(Default::default());
        self.curves.clear();
    }

    /// Comes to show nothing.
    pub fn vanish(&mut self) {
        self.reset();
        self.match_marks();
        self.coverage = 0.0;
        self.coverage_rate = 0.0;
        self.travel = None;
    }

    /// Once joints have been set after a reset, lays the velocity out as the pose is.
    pub fn match_marks(&mut self) {
        let (skeleton, velocity) = self.velocity.parts();
        velocity.marks = kernel::Marks::all(velocity.blocks.len());
        velocity.mark(self.pose.planes.marks, &skeleton.layout().rest);
    }

    pub fn extrapolate(&self, age: Time, out: &mut Pose) {
        let (skeleton, planes) = out.parts();
        let motion = [&self.pose.planes, &self.velocity.planes];
        kernel::velocity::extrapolate(motion, run_on(age), &skeleton.layout().rest, planes);
    }

    /// Moves `out` towards the pose at this age.
    pub fn blend_into(&self, age: Time, weight: f32, out: &mut Pose) {
        let motion = [&self.pose.planes, &self.velocity.planes];
        kernel::velocity::blend_in(motion, run_on(age), weight, &mut out.planes);
    }

    #[inline]
    pub fn coverage_at(&self, age: Time) -> f32 {
        if self.coverage_rate == 0.0 {
            return self.coverage;
        }
        (self.coverage + self.coverage_rate * run_on(age)).clamp(0.0, 1.0)
    }

    /// Starts to replace this momentum with a mix of itself, at `age`, and of further samples. Each pair
    /// of `weights` is for now and for an [instant](Self::INSTANT) later.
    pub fn capture<'a>(
        &'a mut self,
        age: Time,
        weights: [f32; 2],
        asset: &'a Asset,
    ) -> Capture<'a> {
        if weights != [0.0; 2] {
            let seconds = [age, age + Self::INSTANT].map(run_on);
            kernel::velocity::spread([&mut self.pose.planes, &mut self.velocity.planes], seconds);
        }
        self.curves.retain_mut(|held| {
            held.share *= weights[0];
            held.share > 0.0
        });
        Capture { momentum: self, totals: weights, asset }
    }
}

/// The seconds' worth of its velocity that a pose has gone at this age. It starts with no deceleration.
#[inline]
fn run_on(age: Time) -> f32 {
    let seconds = age.seconds() as f32;
    seconds * REACH / (REACH * REACH + seconds * seconds).sqrt()
}

/// A [`Momentum`] that holds two poses, an instant apart, until it is finished.
#[must_use]
pub(crate) struct Capture<'a> {
    momentum: &'a mut Momentum,
    totals: [f32; 2],
    asset: &'a Asset,
}

impl Capture<'_> {
    /// In an instant, the sample's clip runs `lead` seconds.
    pub fn add(
        &mut self,
        sample: Sample<'_>,
        weights: [f32; 2],
        lead: f32,
        scratch: &mut MixerScratch,
    ) {
        let poses = [(&mut self.momentum.pose, 0.0), (&mut self.momentum.velocity, lead)];
        for (((out, lead), total), weight) in poses.into_iter().zip(&mut self.totals).zip(weights) {
            if weight > 0.0 {
                let mut mixer = Mixer { out, total: *total, blocks: usize::MAX };
                mixer.add(&sample.weight(weight), lead, self.asset, scratch);
                *total += weight;
            }
        }
        self.hold_curves(&sample.weight(weights[0]));
    }

    fn hold_curves(&mut self, sample: &Sample<'_>) {
        let SampleSource::Clip(clip) = sample.source else { return };
        let all = &mut self.momentum.curves;
        for curve in clip.curves().iter().filter(|_| sample.weight > 0.0) {
            let id = curve.id_when(sample.mirrored);
            let value = curve.channel().sample_at(sample.time);
            if let Some(held) = all.iter_mut().find(|held| held.id == id) {
                held.share += sample.weight;
                held.value += (value - held.value) * (sample.weight / held.share);
            } else {
                let is_visibility = curve.is_visibility();
                all.push(HeldCurve { id, value, share: sample.weight, is_visibility });
            }
        }
    }

    /// `coverage` is above 0 now. `travel` is the layer's root motion in a second.
    pub fn finish(self, coverage: [f32; 2], travel: Option<(JointId, RootMotion)>) {
        let Self { momentum, totals, .. } = self;
        let seconds = Momentum::INSTANT.seconds() as f32;
        if totals[1] == 0.0 {
            momentum.velocity.planes.copy_from(&momentum.pose.planes);
        }
        let poses = [&mut momentum.pose.planes, &mut momentum.velocity.planes];
        kernel::velocity::differentiate(poses, seconds);
        momentum.curves.iter_mut().for_each(|held| held.share = (held.share / totals[0]).min(1.0));
        momentum.coverage = coverage[0];
        momentum.coverage_rate = (coverage[1] - coverage[0]) / seconds;
        momentum.travel = travel.map(|(joint, motion)| (joint, motion.scaled(1.0 / totals[0])));
    }
}
