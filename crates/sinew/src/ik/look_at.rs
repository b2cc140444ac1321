use std::f32::consts::PI;
use std::sync::Arc;

use glam::Vec3;

use super::links::{Link, Links};
use super::{Body, Goal, Limit, Outcome, turn};
use crate::error::ensure;
use crate::math::quat;
use crate::{JointId, Result, Skeleton};

/// Turns a head towards a point, and the neck and spine above it part of the way. Cloning is cheap.
///
/// With limits, the gaze lets go of a point that passes behind the character, so that the head does not
/// whip from one shoulder to the other. For a weapon, use an [`Aim`](super::Aim).
#[derive(Clone, Debug)]
pub struct LookAt {
    pub(super) links: Arc<Links>,
    shares: Arc<[f32]>,
    /// In the head's own space.
    forward: Vec3,
}

/// A gaze this near, in radians, has arrived.
const TOLERANCE: f32 = 2e-3;
/// A point further round than this, in radians, is being let go of.
const BEHIND: f32 = PI * 0.67;
/// And from here on it is ignored: nearer half a turn, the way round to it is anyone's guess.
const LOST: f32 = PI * 0.86;

impl LookAt {
    /// The joints from `root` to `head`, which may be the same, in equal shares. `forward` is where the
    /// head looks in the rest pose, in model space: mostly +Z.
    ///
    /// # Errors
    /// The head is not the root or below it, or `forward` has no length.
    pub fn new(skeleton: &Skeleton, root: JointId, head: JointId, forward: Vec3) -> Result<Self> {
        let mut links = Links::new(skeleton, root, head)?;
        let own = |joint| {
            turn::direction_in(skeleton.rest_in_model(joint).linear(), forward).normalize_or_zero()
        };
        ensure!(
            own(head) != Vec3::ZERO,
            "the direction of the gaze must be finite and have a length"
        );
        // The head has no bone of its own here, so its cone is about the gaze.
        let last = links.links.len() - 1;
        links.links[last].bone = (own(head) * skeleton.rest(head).scale).normalize_or(Vec3::Z);
        Ok(Self { shares: vec![1.0; last + 1].into(), links: Arc::new(links), forward: own(head) })
    }

    /// Sets how much of the turn a joint takes, relative to the others; 1 by default. What a limit keeps
    /// one from doing, the others make up.
    ///
    /// # Errors
    /// The joint is not in the chain, or the share is not from 0 to 1,000.
    pub fn with_share(mut self, joint: JointId, share: f32) -> Result<Self> {
        ensure!(
            (0.0..=1000.0).contains(&share),
            "a joint's share is {share}, but must be from 0 to 1,000"
        );
        Arc::make_mut(&mut self.shares)[self.links.index_of(joint)?] = share;
        Ok(self)
    }

    /// Limits a joint. The head's cone and twist are about its gaze; the others' are about their bones.
    ///
    /// # Errors
    /// The joint is not in the chain, or the limit's numbers are out of range.
    pub fn with_limit(mut self, joint: JointId, limit: Limit) -> Result<Self> {
        Arc::make_mut(&mut self.links).set_limit(joint, limit).map(|()| self)
    }

    /// Looks at the goal's position. Its pole and rotation are not used.
    ///
    /// # Errors
    /// The goal is not finite, or the pose is of another skeleton. The pose stays as it was.
    pub fn solve(&self, body: &mut Body<'_>, goal: &Goal) -> Result<Outcome> {
        body.check(&self.links.skeleton)?;
        goal.check()?;
        let limited = self.links.links.iter().any(Link::is_limited);
        let hold = if limited {
            ((LOST - self.miss(body, goal)) / (LOST - BEHIND)).clamp(0.0, 1.0)
        } else {
            1.0
        };
        let weight = goal.weight * hold * hold * (3.0 - 2.0 * hold);
        body.remember(&self.links.places, weight);
        if limited {
            self.links.clamp(body);
            body.refresh_all(&self.links.places);
        }
        // Further passes hand on what limits have held back.
        (0..if limited { 4 } else { 1 }).for_each(|_| self.spread(body, goal));
        self.links.finish(body, weight);
        Ok(Outcome::new(self.miss(body, goal), TOLERANCE))
    }

    fn spread(&self, body: &mut Body<'_>, goal: &Goal) {
        let shares = self
            .links
            .links
            .iter()
            .zip(self.shares.iter())
            .map(|(link, &share)| if link.is_fixed() { 0.0 } else { share });
        for (index, share) in shares.clone().enumerate().filter(|&(_, share)| share > 0.0) {
            let (link, (gaze, wanted)) = (&self.links.links[index], self.directions(body, goal));
            let part = share / shares.clone().skip(index).sum::<f32>();
            // The last joint takes all that is left.
            let wanted = match part {
                1.0 => wanted,
                _ => quat::rotate(turn::part_of(turn::arc(gaze, wanted), part), gaze),
            };
            let [from, to] = [gaze, wanted]
                .map(|v| turn::direction_in(body.parent_matrix(link.place).linear(), v));
            body.set_rotation(link.place, link.swing(body.rotation(link.place), from, to));
            body.refresh_all(&self.links.places[index..]);
        }
    }

    /// Where the head looks, and where it should.
    fn directions(&self, body: &Body<'_>, goal: &Goal) -> (Vec3, Vec3) {
        let head = body.matrix(self.links.tip().place);
        (head.transform_vector(self.forward), goal.position - head.translation())
    }

    fn miss(&self, body: &Body<'_>, goal: &Goal) -> f32 {
        let (gaze, wanted) = self.directions(body, goal);
        turn::angle_between(gaze, wanted)
    }
}
