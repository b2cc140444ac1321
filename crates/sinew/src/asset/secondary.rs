//! An asset's springs, constraints, expressions and gaze, in the form that a frame needs.

use crate::clip::CurveId;
use crate::kernel::springs::{self, Chains, Form, Link, Node, RATE};
use crate::rig::{Collider, GAZE_CURVES, Rig, Shape, Spring, expression_curve};
use crate::{JointId, Skeleton};

#[derive(Debug)]
pub(crate) struct Secondary {
    pub chains: Chains,
    /// Whether anything here turns joints.
    pub turns_joints: bool,
    /// For each expression: its curve, and the group in which others can suppress it.
    pub expressions: Vec<(CurveId, Option<usize>)>,
    pub gaze_curves: [CurveId; 3],
    /// The expressions for looking left, right, down and up.
    pub looks: [Option<usize>; 4],
    /// The skeleton's.
    pub size: f32,
}

impl Secondary {
    pub(super) fn of(rig: &Rig, skeleton: &Skeleton) -> Option<Self> {
        let turns_joints = rig.driven_joints().next().is_some();
        let expressions = rig.expressions.iter();
        let index_of = |name| expressions.clone().position(|expression| expression.name == name);
        (turns_joints || !rig.expressions.is_empty() || rig.gaze.is_some()).then(|| Self {
            chains: chains(rig, skeleton),
            turns_joints,
            expressions: (expressions.clone())
                .map(|expression| {
                    (CurveId::of(&expression_curve(&expression.name)), expression.group())
                })
                .collect(),
            gaze_curves: GAZE_CURVES.map(CurveId::of),
            looks: ["lookLeft", "lookRight", "lookDown", "lookUp"].map(index_of),
            size: skeleton.size(),
        })
    }
}

/// Lists here go by the skeleton's slots, of which 0 is the roots' parent.
fn chains(rig: &Rig, skeleton: &Skeleton) -> Chains {
    let layout = skeleton.layout();
    let slots = 1..=skeleton.len();
    let parent = |slot: usize| usize::from(layout.parents[slot - 1]);
    let mut springs = vec![None; skeleton.len() + 1];
    rig.springs.iter().for_each(|spring| springs[layout.slot(spring.joint)] = Some(spring));
    let is_link = links(&springs, &layout.parents);

    let mut is_anchor = vec![false; springs.len()];
    let mut has_links = vec![false; springs.len()];
    slots.clone().filter(|&slot| is_link[slot]).for_each(|slot| has_links[parent(slot)] = true);
    (0..springs.len()).for_each(|slot| is_anchor[slot] = has_links[slot] && !is_link[slot]);
    let colliders = if rig.springs.is_empty() { &[][..] } else { &rig.colliders };
    let centers = rig.springs.iter().filter_map(|spring| spring.center);
    for joint in centers.chain(colliders.iter().map(|collider| collider.joint)) {
        is_anchor[layout.slot(joint)] = true;
    }
    let mut is_animated = is_anchor.clone();
    slots.clone().rev().for_each(|slot| is_animated[parent(slot)] |= is_animated[slot]);

    // Where each is in the kernel's memory.
    let [mut animated, mut anchored, mut linked] = [(); 3].map(|()| vec![0; springs.len()]);
    let mut chains = Chains::default();
    for slot in slots.clone().filter(|&slot| is_animated[slot]) {
        chains.animated.push(Node { lane: slot - 1, parent: animated[parent(slot)] });
        animated[slot] = chains.animated.len();
    }
    for slot in (0..springs.len()).filter(|&slot| is_anchor[slot]) {
        anchored[slot] = chains.first_link();
        chains.anchors.push(animated[slot]);
    }
    let anchor_of = |joint: JointId| anchored[layout.slot(joint)];
    for slot in slots.filter(|&slot| is_link[slot]) {
        let above = if is_link[parent(slot)] { &linked } else { &anchored };
        let node = Node { lane: slot - 1, parent: above[parent(slot)] };
        let spring = springs[slot].map(|spring| for_kernel(spring, chains.state_size(), anchor_of));
        linked[slot] = chains.first_link() + chains.links.len();
        chains.springs += usize::from(spring.is_some());
        chains.links.push(Link { node, has_children: has_links[slot], spring });
    }
    chains.colliders =
        colliders.iter().map(|collider| placed(collider, anchor_of(collider.joint))).collect();
    chains
}

/// Whether each slot has a spring, or lies between two that have.
fn links(springs: &[Option<&Spring>], parents: &[u16]) -> Vec<bool> {
    let mut is_below: Vec<_> = springs.iter().map(Option::is_some).collect();
    let mut is_above = is_below.clone();
    for (lane, &parent) in parents.iter().enumerate() {
        is_below[lane + 1] |= is_below[usize::from(parent)];
    }
    for (lane, &parent) in parents.iter().enumerate().rev() {
        is_above[usize::from(parent)] |= is_above[lane + 1];
    }
    is_below.into_iter().zip(is_above).map(|(below, above)| below && above).collect()
}

fn for_kernel(
    spring: &Spring,
    item: usize,
    anchor_of: impl Fn(JointId) -> usize,
) -> springs::Spring {
    springs::Spring {
        item,
        tail: spring.tail,
        axis: spring.tail / spring.tail.length(),
        inertia: 1.0 - spring.drag,
        stiffness: spring.stiffness / RATE as f32,
        gravity: spring.gravity / RATE as f32,
        radius: spring.radius,
        center: spring.center.map(anchor_of),
        colliders: spring.colliders.clone(),
    }
}

fn placed(collider: &Collider, slot: usize) -> springs::Collider {
    let (point, form, radius, is_inside) = match collider.shape {
        Shape::Sphere { center, radius, inside } => (center, Form::Sphere, radius, inside),
        Shape::Capsule { ends: [start, end], radius, inside } => {
            (start, Form::Capsule(end - start), radius, inside)
        }
        Shape::Plane { point, normal } => (point, Form::Plane(normal), 0.0, false),
    };
    springs::Collider { slot, point, form, radius, is_inside }
}
