//! The order in which a crowd's joints are visited.
//!
//! Matrices come out in the order wanted, each right after the joints that it needs. A joint's matrix is
//! kept only while something still needs it, so the few that are kept stay in the nearest cache.

use super::{BLOCK, Planes};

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
    /// For each block, a bit for each lane that is visited.
    pub(super) visited: Vec<u16>,
}

impl Route {
    /// `parents` and `wanted` are slots of model space, as in [`hierarchy`](super::hierarchy).
    pub fn new(parents: &[u16], wanted: &[u16], rest: &Planes) -> Self {
        let mut uses = uses(parents, wanted);
        let mut route = Self {
            steps: Vec::new(),
            stops: Vec::new(),
            places: 1,
            visited: vec![0; rest.blocks.len()],
        };
        let mut kept = vec![None; uses.len()];
        let mut free = Vec::new();
        let mut path = Vec::new();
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
                let new_place = free.pop().unwrap_or(route.places as u16);
                route.places = route.places.max(usize::from(new_place) + 1);
                let lane = child - 1;
                let at_rest = rest.get(lane);
                route.visited[lane / BLOCK] |= 1 << (lane % BLOCK);
                route.steps.push(Step {
                    lane: lane as u16,
                    parent: place,
                    place: new_place,
                    translation: at_rest.translation.into(),
                    scale: Some(at_rest.scale.into()).filter(|&scale| scale != [1.0; 3]),
                });
                slot = child;
                place = new_place;
                kept[child] = Some(place);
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
