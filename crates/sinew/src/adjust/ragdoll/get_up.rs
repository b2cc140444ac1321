//! Laying a clip's first pose over a fallen ragdoll.

use glam::Vec3;

use super::{BodyTarget, Limb, Ragdoll, Rigid};
use crate::ik::turn;
use crate::math::{Mat3x4, quat};
use crate::{Clip, Result, Time, Transform};

impl Ragdoll {
    /// Where a `character` must stand, at its own height, for the clip to start most like the bodies; and the mean
    /// square of the distances that are left between them.
    pub(crate) fn fit(&mut self, clip: &Clip, character: Transform) -> Result<(Transform, f32)> {
        clip.sample_at(Time::ZERO, &mut self.scratch)?;
        let scale = Transform::from_scale(character.scale).to_matrix();
        let pairs = self.bodies.iter().zip(&self.limbs).flat_map(|(body, limb)| {
            let in_clip = Rigid::of(scale * self.scratch.joint_in_model(Some(body.joint)));
            let fallen = limb.given.unwrap_or(limb.target.rigid());
            body.ends.map(|end| {
                [in_clip, fallen].map(|rigid| rigid.transform_point(end * character.scale.abs()))
            })
        });
        let count = 2.0 * self.bodies.len() as f32;
        let means = pairs
            .clone()
            .fold([Vec3::ZERO; 2], |sums, pair| [0, 1].map(|side| sums[side] + pair[side] / count));
        let centred = pairs.map(|pair| [0, 1].map(|side| pair[side] - means[side]));
        let (sine, cosine) = centred.clone().fold((0.0, 0.0), |(sine, cosine), [from, to]| {
            (sine + from.z * to.x - from.x * to.z, cosine + from.x * to.x + from.z * to.z)
        });
        let rotation = turn::about(Vec3::Y, libm::atan2f(sine, cosine));
        let miss = centred
            .fold(0.0, |sum, [from, to]| sum + quat::rotate(rotation, from).distance_squared(to));
        let translation =
            (means[1] - quat::rotate(rotation, means[0])).with_y(character.translation.y);
        Ok((Transform { translation, rotation, ..character }, miss / count))
    }

    /// Takes a new place that the character did not travel to.
    pub(crate) fn move_to(&mut self, place: Mat3x4) {
        let moved = Rigid::of(place) * Rigid::of(self.place).inverse();
        for Limb { target, .. } in &mut self.limbs {
            let Rigid { translation, rotation } = moved * target.rigid();
            *target = BodyTarget {
                translation,
                rotation,
                velocity: quat::rotate(moved.rotation, target.velocity),
                angular_velocity: quat::rotate(moved.rotation, target.angular_velocity),
            };
        }
        self.place = place;
        self.release = None;
    }
}
