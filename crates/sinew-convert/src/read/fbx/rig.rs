//! FBX nodes as joints that inherit their parent's whole transform.
//!
//! ufbx folds pivots, offsets and pre- and post-rotation into translation, rotation and scale. What
//! is left is inheritance: a node can ignore its parent's scale, or take it along its own axes.
//! Either way it *detaches*: it hangs from its parent's unscaled frame. If the parent's scale is
//! uniform, the child divides it out. If not, the scale moves to a helper joint below the parent,
//! which carries the meshes and the other children.

use sinew::glam::{DQuat, DVec3, DVec4};
use sinew::{Transform, limits};
use ufbx::{InheritMode, Node};

use super::curves::{Drivers, PIVOTS, ROTATION, SCALE, Stack, TRANSLATION};
use super::names::Names;
use super::numbers::{rotation, vector};
use super::{origin, sample, visibility};
use crate::error::Fault;
use crate::scene;

/// A scale whose axes differ by less than this share is uniform.
const UNIFORM: f64 = 1e-4;
/// A scale that shrinks below this share of its largest value cannot be divided out precisely.
const VANISHING: f64 = 1e-2;

// `ufbx_transform_flags` that ask for one part of a transform. The bindings take them as a number.
const WITH_TRANSLATION: u32 = 0x14;
const WITH_ROTATION: u32 = 0x24;
const WITH_SCALE: u32 = 0x44;

pub(super) struct Rig<'a> {
    pub joints: Vec<Joint<'a>>,
    /// For each of the file's nodes but the root and the viewports, its joints.
    places: Vec<Option<Place>>,
}

#[derive(Clone, Copy)]
struct Place {
    main: usize,
    /// The joint that has the node's scale: `main`, or its helper.
    scaled: usize,
}

pub(super) struct Joint<'a> {
    pub node: &'a Node,
    parent: Option<usize>,
    part: TransformShare,
    link: Link<'a>,
}

/// How much of its node's transform a joint has.
#[derive(Clone, Copy, PartialEq)]
enum TransformShare {
    Whole,
    Unscaled,
    Scale,
}

/// How a joint deals with the scale of its node's parent.
#[derive(Clone, Copy)]
enum Link<'a> {
    Inherits,
    DividesOut(&'a Node),
    /// Hangs beside the parent's helper, so only its offset has to be scaled.
    Bypasses(&'a Node),
}

/// A take and a time in the file, or `None` for the rest pose.
pub(super) type When<'a> = Option<(&'a Stack<'a>, f64)>;

impl<'a> Rig<'a> {
    pub fn new(file: &'a ufbx::Scene, stacks: &[Stack]) -> Result<Self, Fault> {
        let mut rig = Self { joints: Vec::new(), places: vec![None; file.nodes.len()] };
        let mut work = 0;
        // ufbx lists parents first.
        for node in
            file.nodes.iter().map(|node| &**node).filter(|node| !node.is_root && !is_viewport(node))
        {
            let above =
                node.parent.as_deref().and_then(|parent| Some((parent, rig.place(parent)?)));
            let (parent, link) = match above {
                None => (None, Link::Inherits),
                Some((_, at)) if !detaches(node) => (Some(at.scaled), Link::Inherits),
                Some((from, at)) if at.main == at.scaled => (Some(at.main), Link::DividesOut(from)),
                Some((from, at)) => (Some(at.main), Link::Bypasses(from)),
            };
            let main = rig.joints.len();
            let split = node.children.iter().any(|child| detaches(child))
                && !divides_out(node, stacks, &mut work)?;
            let part = if split { TransformShare::Unscaled } else { TransformShare::Whole };
            rig.joints.push(Joint { node, parent, part, link });
            if split {
                let parent = Some(main);
                rig.joints.push(Joint {
                    node,
                    parent,
                    part: TransformShare::Scale,
                    link: Link::Inherits,
                });
            }
            let scaled = rig.joints.len() - 1;
            rig.places[node.element.typed_id as usize] = Some(Place { main, scaled });
        }
        Ok(rig)
    }

    fn place(&self, node: &Node) -> Option<Place> {
        self.places[node.element.typed_id as usize]
    }

    /// The joint whose model-space transform is the node's. The root has none.
    pub fn joint_of(&self, node: &Node) -> Option<usize> {
        self.place(node).map(|place| place.scaled)
    }

    pub fn nodes(&self, file: &ufbx::Scene, names: &Names) -> Vec<scene::Node> {
        let origins = origin::of_nodes(file);
        let node = |joint: &Joint| {
            let name = names.of(&joint.node.element);
            let rest = Transform {
                translation: joint.translation(None).as_vec3(),
                rotation: joint.rotation(None).as_quat(),
                scale: joint.scale(None).as_vec3(),
            };
            match joint.part {
                TransformShare::Scale => scene::Node {
                    origin: scene::Origin { is_helper: true, ..Default::default() },
                    ..scene::Node::new(format!("{name}.scale"), joint.parent, rest)
                },
                _ => scene::Node {
                    visible: visibility::at_rest(joint.node),
                    inherits_visibility: visibility::is_inherited(file, joint.node),
                    origin: origins[joint.node.element.typed_id as usize].clone(),
                    ..scene::Node::new(name, joint.parent, rest)
                },
            }
        };
        self.joints.iter().map(node).collect()
    }
}

/// Whether a node is one of the editor's own views, which the FBX SDK adds to a scene under fixed names.
fn is_viewport(node: &Node) -> bool {
    let name = &*node.element.name;
    let view = name.strip_prefix("Producer ").is_some_and(|side| {
        ["Perspective", "Front", "Back", "Left", "Right", "Top", "Bottom"].contains(&side)
    });
    let unused = node.children.is_empty() && node.mesh.is_none() && node.bone.is_none();
    (view || name == "Camera Switcher") && unused
}

impl<'a> Joint<'a> {
    pub fn translation(&self, when: When) -> DVec3 {
        let offset = || vector(local(self.node, when, WITH_TRANSLATION).translation);
        match self.link {
            _ if self.part == TransformShare::Scale => DVec3::ZERO,
            Link::Bypasses(parent) => offset() * full_scale(parent, when),
            _ => offset(),
        }
    }

    pub fn rotation(&self, when: When) -> DQuat {
        let turn = || rotation(local(self.node, when, WITH_ROTATION).rotation);
        match self.link {
            _ if self.part == TransformShare::Scale => DQuat::IDENTITY,
            // Undoing a mirror before the rotation is undoing it after the mirrored rotation.
            // The signs are those at rest, since a scale that is divided out keeps them.
            Link::DividesOut(parent) => {
                let signs = vector(parent.inherit_scale).signum();
                DQuat::from_vec4(
                    DVec4::from(turn()) * (signs * signs.element_product()).extend(1.0),
                )
            }
            _ => turn(),
        }
    }

    pub fn scale(&self, when: When) -> DVec3 {
        let scale = if self.part == TransformShare::Unscaled {
            DVec3::ONE
        } else {
            full_scale(self.node, when)
        };
        match self.link {
            Link::DividesOut(parent) => scale / full_scale(parent, when),
            _ => scale,
        }
    }

    /// What drives the translation, the rotation and the scale.
    pub fn drivers(&self, stack: &'a Stack) -> [Drivers<'a>; 3] {
        let [mut translation, mut rotation, mut scale] = <[Drivers; 3]>::default();
        let element = &self.node.element;
        if self.part != TransformShare::Scale {
            stack.gather(element, ROTATION, &mut rotation);
            stack.gather(element, PIVOTS, &mut translation);
            let mut pivots = PIVOTS.iter().filter_map(|name| element.props.find_prop(name));
            let is_set = |ufbx::Vec4 { x, y, z, .. }| [x, y, z] != [0.0; 3];
            if translation.keyed || pivots.any(|pivot| is_set(pivot.value_vec4)) {
                stack.gather(element, &[ROTATION, SCALE].concat(), &mut translation);
            }
            stack.gather(element, TRANSLATION, &mut translation);
        }
        if self.part != TransformShare::Unscaled {
            gather_full_scale(self.node, stack, &mut scale);
        }
        match self.link {
            Link::Inherits => {}
            Link::DividesOut(parent) => gather_full_scale(parent, stack, &mut scale),
            Link::Bypasses(parent) => gather_full_scale(parent, stack, &mut translation),
        }
        [translation, rotation, scale]
    }
}

fn detaches(node: &Node) -> bool {
    node.inherit_mode != InheritMode::Normal
}

fn local(node: &Node, when: When, part: u32) -> ufbx::Transform {
    when.map_or(node.local_transform, |(stack, time)| {
        ufbx::evaluate_transform_flags(stack.anim(), node, time, part)
    })
}

/// The node and those whose scale it takes along its own axes.
fn scale_sources(node: &Node) -> impl Iterator<Item = &Node> {
    std::iter::successors(Some(node), |node| node.inherit_scale_node.as_deref())
}

/// The scale that a node applies to its unscaled frame.
fn full_scale(node: &Node, when: When) -> DVec3 {
    if when.is_none() {
        return vector(node.inherit_scale);
    }
    scale_sources(node).map(|node| vector(local(node, when, WITH_SCALE).scale)).product()
}

fn gather_full_scale<'a>(node: &'a Node, stack: &'a Stack, into: &mut Drivers<'a>) {
    scale_sources(node).for_each(|node| stack.gather(&node.element, SCALE, into));
}

/// Whether the node's scale is uniform, but for a fixed mirror, and far from zero in every take.
fn divides_out(node: &Node, stacks: &[Stack], work: &mut usize) -> Result<bool, Fault> {
    let rest = full_scale(node, None);
    let (mut least, mut most) = (f64::INFINITY, 0.0_f64);
    let mut fits = |scale: DVec3| {
        let scale = scale * rest.signum();
        let (low, high) = (scale.min_element(), scale.max_element());
        (least, most) = (least.min(low), most.max(high));
        high - low <= UNIFORM * high && least > VANISHING * most
    };
    for stack in stacks {
        let mut drivers = Drivers::default();
        gather_full_scale(node, stack, &mut drivers);
        let moments = sample::moments(stack, &drivers.curves);
        *work += moments.len() * scale_sources(node).count();
        limits::check("scale keys", *work, limits::JOINT_FRAMES)?;
        if !moments.iter().all(|moment| fits(full_scale(node, Some((stack, moment.source))))) {
            return Ok(false);
        }
    }
    Ok(fits(rest))
}
