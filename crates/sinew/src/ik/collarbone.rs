//! Collarbones, which would fold in with the arm if they turned as freely as it does.

use super::links::{Link, Links};
use super::{Body, Limit, turn};
use crate::names::Words;
use glam::Vec3;

/// The most that a collarbone turns from where it was animated, in radians.
const SHRUG: f32 = 0.35;

/// Fixes the collarbone among the links, if there is one, and returns its index.
pub(super) fn fix(links: &mut Links) -> Option<usize> {
    let words = |link: &Link| Words::of(links.skeleton.name(link.joint));
    // In some rigs the shoulder is the upper arm itself, and then the elbow comes next.
    let is_collarbone = |arm: &[Link]| {
        let next = words(&arm[1]);
        words(&arm[0]).has(&["clav", "collar", "shoulder"])
            && next.has(&["arm", "shoulder", "shldr", "humerus"])
            && !next.has(&["fore", "low", "elbow", "twist"])
    };
    let index = links.links.windows(4).position(is_collarbone)?;
    links.links[index].limit = Limit::FIXED;
    Some(index)
}

/// Turns the first link towards a target that the others fall short of, by as much as they do.
pub(super) fn shrug(links: &[Link], body: &mut Body<'_>, target: Vec3) {
    let bones = links[1..].windows(2);
    let length =
        |bone: &[Link]| body.position(bone[0].place).distance(body.position(bone[1].place));
    let [base, shoulder] = [0, 1].map(|index| body.position(links[index].place));
    let shortfall = shoulder.distance(target) - bones.map(length).sum::<f32>();
    let [collarbone, to_target] = [shoulder, target].map(|point| point - base);
    if shortfall > 0.0 && collarbone.length() > 0.0 {
        let apart = turn::angle_between(collarbone, to_target);
        // Straight across the chest, no side is the one to turn to.
        let most = apart.min(std::f32::consts::PI - apart).min(SHRUG);
        let angle = (2.0 * shortfall / collarbone.length()).min(most);
        let turn = turn::about(collarbone.cross(to_target).normalize_or_zero(), angle);
        body.set_rotation(links[0].place, body.turned(links[0].place, turn));
        links.iter().for_each(|link| body.refresh(link.place));
    }
}
