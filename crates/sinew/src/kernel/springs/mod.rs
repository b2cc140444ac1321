//! Spring bones, with a character in each lane.
//!
//! The method is VRM's: each tail is a Verlet particle, pulled along its animated bone, held at the bone's length
//! and pushed out of colliders. It runs in model space, so it is as exact far from the origin as near it.

mod batch;
mod collide;
mod step;

use batch::Batch;
use glam::{Mat3, Vec3};

use super::scalar::Scalar;
use super::{BLOCK, Planes, dispatch};
use crate::math::Mat3x4;

/// Steps in a second.
pub(crate) const RATE: u32 = 60;

/// An asset's springs. A *slot* is one of the matrices in scratch memory: first the identity, then `animated`,
/// `anchors` and `links`.
#[derive(Debug, Default)]
pub(crate) struct Chains {
    /// The joints that anchors follow from, parents first.
    pub animated: Vec<Node>,
    /// What springs hang on, collide with and are centred on, as slots of `animated`. A step takes them from
    /// between the last pose and this one.
    pub anchors: Vec<usize>,
    /// Springs, and the joints between them, parents first.
    pub links: Vec<Link>,
    pub colliders: Vec<Collider>,
    pub springs: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub lane: usize,
    /// A slot.
    pub parent: usize,
}

#[derive(Debug)]
pub(crate) struct Link {
    pub node: Node,
    pub has_children: bool,
    pub spring: Option<Spring>,
}

#[derive(Debug)]
pub(crate) struct Spring {
    /// Its place in a character's state.
    pub item: usize,
    pub tail: Vec3,
    /// Towards the tail, at unit length.
    pub axis: Vec3,
    /// The share of the velocity that a step keeps.
    pub inertia: f32,
    /// In metres a step, as is `gravity`.
    pub stiffness: f32,
    pub gravity: Vec3,
    pub radius: f32,
    /// A slot.
    pub center: Option<usize>,
    pub colliders: Vec<u16>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Collider {
    pub slot: usize,
    pub point: Vec3,
    pub form: Form,
    pub radius: f32,
    pub is_inside: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Sphere,
    /// From the point to the other end.
    Capsule(Vec3),
    /// Its normal.
    Plane(Vec3),
}

/// What a character remembers: an item for each anchor, and then one for each spring. An anchor's is its matrix in
/// the last pose. A spring's columns are its tail now and a step ago, and then the tail's direction in the
/// joint's animated space at those two times.
pub(crate) type Item = [[f32; 4]; 3];

/// How one character's time has passed since its last pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    pub steps: u32,
    /// How far the first step is from the last pose to this one, and how far each further step goes.
    pub first: f32,
    pub stride: f32,
    /// From model space as it was to model space now.
    pub carry: Mat3x4,
    /// From the world's directions to model space.
    pub from_world: Mat3,
    /// An anchor that has moved this far was put there, and springs do not feel that.
    pub jump: f32,
}

/// How one character's springs show.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Showing {
    /// The share of a step that has passed since the last.
    pub ahead: f32,
    pub weight: f32,
}

/// One lane's work.
pub(crate) struct Job<'a> {
    pub pose: &'a mut Planes,
    pub state: &'a mut [Item],
    /// `None` leaves the state as it is.
    pub motion: Option<Motion>,
    pub showing: Showing,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch(Vec<f32>);

impl Scratch {
    pub fn new(chains: &Chains) -> Self {
        Self(vec![0.0; (chains.first_collider() + chains.colliders.len()) * 12 * BLOCK])
    }
}

impl Chains {
    /// The state of a character whose springs have never moved.
    pub fn first_state(&self) -> impl Iterator<Item = Item> {
        let springs = self.links.iter().filter_map(|link| link.spring.as_ref());
        let straight = |spring: &Spring| spring.axis.to_array().map(|x| [0.0, 0.0, x, x]);
        self.anchors.iter().map(|_| Mat3x4::IDENTITY.rows).chain(springs.map(straight))
    }

    pub fn state_size(&self) -> usize {
        self.anchors.len() + self.springs
    }

    /// Steps at most a register's worth of characters, and turns their joints.
    pub fn run(&self, jobs: &mut [Job<'_>], Scratch(floats): &mut Scratch) {
        match jobs.len() {
            0 => {}
            1 if !super::SIMD128_ONLY => Batch::new(Scalar, self, jobs, floats).run(),
            _ => dispatch!(lanes => {
                for jobs in jobs.chunks_mut(super::Lanes::count(lanes)) {
                    Batch::new(lanes, self, jobs, floats).run();
                }
            }),
        }
    }

    /// Turns one character's joints as its state has them.
    pub fn show(&self, state: &[Item], showing: Showing, pose: &mut Planes) {
        for (lane, spring) in self.each_spring() {
            let Showing { ahead, weight } = showing;
            let rotation = step::shown(
                Scalar,
                spring,
                state[spring.item],
                [ahead, weight],
                pose.rotation(lane).into(),
            );
            pose.set_rotation(lane, glam::Quat::from_array(rotation));
        }
    }

    #[inline(always)]
    fn each_spring(&self) -> impl Iterator<Item = (usize, &Spring)> {
        self.links.iter().filter_map(|link| Some((link.node.lane, link.spring.as_ref()?)))
    }

    pub fn first_anchor(&self) -> usize {
        1 + self.animated.len()
    }

    pub fn first_link(&self) -> usize {
        self.first_anchor() + self.anchors.len()
    }

    /// The links in parent space come after the slots, then the anchors of the last pose, then the colliders.
    fn first_local(&self) -> usize {
        self.first_link() + self.links.len()
    }

    fn first_old_anchor(&self) -> usize {
        self.first_local() + self.links.len()
    }

    fn first_collider(&self) -> usize {
        self.first_old_anchor() + self.anchors.len()
    }
}
