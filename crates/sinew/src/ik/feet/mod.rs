//! Feet on uneven ground.
//!
//! Clips are made on a flat floor at the character's origin. Each foot is moved by how far the real
//! ground under it is from that floor, so it keeps whatever lift the clip gave it.

mod footing;
mod humanoid;
mod leg;
mod lock;
mod pelvis;
mod sole;
mod support;

use std::sync::Arc;

pub use footing::{Footing, Ground};
use glam::Vec3;
pub(crate) use humanoid::find as find_legs;
pub(crate) use leg::Leg;
use leg::Step;
use pelvis::Pelvis;

use super::body::Place;
use super::{Body, TwoBone, turn};
use crate::error::ensure;
use crate::math::Mat3x4;
use crate::{Error, JointId, Result, Skeleton, Time};

/// In leg lengths.
const SHORTEST_TELEPORT: f32 = 0.5;
/// In leg lengths a second: twice a sprinter's speed.
const TELEPORT_SPEED: f32 = 25.0;

/// Puts one character's feet on the ground, and remembers where they are planted.
/// [Add them to its player](crate::Player::add_stage), and they are in its snapshots and its clones.
#[derive(Clone, Debug)]
pub struct Feet {
    pelvis: Place,
    /// The joints of all soles.
    pub(crate) soles: Arc<[JointId]>,
    footing: Footing,
    /// The cosine of the steepest slope that lifts an ankle.
    steepest: f32,
    pub(crate) legs: Box<[Leg]>,
    pub(crate) airborne: bool,
    pub(crate) lowered: Pelvis,
    /// Whether there is a last frame to go on from.
    pub(crate) settled: bool,
    /// Where the character was in that frame, in the world.
    pub(crate) origin: Vec3,
    /// The player's time since that frame.
    pub(crate) elapsed: Time,
}

impl Feet {
    /// Legs, each from hip to ankle, below a pelvis. In the rest pose the character stands on y = 0,
    /// with at least one foot of a pair.
    ///
    /// # Errors
    /// A leg is not below the pelvis, has no length, or is of another skeleton.
    pub fn new(
        skeleton: &Skeleton,
        pelvis: JointId,
        legs: impl IntoIterator<Item = TwoBone>,
    ) -> Result<Self> {
        skeleton.check_joint(pelvis)?;
        let legs = legs.into_iter().map(|limb| Leg::new(skeleton, pelvis, limb));
        let mut legs: Box<[Leg]> = legs.collect::<Result<_>>()?;
        ensure!(!legs.is_empty(), "feet need at least one leg");
        if let [left, right] = &mut *legs {
            left.level_with(right);
        }
        Ok(Self {
            pelvis: Place::of(skeleton, pelvis),
            soles: legs.iter().flat_map(Leg::sole_joints).collect(),
            footing: Footing::default(),
            steepest: steepest(Footing::default()),
            legs,
            airborne: false,
            lowered: Pelvis::default(),
            settled: false,
            origin: Vec3::ZERO,
            elapsed: Time::ZERO,
        })
    }

    /// A humanoid's two legs, the left one first. They are found by their joints' names, and else by
    /// their shape.
    ///
    /// # Errors
    /// The skeleton has no two legs, or its feet do not hang on its shins.
    pub fn humanoid(skeleton: &Skeleton) -> Result<Self> {
        let (pelvis, legs) = humanoid::find(skeleton)?;
        let [left, right] = legs.map(|[hip, knee, ankle]| TwoBone::new(skeleton, hip, knee, ankle));
        Self::new(skeleton, pelvis, [left?, right?])
    }

    /// Sets how the feet behave.
    ///
    /// # Errors
    /// A number is negative or not finite.
    pub fn with_footing(self, footing: Footing) -> Result<Self> {
        let Footing { step, contact, hold, tilt, fade } = footing;
        ensure!(
            [step, contact, hold, tilt, fade].iter().all(|x| (0.0..1e6).contains(x)),
            "{footing:?} has a number that is negative or not finite"
        );
        Ok(Self { footing, steepest: steepest(footing), ..self })
    }

    /// Says whether the character is jumping or falling. The feet then fade back to the clip's. They take
    /// as long to fade in again, so clear it a little before the landing.
    pub fn set_airborne(&mut self, airborne: bool) {
        self.airborne = airborne;
    }

    /// Forgets where the feet were. The next frame goes straight to the ground. That happens by itself
    /// after a teleport of more than half a leg's length.
    pub fn reset(&mut self) {
        self.settled = false;
    }

    /// Whether a leg's foot is being held in place.
    #[must_use]
    pub fn is_planted(&self, leg: usize) -> bool {
        self.legs.get(leg).is_some_and(|leg| leg.lock.planted)
    }

    /// For feet that are no player's stage: lowers the pelvis, bends the legs and tilts the soles,
    /// `seconds` after the last call.
    ///
    /// `character` is from model space to the world. `ground` is given points in the world above each
    /// foot, and casts a ray from it down the character's Y; it gives `None` if that meets nothing.
    ///
    /// # Errors
    /// The step or the matrix is not finite, or the pose is of another skeleton. Nothing changes.
    pub fn place(
        &mut self,
        body: &mut Body<'_>,
        character: impl Into<Mat3x4>,
        seconds: impl Into<f64>,
        ground: impl FnMut(Vec3) -> Option<Ground>,
    ) -> Result<()> {
        body.check(self.skeleton())?;
        self.follow(body, character.into(), Time::step(seconds.into())?, ground)?;
        self.bend(body)
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.legs[0].limb.links.skeleton
    }

    /// Brings what the feet remember up to date.
    pub(crate) fn follow(
        &mut self,
        body: &Body<'_>,
        to_world: Mat3x4,
        elapsed: Time,
        mut ground: impl FnMut(Vec3) -> Option<Ground>,
    ) -> Result<()> {
        let flat = || Error::Invalid("the character's matrix is flat or not finite".into());
        let to_model = to_world.inverse().ok_or_else(flat)?;
        let seconds = elapsed.seconds() as f32;
        if self.has_teleported(to_model, seconds) {
            self.reset();
        }
        let travel = to_model.transform_vector(to_world.translation() - self.origin)
            * f32::from(self.settled);
        self.origin = to_world.translation();
        let fades = self.settled && self.footing.fade > 0.0;
        let pace = if fades { seconds / self.footing.fade } else { f32::MAX.sqrt() };
        let footing = self.footing;
        let rate = if seconds > 0.0 { 1.0 / seconds } else { 0.0 };
        let step =
            Step { to_world, to_model, footing, travel, seconds, rate, pace, fresh: !self.settled };
        let any_is_planted = self.legs.iter().any(|leg| leg.lock.planted);
        let mut highest = f32::MAX;
        let mut risen = 0.0_f32;
        for leg in &mut self.legs {
            let own = leg.follow(body, &step, any_is_planted, |point| {
                ground(point).filter(|_| !self.airborne)
            });
            risen = if own.abs() > risen.abs() { own } else { risen };
        }
        for leg in &mut self.legs {
            leg.support.approach(leg.ankle(body), risen, leg.length, &step);
            highest =
                highest.min(leg.highest_pelvis_rise(body, &footing, leg.ankle_rise(self.steepest)));
        }
        let weight = self.weight();
        self.lowered.follow(if weight > 0.0 { highest / weight } else { 0.0 }, risen, &step);
        self.settled = true;
        Ok(())
    }

    /// Poses the legs as the feet remember the ground.
    pub(crate) fn bend(&self, body: &mut Body<'_>) -> Result<()> {
        let weight = self.weight();
        let rise = self.lowered.rise * weight;
        let pelvis = self.pelvis;
        let moved = turn::direction_in(body.parent_matrix(pelvis).linear(), Vec3::Y * rise);
        if weight == 0.0 || !moved.is_finite() {
            return Ok(());
        }
        let mut goals = std::mem::take(&mut body.scratch.goals);
        goals.clear();
        goals.extend(
            self.legs
                .iter()
                .map(|leg| leg.goal(body, &self.footing, leg.ankle_rise(self.steepest))),
        );
        body.set_translation(pelvis, body.local(pelvis).translation + moved);
        body.refresh_watched();
        let mut legs = self.legs.iter().zip(&goals);
        let result = legs.try_for_each(|(leg, goal)| leg.limb.solve(body, goal).map(drop));
        body.scratch.goals = goals;
        self.legs.iter().for_each(|leg| leg.bend_toe(body));
        result
    }

    fn weight(&self) -> f32 {
        self.legs.iter().map(|leg| leg.support.weight).fold(0.0, f32::max)
    }

    /// Whether the character has gone farther since the last frame than legs could have taken it.
    fn has_teleported(&self, to_model: Mat3x4, seconds: f32) -> bool {
        let leg_lengths = to_model.transform_point(self.origin).length() / self.legs[0].length;
        leg_lengths > SHORTEST_TELEPORT.max(TELEPORT_SPEED * seconds)
    }
}

fn steepest(footing: Footing) -> f32 {
    libm::cosf(footing.tilt.min(1.2))
}
