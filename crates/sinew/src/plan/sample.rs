//! One pose that a layer blends.

use super::{HeldCurve, Momentum};
use crate::clip::CurveId;
use crate::error::ensure;
use crate::pose::Pose;
use crate::{Asset, Clip, Result, Time};

#[derive(Clone, Copy, Debug)]
pub(crate) enum SampleSource<'a> {
    Clip(&'a Clip),
    Pose(&'a Pose),
    /// The sample's time is its age.
    Momentum(&'a Momentum),
}

impl PartialEq for SampleSource<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Clip(a), Self::Clip(b)) => a == b,
            (Self::Pose(a), Self::Pose(b)) => std::ptr::eq(a, b),
            (Self::Momentum(a), Self::Momentum(b)) => std::ptr::eq(a, b),
            _ => false,
        }
    }
}

/// A clip at one time, or a whole pose, with its weight in its layer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sample<'a> {
    pub(crate) source: SampleSource<'a>,
    pub(crate) time: Time,
    pub(crate) weight: f32,
    pub(crate) mirrored: bool,
    /// Whether a level-2 clip computes the poses between its frames.
    pub(crate) interpolated: bool,
}

impl<'a> Sample<'a> {
    /// A clip at a time, which is clamped to the clip, at weight 1.
    #[inline]
    pub fn clip(clip: &'a Clip, time: Time) -> Self {
        Self::new(SampleSource::Clip(clip), time)
    }

    /// A whole pose, at weight 1.
    pub fn pose(pose: &'a Pose) -> Self {
        Self::new(SampleSource::Pose(pose), Time::ZERO)
    }

    #[inline]
    pub(crate) fn new(source: SampleSource<'a>, time: Time) -> Self {
        Self { source, time, weight: 1.0, mirrored: false, interpolated: false }
    }

    /// Sets the weight, from 0 to 1.
    #[inline]
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Swaps left and right, as [`Play::mirrored`](crate::Play::mirrored) does.
    pub fn mirrored(self) -> Self {
        Self { mirrored: true, ..self }
    }

    /// The clip, its time and its weight, unless it is a pose.
    #[must_use]
    pub fn as_clip(&self) -> Option<(&'a Clip, Time, f32)> {
        match self.source {
            SampleSource::Clip(clip) => Some((clip, self.time, self.weight)),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn has_curves(&self) -> bool {
        match self.source {
            SampleSource::Clip(clip) => !clip.curves().is_empty(),
            SampleSource::Pose(_) => false,
            SampleSource::Momentum(momentum) => !momentum.curves.is_empty(),
        }
    }

    /// A curve's value, and the share of the sample that has the curve.
    pub(super) fn curve(&self, id: CurveId) -> Option<(f32, f32)> {
        let curve = match self.source {
            SampleSource::Clip(clip) if self.mirrored => {
                clip.curves().iter().find(|curve| curve.id_when(true) == id)
            }
            SampleSource::Clip(clip) => clip.curve_with(id),
            SampleSource::Pose(_) => None,
            SampleSource::Momentum(momentum) => {
                let held = momentum.curves.iter().find(|held| held.id == id)?;
                return Some((held.value, held.share));
            }
        };
        curve.map(|curve| (curve.channel().sample_at(self.time), 1.0))
    }

    /// Visits the curves that show and hide meshes.
    pub(crate) fn for_each_visibility_curve(&self, visit: impl FnMut(CurveId)) {
        match self.source {
            SampleSource::Clip(clip) => {
                let curves = clip.curves().iter().filter(|curve| curve.is_visibility());
                curves.map(|curve| curve.id_when(self.mirrored)).for_each(visit);
            }
            SampleSource::Pose(_) => {}
            SampleSource::Momentum(momentum) => {
                let curves = momentum.curves.iter().filter(|held| held.is_visibility);
                curves.map(|held: &HeldCurve| held.id).for_each(visit);
            }
        }
    }

    /// Refuses what the asset cannot show.
    pub(crate) fn check(&self, asset: &Asset) -> Result<()> {
        if self.mirrored {
            asset.mirror()?;
        }
        let pose = match self.source {
            SampleSource::Clip(clip) => return clip.check_skin(asset.skin()),
            SampleSource::Pose(pose) => pose,
            SampleSource::Momentum(momentum) => &momentum.pose,
        };
        asset.skeleton().check_same(pose.skeleton(), || "the pose".into())?;
        ensure!(pose.planes.is_finite(), "the pose has a joint that is not finite");
        Ok(())
    }
}
