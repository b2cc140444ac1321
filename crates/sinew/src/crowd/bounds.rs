//! Boxes around all that a clip does, for culling.

use std::ops::RangeInclusive;

use glam::Vec3;

use crate::clip::{Curve, JointChannels};
use crate::math::Mat3x4;
use crate::mesh::{Morph, VISIBLE_FROM};
use crate::pose::{ModelPose, Pose};
use crate::{Asset, Clip, Result, Time};

/// Poses measured from one frame to the next.
const PER_FRAME: i64 = 4;
/// Values measured from one key of a curve to the next, where an ease may overshoot.
const PER_KEY: i64 = 16;
/// The share of its diagonal by which a box grows, for what lies between those poses.
const MARGIN: f32 = 0.01;

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "aabb")]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box in model space that holds, throughout a clip, the meshes that it ever shows. Each morph may be
    /// anywhere from 0 to 1, and as far beyond as the clip takes it. With no such mesh, the box holds the
    /// joints. Work it out once, after loading.
    ///
    /// It is for linear skinning of the clip alone. [Grow](Self::grown) it for IK, overrides, blends, and
    /// the bulge of dual quaternions.
    ///
    /// # Errors
    /// The clip is not for this asset.
    pub fn of(asset: &Asset, clip: &Clip) -> Result<Self> {
        clip.check_skin(asset.skin())?;
        let skeleton = asset.skeleton();
        let weights = morph_ranges(asset, std::slice::from_ref(clip));
        let boxes = boxes_of_bones(asset, &weights, ever_shown(asset, clip));
        let has_meshes = boxes.iter().any(Option::is_some);
        let mut pose = Pose::new(skeleton);
        let mut model = ModelPose::new(skeleton);
        let mut all = None;
        for time in moments(clip)? {
            clip.body().to_model(time, &mut pose, &mut model);
            for (bone, bounds) in asset.skin().bones().zip(&boxes) {
                if let Some(bounds) = bounds {
                    widen(&mut all, bounds.transformed(model.joint(bone.joint) * bone.offset));
                }
            }
            if !has_meshes {
                for joint in skeleton.joints() {
                    widen(&mut all, Self::point(model.joint(joint).translation()));
                }
            }
        }
        let all = all.unwrap_or(Self::point(Vec3::ZERO));
        Ok(all.grown(all.min.distance(all.max) * MARGIN))
    }

    /// The box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with a margin in metres on every side.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The box that holds this one after a transform, such as the character's place in the world.
    #[must_use]
    pub fn transformed(self, matrix: impl Into<Mat3x4>) -> Self {
        let matrix: Mat3x4 = matrix.into();
        let centre = matrix.transform_point((self.min + self.max) / 2.0);
        let spread = Mat3x4 { rows: matrix.rows.map(|row| row.map(f32::abs)) };
        let half = spread.transform_vector((self.max - self.min) / 2.0);
        Self { min: centre - half, max: centre + half }
    }

    fn point(point: Vec3) -> Self {
        Self { min: point, max: point }
    }
}

/// The box in the bind pose around what each bone moves. It gives the box around any pose, also one that IK or a
/// ragdoll has changed.
#[derive(Clone, Debug)]
pub struct BoneBounds(Vec<Option<Bounds>>);

impl BoneBounds {
    /// For all of an asset's meshes, also the hidden ones. Each morph may be anywhere from 0 to 1, and as far
    /// beyond as any clip takes it.
    #[must_use]
    pub fn new(asset: &Asset) -> Self {
        let weights = morph_ranges(asset, asset.clips());
        Self(boxes_of_bones(asset, &weights, std::iter::repeat(true)))
    }

    /// The box in model space that holds the meshes, skinned linearly by a palette. `None` if there are none.
    #[must_use]
    pub fn around(&self, palette: &[Mat3x4]) -> Option<Bounds> {
        let moved =
            |(bounds, &bone): (&Option<Bounds>, _)| bounds.map(|bounds| bounds.transformed(bone));
        self.0.iter().zip(palette).filter_map(moved).reduce(Bounds::union)
    }
}

fn widen(all: &mut Option<Bounds>, more: Bounds) {
    *all = Some(all.map_or(more, |all| all.union(more)));
}

/// For each bone, the box in the bind pose around the vertices that it moves in the meshes that are shown.
fn boxes_of_bones(
    asset: &Asset,
    weights: &[RangeInclusive<f32>],
    shown: impl IntoIterator<Item = bool>,
) -> Vec<Option<Bounds>> {
    let mut boxes = vec![None; asset.skin().len()];
    for (extent, is_shown) in asset.mesh_extents().iter().zip(shown) {
        for (bone, [min, max]) in extent.boxes(weights).filter(|_| is_shown) {
            widen(&mut boxes[bone], Bounds { min, max });
        }
    }
    boxes
}

/// For each mesh, whether the clip shows it at any time.
fn ever_shown(asset: &Asset, clip: &Clip) -> Vec<bool> {
    let table = asset.mesh_table();
    let mut shown = table.visible_at_rest.clone();
    for curve in clip.curves() {
        for mesh in table.meshes_of(curve.id()) {
            shown[mesh] = values(curve, clip).any(|value| value >= VISIBLE_FROM);
        }
    }
    shown
}

/// For each morph, a range that covers 0, 1 and every weight that it has in the clips.
fn morph_ranges(asset: &Asset, clips: &[Clip]) -> Vec<RangeInclusive<f32>> {
    let range = |(morph, &id): (&Morph, _)| {
        let curves = clips.iter().filter_map(|clip| Some((clip.curve_with(id)?, clip)));
        let animated = curves.flat_map(|(curve, clip)| values(curve, clip));
        animated.chain([morph.weight]).fold(0.0..=1.0_f32, |range, weight| {
            range.start().min(weight)..=range.end().max(weight)
        })
    };
    asset.morphs().iter().zip(asset.morph_curves()).map(range).collect()
}

/// A curve's values at its keys, between them and at the clip's ends.
fn values(curve: &Curve, clip: &Clip) -> impl Iterator<Item = f32> {
    let keys = curve.channel().times().iter().copied();
    let intervals = keys.clone().zip(keys.clone().skip(1));
    let between = intervals.flat_map(|(start, end)| {
        (1..PER_KEY).map(move |n| start + (end - start).share(n, PER_KEY))
    });
    let times = keys.chain(between).chain([Time::ZERO, clip.end()]);
    times.map(|time| curve.channel().sample_at(time.clamp(Time::ZERO, clip.end())))
}

/// The frames, times between them, and both sides of each jump.
fn moments(clip: &Clip) -> Result<impl Iterator<Item = Time>> {
    let grid = clip.body().grid();
    let stepped = clip.body().motion().map_or(&[][..], |motion| &motion.stepped);
    let jumps = JointChannels::jump_times(stepped, clip.end())?;
    let intervals = grid.times().zip(grid.times().skip(1));
    let even = intervals.flat_map(|(start, end)| {
        (0..PER_FRAME).map(move |n| start + (end - start).share(n, PER_FRAME))
    });
    Ok(even.chain([clip.end()]).chain(jumps.into_iter().flat_map(|jump| [jump - Time::TICK, jump])))
}
