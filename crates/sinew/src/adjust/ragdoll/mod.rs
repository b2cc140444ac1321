//! Handing a pose to a game's physics, and taking it back.

mod get_up;
mod rigid;

use std::sync::Arc;

use glam::{Quat, Vec3};
use rigid::Rigid;

use super::{Stage, StateReader, StateWriter, World};
use crate::curve::Ease;
use crate::error::ensure;
use crate::ik::Body;
use crate::math::{Mat3x4, quat};
use crate::pose::{ModelPose, Pose, check_weight};
use crate::rig::RigidBody;
use crate::{Asset, Error, Result, Skeleton, Time, Transform};

/// A body that goes faster than so many sizes of the skeleton a second has been teleported.
const FASTEST: f32 = 30.0;

/// The link between a character and its [bodies](crate::rig::Rig::bodies) in any physics engine.
///
/// [Add it](crate::Player::add_stage) as the last stage, and pose with [`evaluate_on`](crate::Player::evaluate_on).
/// It then has the [`target`](Self::target) of each body, and shows the bodies that it is [given](Self::set_body).
#[derive(Clone, Debug)]
pub struct Ragdoll {
    bodies: Arc<[RigidBody]>,
    /// For each body, the nearest whose joint is above its own.
    carriers: Arc<[Option<usize>]>,
    limbs: Box<[Limb]>,
    /// Where the character was last sensed, and the time since.
    place: Mat3x4,
    elapsed: Time,
    has_targets: bool,
    /// The time until the bodies have faded out, and the last part of that in which they do.
    release: Option<[Time; 2]>,
    scratch: Pose,
}

#[derive(Clone, Copy, Debug, Default)]
struct Limb {
    target: BodyTarget,
    /// In the world.
    given: Option<Rigid>,
    weight: f32,
}

/// A body as the animation has it, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyTarget {
    /// Of its origin, which is its joint.
    pub translation: Vec3,
    /// Its rotation.
    pub rotation: Quat,
    /// Of that origin, since the pose before.
    pub velocity: Vec3,
    /// About the world's axes, in radians a second.
    pub angular_velocity: Vec3,
}

/// How a body hangs on its parent, for an engine's joint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyLink {
    /// The parent's index.
    pub parent: usize,
    /// The joint's frame in the parent's space.
    pub in_parent: Transform,
    /// The same in the body's.
    pub in_body: Transform,
    /// The least and the greatest angle about each of that frame's axes, in radians.
    pub limits: [[f32; 2]; 3],
}

impl BodyTarget {
    /// The velocity of a point of the body, such as its centre of mass, which is given in the world.
    #[must_use]
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.angular_velocity.cross(point - self.translation)
    }

    fn rigid(&self) -> Rigid {
        Rigid { translation: self.translation, rotation: self.rotation }
    }
}

impl Ragdoll {
    /// For the asset's bodies.
    ///
    /// # Errors
    /// It has none.
    pub fn new(asset: &Asset) -> Result<Self> {
        let bodies = &asset.rig().bodies;
        ensure!(
            !bodies.is_empty(),
            "the asset has no ragdoll; convert it again, with `ragdoll = true` in a recipe if it is no humanoid"
        );
        let skeleton = asset.skeleton();
        let carrier = |body: &RigidBody| {
            let mut above =
                std::iter::successors(skeleton.parent(body.joint), |&joint| skeleton.parent(joint));
            above.find_map(|joint| bodies.iter().position(|other| other.joint == joint))
        };
        Ok(Self {
            bodies: bodies[..].into(),
            carriers: bodies.iter().map(carrier).collect(),
            limbs: vec![Limb::default(); bodies.len()].into(),
            place: Mat3x4::IDENTITY,
            elapsed: Time::ZERO,
            has_targets: false,
            release: None,
            scratch: Pose::new(skeleton),
        })
    }

    /// The bodies, parents first.
    #[must_use]
    pub fn bodies(&self) -> &[RigidBody] {
        &self.bodies
    }

    /// A body in the last pose, as it was before the ragdoll had its say. Start a body there, or drive it there with motors.
    ///
    /// # Errors
    /// There is no such body, or no pose yet.
    pub fn target(&self, body: usize) -> Result<BodyTarget> {
        ensure!(self.has_targets, "the ragdoll has seen no pose yet; `evaluate_on` shows it one");
        Ok(self.limbs[self.index(body)?].target)
    }

    /// How a body hangs on its parent in that pose, unless it has none. The limits are widened to hold the pose, so
    /// that a joint made of this does not snap.
    ///
    /// # Errors
    /// As for [`target`](Self::target).
    pub fn link(&self, body: usize) -> Result<Option<BodyLink>> {
        let own = self.target(body)?.rigid();
        let RigidBody { parent, axes, neutral, mut limits, .. } = self.bodies[body];
        let Some(parent) = parent.map(usize::from) else { return Ok(None) };
        let relative = self.limbs[parent].target.rigid().inverse() * own;
        let turn = quat::toward(
            quat::mul(neutral.conjugate(), quat::mul(relative.rotation, axes)),
            Quat::IDENTITY,
        );
        for ([least, most], part) in limits.iter_mut().zip(turn.xyz().to_array()) {
            // Engines measure an angle in one of these two ways.
            for angle in [libm::asinf(part.clamp(-1.0, 1.0)), libm::atan2f(part, turn.w)] {
                *least = least.min(2.0 * angle);
                *most = most.max(2.0 * angle);
            }
        }
        let in_parent =
            Transform { rotation: neutral, ..Transform::from_translation(relative.translation) };
        Ok(Some(BodyLink { parent, in_parent, in_body: Transform::from_rotation(axes), limits }))
    }

    /// Says where the physics has a body, in the world, and how much of that shows: from 0, the animation, to 1. What
    /// is blended is how it hangs on its parent, so a limp arm stays on an animated chest.
    ///
    /// # Errors
    /// There is no such body, a number is not finite, or the weight is not from 0 to 1.
    pub fn set_body(
        &mut self,
        body: usize,
        translation: Vec3,
        rotation: Quat,
        weight: f32,
    ) -> Result<()> {
        let is_sound = translation.length_squared() <= 1e18
            && (1e-12..1e12).contains(&quat::dot(rotation, rotation));
        ensure!(
            is_sound,
            "body {body} is at {translation} and turned by {rotation}, which is not finite or no rotation"
        );
        let weight = check_weight(weight)?;
        let limb = &mut self.limbs[self.index(body)?];
        limb.given = Some(Rigid { translation, rotation: quat::normalize(rotation) });
        limb.weight = weight;
        self.release = None;
        Ok(())
    }

    /// Fades from the bodies, where they were last set, back to the animation. To rise from the ground, use
    /// [`get_up`](crate::Player::get_up). A fade that is under way is hastened by this, but never drawn out.
    ///
    /// # Errors
    /// The time is negative or not finite.
    pub fn release(&mut self, seconds: f32) -> Result<()> {
        self.release_after(Time::ZERO, Time::fade(seconds)?);
        Ok(())
    }

    /// Whether any body shows.
    #[must_use]
    pub fn is_active(&self) -> bool {
        self.limbs.iter().any(|limb| limb.weight > 0.0)
    }

    pub(crate) fn release_after(&mut self, delay: Time, fade: Time) {
        self.release = Some(match self.release {
            Some([left, old]) if left <= delay + fade => [left, old],
            // It goes on from as far as it has faded.
            Some([left, old]) if left < old => {
                let ticks =
                    i128::from(fade.ticks()) * i128::from(old.ticks()) / i128::from(left.ticks());
                [fade, Time::from_ticks(ticks as i64)]
            }
            _ => [delay + fade, fade],
        });
        self.advance(Time::ZERO);
    }

    fn index(&self, body: usize) -> Result<usize> {
        let count = self.bodies.len();
        Some(body).filter(|&body| body < count).ok_or_else(|| {
            Error::Invalid(format!("there is no body {body}: the ragdoll has {count}"))
        })
    }

    /// What takes a body from where the animation has it to where the physics has, in model space.
    fn displacement(&self, body: usize, model: &ModelPose, to_model: Mat3x4) -> Mat3x4 {
        let Some(given) = self.limbs[body].given else { return Mat3x4::IDENTITY };
        // Far from the world's origin, differences are more exact than places.
        let near = Mat3x4::new(self.place.linear(), Vec3::ZERO);
        let given = Rigid { translation: given.translation - self.place.translation(), ..given };
        to_model
            * (given * Rigid::of(near * model.joint(self.bodies[body].joint)).inverse()).to_matrix()
            * near
    }
}

impl Stage for Ragdoll {
    fn check(&self, skeleton: &Skeleton) -> Result<()> {
        skeleton.check_same(self.scratch.skeleton(), || "the ragdoll".into())
    }

    fn follows_ik(&self) -> bool {
        true
    }

    fn advance(&mut self, step: Time) {
        self.elapsed = (self.elapsed + step).min(Time::SECOND);
        self.release = self.release.map(|[left, fade]| [left - step, fade]);
        if self.release.take_if(|[left, _]| *left <= Time::ZERO).is_some() {
            self.limbs
                .iter_mut()
                .for_each(|limb| *limb = Limb { target: limb.target, ..Limb::default() });
        }
    }

    fn sense(&mut self, body: &Body<'_>, world: &mut World<'_>) -> Result<()> {
        let seconds = std::mem::take(&mut self.elapsed).seconds() as f32;
        self.place = world.place();
        let farthest =
            FASTEST * seconds * body.pose().skeleton().size() * self.place.linear().y_axis.length();
        for (Limb { target, .. }, part) in self.limbs.iter_mut().zip(&*self.bodies) {
            let Rigid { translation, rotation } =
                Rigid::of(self.place * body.model().joint(part.joint));
            if seconds > 0.0 {
                let moved = translation - target.translation;
                let rate = if self.has_targets && moved.length() <= farthest {
                    1.0 / seconds
                } else {
                    0.0
                };
                let turn =
                    quat::toward(quat::mul(rotation, target.rotation.conjugate()), Quat::IDENTITY);
                let angle = 2.0 * libm::atan2f(turn.xyz().length(), turn.w);
                target.velocity = moved * rate;
                target.angular_velocity = turn.xyz().normalize_or_zero() * (angle * rate);
            }
            *target = BodyTarget { translation, rotation, ..*target };
        }
        self.has_targets = true;
        Ok(())
    }

    fn apply(&self, body: &mut Body<'_>) -> Result<()> {
        let Some(to_model) =
            Mat3x4::new(self.place.linear(), Vec3::ZERO).inverse().filter(|_| self.is_active())
        else {
            return Ok(());
        };
        let strength = self.release.map_or(1.0, |[left, fade]| {
            if left < fade { Ease::SMOOTH.apply(left.fraction_of(fade)) } else { 1.0 }
        });
        body.edit(|pose, model| {
            for (index, (limb, part)) in self
                .limbs
                .iter()
                .zip(&*self.bodies)
                .enumerate()
                .filter(|(_, (limb, _))| limb.weight > 0.0)
            {
                let carried = self.carriers[index].map_or(Mat3x4::IDENTITY, |carrier| {
                    self.displacement(carrier, model, to_model)
                });
                let above = pose
                    .skeleton()
                    .parent(part.joint)
                    .map_or(Mat3x4::IDENTITY, |parent| model.joint(parent));
                let Some(into_parent) = (carried * above).inverse() else { continue };
                let animated = pose.joint(part.joint);
                let limp = Transform::from_matrix(
                    into_parent
                        * self.displacement(index, model, to_model)
                        * model.joint(part.joint),
                );
                let limp =
                    Transform { scale: animated.scale, ..limp.with_signs_of(animated.scale) };
                if limp.is_finite() {
                    pose.set_joint(part.joint, animated.lerp(&limp, limb.weight * strength));
                }
            }
        });
        Ok(())
    }

    fn save(&self, out: &mut StateWriter<'_>) {
        self.place.rows.as_flattened().iter().for_each(|&number| out.put(number));
        out.put(self.elapsed);
        out.put(self.has_targets);
        out.put(self.release.is_some());
        self.release.unwrap_or_default().into_iter().for_each(|time| out.put(time));
        for Limb { target, given, weight } in &self.limbs {
            out.put(target.rigid());
            out.put(target.velocity);
            out.put(target.angular_velocity);
            out.put(given.is_some());
            out.put(given.unwrap_or_default());
            out.put(*weight);
        }
    }

    fn restore(&mut self, input: &mut StateReader<'_>) {
        let time = |input: &mut StateReader<'_>| {
            input.get::<Time>().clamp(Time::ZERO, Time::from_ticks(1 << 60))
        };
        self.place.rows.as_flattened_mut().fill_with(|| input.get());
        self.elapsed = time(input);
        self.has_targets = input.get();
        self.release = input.get::<bool>().then_some([time(input), time(input)]);
        for limb in &mut self.limbs {
            let Rigid { translation, rotation } = input.get();
            limb.target = BodyTarget {
                translation,
                rotation,
                velocity: input.get(),
                angular_velocity: input.get(),
            };
            limb.given = input.get::<bool>().then_some(input.get());
            limb.weight = input.get::<f32>().clamp(0.0, 1.0);
        }
    }
}
