//! Boxes around all that a clip does, for culling.

use glam::Vec3;

use crate::clip::JointChannels;
use crate::clip::body::Body;
use crate::math::Mat3x4;
use crate::pose::{ModelPose, Pose};
use crate::{Asset, Clip, Result, Time};

/// Poses measured from one frame to the next.
const PER_FRAME: i64 = 4;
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
    /// The box in model space that holds an asset's meshes throughout a clip, with each morph anywhere
    /// from 0 to 1. Without meshes, it holds the joints. Work it out once, after loading.
    ///
    /// It is for linear skinning of the clip alone. [Grow](Self::grown) it for IK, overrides, blends, and
    /// the bulge of dual quaternions.
    ///
    /// # Errors
    /// The clip is not for this asset.
    pub fn of(asset: &Asset, clip: &Clip) -> Result<Self> {
        clip.check_skin(asset.skin())?;
        let (skeleton, boxes) = (asset.skeleton(), boxes_of_bones(asset));
        let (mut pose, mut model) = (Pose::new(skeleton), ModelPose::new(skeleton));
        let mut all = None;
        for time in moments(clip)? {
            clip.body().to_model(time, &mut pose, &mut model);
            for (bone, own) in asset.skin().bones().zip(&boxes) {
                own.iter().for_each(|own| {
                    widen(&mut all, own.transformed(model.joint(bone.joint) * bone.offset))
                });
            }
            if asset.meshes().is_empty() {
                skeleton.joints().for_each(|joint| {
                    widen(&mut all, Self::point(model.joint(joint).translation()))
                });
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

fn widen(all: &mut Option<Bounds>, more: Bounds) {
    *all = Some(all.map_or(more, |all| all.union(more)));
}

/// For each bone, the box in the bind pose around the vertices that it moves. A skinned vertex is a mean
/// of points in its bones' moved boxes, so it lies in any box that holds those.
fn boxes_of_bones(asset: &Asset) -> Vec<Option<Bounds>> {
    let mut boxes = vec![None; asset.skin().len()];
    for mesh in asset.meshes() {
        let mut vertices: Vec<_> =
            mesh.geometry().positions.iter().map(|&own| Bounds::point(own.into())).collect();
        for target in mesh.targets() {
            for (&vertex, &offset) in target.vertices.iter().zip(&target.positions) {
                let (own, offset) = (&mut vertices[vertex as usize], Vec3::from(offset));
                *own = Bounds {
                    min: own.min + offset.min(Vec3::ZERO),
                    max: own.max + offset.max(Vec3::ZERO),
                };
            }
        }
        for (vertex, &own) in vertices.iter().enumerate() {
            mesh.binding()
                .influences(vertex)
                .for_each(|(bone, _)| widen(&mut boxes[usize::from(bone)], own));
        }
    }
    boxes
}

/// The frames, times between them, and both sides of each jump.
fn moments(clip: &Clip) -> Result<impl Iterator<Item = Time>> {
    let grid = clip.body().grid();
    let jumps = match clip.body() {
        Body::Parent(motion) | Body::Model(motion, _) => {
            JointChannels::jump_times(&motion.stepped, clip.end())?
        }
        Body::Palettes(_) => Vec::new(),
    };
    let intervals = grid.times().zip(grid.times().skip(1));
    let even = intervals.flat_map(|(start, end)| {
        (0..PER_FRAME).map(move |n| start + (end - start).share(n, PER_FRAME))
    });
    Ok(even.chain([clip.end()]).chain(jumps.into_iter().flat_map(|jump| [jump - Time::TICK, jump])))
}
