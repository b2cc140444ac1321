//! The joints from a root down to a tip.

use glam::{Quat, Vec3};

use super::body::Place;
use super::limit::Kind;
use super::{Body, Limit, turn};
use crate::math::quat;
use crate::{Error, JointId, Result, Skeleton};

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub joint: JointId,
    pub place: Place,
    pub limit: Limit,
    pub rest: Quat,
    /// The axis of twist: towards the next joint that is elsewhere, in the joint's own space at rest.
    pub bone: Vec3,
}

impl Link {
    pub fn is_fixed(&self) -> bool {
        self.limit.0 == Kind::Fixed
    }

    pub fn is_limited(&self) -> bool {
        !matches!(self.limit.0, Kind::Free | Kind::Fixed)
    }

    #[inline]
    pub fn clamp(&self, rotation: Quat) -> Quat {
        if self.is_limited() { self.limit.clamp(rotation, self.rest, self.bone) } else { rotation }
    }

    /// The rotation, within the limit, that best takes `from` to `to`, both in the parent's space.
    #[inline(always)]
    pub fn swing(&self, rotation: Quat, from: Vec3, to: Vec3) -> Quat {
        let turn = match self.limit.0 {
            Kind::Fixed => return rotation,
            Kind::Hinge { axis, .. } => turn::around(quat::rotate(self.rest, axis), from, to),
            _ => turn::rough_arc(from, to, (from.length_squared() * to.length_squared()).sqrt()),
        };
        self.clamp(quat::normalize(quat::mul(turn, rotation)))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Links {
    pub skeleton: Skeleton,
    /// From the root to the tip, both included.
    pub links: Vec<Link>,
    /// The links' places.
    pub places: Vec<Place>,
    /// All other joints below the root, parents first.
    pub others: Vec<Place>,
}

impl Links {
    /// `tip` is `root` or below it.
    pub fn new(skeleton: &Skeleton, root: JointId, tip: JointId) -> Result<Self> {
        [root, tip].into_iter().try_for_each(|joint| skeleton.check_joint(joint))?;
        let upwards = std::iter::successors(Some(tip), |&joint| {
            skeleton.parent(joint).filter(|_| joint != root)
        });
        let mut joints: Vec<_> = upwards.collect();
        joints.reverse();
        if joints[0] != root {
            return Err(not_below(skeleton, root, tip));
        }
        let link = |(index, &joint): (usize, &JointId)| {
            let inverse = skeleton.rest_in_model(joint).inverse().unwrap_or_default();
            let below = joints[index + 1..]
                .iter()
                .map(|&next| inverse.transform_point(skeleton.rest_in_model(next).translation()));
            let bone = below
                .map(|offset| offset * skeleton.rest(joint).scale)
                .find(|offset| offset.length() > 1e-5);
            let (place, rest) = (Place::of(skeleton, joint), skeleton.rest(joint).rotation);
            Link {
                joint,
                place,
                limit: Limit::FREE,
                rest,
                bone: bone.map_or(Vec3::Y, Vec3::normalize),
            }
        };
        let links: Vec<_> = joints.iter().enumerate().map(link).collect();
        let places: Vec<_> = links.iter().map(|link| link.place).collect();
        let mut others = Place::subtree(skeleton, root);
        others.retain(|place| places.binary_search(place).is_err());
        Ok(Self { skeleton: skeleton.clone(), links, places, others })
    }

    /// As `new`, with at least one bone.
    pub fn with_a_bone(skeleton: &Skeleton, root: JointId, tip: JointId) -> Result<Self> {
        Self::new(skeleton, root, tip).and_then(|links| {
            if root == tip { Err(not_below(skeleton, root, tip)) } else { Ok(links) }
        })
    }

    pub fn tip(&self) -> &Link {
        &self.links[self.links.len() - 1]
    }

    pub fn index_of(&self, joint: JointId) -> Result<usize> {
        self.skeleton.check_joint(joint)?;
        self.links.iter().position(|link| link.joint == joint).ok_or_else(|| {
            let [joint, root, tip] = [joint, self.links[0].joint, self.tip().joint]
                .map(|joint| self.skeleton.name(joint));
            Error::Invalid(format!("joint {joint:?} is not on the way from {root:?} to {tip:?}"))
        })
    }

    /// Brings every joint within its limit, for solvers that may leave some unturned.
    pub fn clamp(&self, body: &mut Body<'_>) {
        for link in self.links.iter().filter(|link| link.is_limited()) {
            body.set_rotation(link.place, link.clamp(body.rotation(link.place)));
        }
    }

    pub fn set_limit(&mut self, joint: JointId, limit: Limit) -> Result<()> {
        let index = self.index_of(joint)?;
        self.links[index].limit = limit.check()?;
        Ok(())
    }

    /// Turns the tip to a rotation in model space, within its limit.
    pub fn orient_tip(&self, body: &mut Body<'_>, rotation: Option<Quat>) {
        let tip = self.tip();
        if let Some(rotation) = rotation.filter(|_| !tip.is_fixed()) {
            body.orient(tip.place, rotation);
            body.set_rotation(tip.place, tip.clamp(body.rotation(tip.place)));
            body.refresh(tip.place);
        }
    }

    /// Ends a solve of these links, which are up to date in model space.
    pub fn finish(&self, body: &mut Body<'_>, weight: f32) {
        body.weaken(&self.places, weight);
        body.refresh_below(&self.others);
    }
}

fn not_below(skeleton: &Skeleton, root: JointId, tip: JointId) -> Error {
    Error::Invalid(format!(
        "the tip {:?} is not below the root {:?}",
        skeleton.name(tip),
        skeleton.name(root)
    ))
}
