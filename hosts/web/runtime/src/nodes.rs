//! Driving the nodes of a scene that an engine has loaded.

use std::rc::Rc;

use sinew::nodes::{Link, Node};
use sinew::{Asset, Transform};

use crate::frame::Frame;
use crate::memory::{Parts, Span, from_parts, to_parts};
use crate::names::Name;
use crate::reply::{list, object};
use crate::status::{Status, answer};

#[derive(Default)]
pub struct Scene {
    nodes: Vec<(Rc<str>, Option<usize>, Transform)>,
    links: Vec<Link>,
    /// One for each link.
    transforms: Vec<Parts>,
}

#[unsafe(no_mangle)]
extern "C" fn scene_new() -> Box<Scene> {
    Box::default()
}

#[unsafe(no_mangle)]
extern "C" fn scene_free(_scene: Box<Scene>) {}

/// `parent` is an earlier node, or negative.
#[unsafe(no_mangle)]
extern "C" fn scene_add_node(scene: &mut Scene, name: Name, parent: i32, rest: &Parts) {
    scene.nodes.push((name.text(), parent.try_into().ok(), from_parts(rest)));
}

/// Replies with the node and the joint of each link.
#[unsafe(no_mangle)]
extern "C" fn scene_link(scene: &mut Scene, asset: &Asset) -> Status {
    let nodes = scene.nodes.iter().map(|&(ref name, parent, rest)| Node { name, parent, rest });
    scene.links = Link::all(asset.skeleton(), &Vec::from_iter(nodes));
    answer(|| {
        Link::check(&scene.links, asset)?;
        list(
            scene
                .links
                .iter()
                .map(|link| object! { node: link.node(), joint: link.joint().index() }),
        );
        Ok(())
    })
}

/// The frame is of the asset that was linked.
#[unsafe(no_mangle)]
extern "C" fn scene_pose(scene: &mut Scene, frame: &Frame, out: &mut Span) -> Status {
    answer(|| {
        let pose = frame.pose()?;
        scene.transforms.clear();
        scene.transforms.extend(scene.links.iter().map(|link| to_parts(link.transform(&pose))));
        *out = Span::of_floats(&scene.transforms);
        Ok(())
    })
}
