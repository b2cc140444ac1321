//! The order in which a crowd's joints are visited.
//!
//! Matrices come out in the order wanted, each right after the joints that it needs. A joint's matrix is
//! kept only while something still needs it, so the few that are kept stay in the nearest cache.

use super::Planes;
use super::planes::read;

/// Computes one joint in model space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub lane: u16,
    /// Where its parent's matrix is kept, and where its own will be. Place 0 holds the identity.
    pub parent: u16,
    pub place: u16,
    /// At rest.
    pub translation: [f32; 3],
    /// At rest, unless that is 1.
    pub scale: Option<[f32; 3]>,
}

/// One of the wanted joints.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    /// How many steps lead up to it.
    pub steps: u16,
    pub place: u16,
}

#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub(super) steps: Vec<Step>,
    pub(super) stops: Vec<Stop>,
    /// How many matrices are kept at once.
    pub(super) places: usize,
}

impl Route {
    /// `parents` and `wanted` are slots of model space, as in [`hierarchy`](super::hierarchy).
    pub fn new(parents: &[u16], wanted: &[u16], rest: &Planes) -> Self {
        let mut uses = uses(parents, wanted);
        let mut route = Self { steps: Vec::new(), stops: Vec::new(), places: 1 };
        let (mut kept, mut free, mut path) = (vec![None; uses.len()], Vec::new(), Vec::new());
        kept[0] = Some(0);
        for &slot in wanted {
            let mut slot = usize::from(slot);
            let mut place = loop {
                if let Some(place) = kept[slot] {
                    break place;
                }
                path.push(slot);
                slot = parents[slot - 1].into();
            };
            loop {
                uses[slot] -= 1;
                free.extend((uses[slot] == 0 && slot > 0).then_some(place));
                let Some(child) = path.pop() else { break };
                let own = free.pop().unwrap_or(route.places as u16);
                route.places = route.places.max(usize::from(own) + 1);
                let (translation, scale) =
                    (read(&rest.translation, child - 1), read(&rest.scale, child - 1));
                let scale = (scale != [1.0; 3]).then_some(scale);
                route.steps.push(Step {
                    lane: child as u16 - 1,
                    parent: place,
                    place: own,
                    translation,
                    scale,
                });
                (slot, place, kept[child]) = (child, own, Some(own));
            }
            route.stops.push(Stop { steps: route.steps.len() as u16, place });
        }
        route
    }
}

/// For each slot, how often it is wanted, plus how many of its children are needed.
fn uses(parents: &[u16], wanted: &[u16]) -> Vec<usize> {
    let mut uses = vec![0; parents.len() + 1];
    wanted.iter().for_each(|&slot| uses[usize::from(slot)] += 1);
    for (lane, &parent) in parents.iter().enumerate().rev() {
        uses[usize::from(parent)] += usize::from(uses[lane + 1] > 0);
    }
    uses
}
