//! Driving the nodes of a scene that the engine has loaded itself.

use std::mem::MaybeUninit;

use sinew::Asset;
use sinew::nodes::{Link, Node};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::frame::SinewFrame;
use crate::plain::*;
use crate::skeleton::SinewJoint;
use crate::status::*;

/// How the nodes of an engine's scene follow the joints of an asset that was converted from the same file.
pub struct SinewLinks {
    links: Vec<Link>,
    asset: Asset,
}

/// A node that follows a joint.
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewLink {
    pub node: u32,
    pub joint: u32,
}

/// Links each joint to the node with its name, and leaves out those with none. `nodes` are the scene's below the
/// character, parents first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_links_create(
    asset: Option<&SinewAsset>,
    nodes: *const SinewJoint,
    node_count: usize,
    out: Option<&mut MaybeUninit<Box<SinewLinks>>>,
) -> SinewStatus {
    guard(|| {
        let asset = need!(asset).asset.clone();
        let mut scene = Vec::new();
        for node in list("nodes", nodes, node_count)? {
            let parent = (node.parent != SINEW_NONE)
                .then(|| pick("earlier node", 0..scene.len(), node.parent));
            scene.push(Node {
                name: text("name", node.name)?,
                parent: parent.transpose()?,
                rest: node.rest.into(),
            });
        }
        give(need!(out), SinewLinks { links: Link::all(asset.skeleton(), &scene), asset })
    })
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_links_destroy(links: Option<Box<SinewLinks>>) {
    drop(links);
}

/// Fails if a bone's joint has no node, or its node rests elsewhere.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_links_check(links: Option<&SinewLinks>) -> SinewStatus {
    guard(|| {
        let SinewLinks { links, asset } = need!(links);
        Ok(Link::check(links, asset)?)
    })
}

/// The number of links.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_links_count(
    links: Option<&SinewLinks>,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| give_index(need!(out), need!(links).links.len()))
}

/// One of them.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_links_link(
    links: Option<&SinewLinks>,
    link: u32,
    out: Option<&mut MaybeUninit<SinewLink>>,
) -> SinewStatus {
    guard(|| {
        let link = pick("link", &need!(links).links, link)?;
        give(need!(out), SinewLink { node: link.node() as u32, joint: link.joint().index() as u32 })
    })
}

/// The transform of a link's node in a frame's pose, relative to the node's parent.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_links_transform(
    links: Option<&SinewLinks>,
    link: u32,
    frame: Option<&SinewFrame>,
    out: Option<&mut MaybeUninit<SinewTransform>>,
) -> SinewStatus {
    guard(|| {
        let SinewLinks { links, asset } = need!(links);
        let frame = need!(frame);
        if frame.skeleton != *asset.skeleton() {
            return Err(Failure(
                SINEW_ERROR_WRONG_SKELETON,
                "the frame has a pose of another skeleton".into(),
            ));
        }
        give(need!(out), pick("link", links, link)?.transform(&frame.get()?))
    })
}
