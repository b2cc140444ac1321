//! The joints that a far character does without: fingers, toes and the face.

use crate::file::Contents;
use crate::mesh::Extent;

/// The name of the mask that lists them, in an asset that has one.
const MASK: &str = "small";
/// A small joint and all that it moves lie within this share of the model's height from the joint,
const REACH: f32 = 0.09;
/// and within this share from its parent. So a ball that flies about on a joint of its own is not small.
const SPAN: f32 = 0.17;

/// A flag for each lane, which is true below any for which it is.
pub(super) fn find(contents: &Contents, extents: &[Extent]) -> Vec<bool> {
    let skeleton = contents.skin.skeleton();
    let mut is_small = match contents.masks.iter().find(|(name, _)| name == MASK) {
        Some((_, mask)) => skeleton.joints().map(|joint| mask.weight(joint) >= 0.5).collect(),
        None => by_size(contents, extents),
    };
    for joint in skeleton.joints() {
        is_small[joint.index()] |=
            skeleton.parent(joint).is_some_and(|parent| is_small[parent.index()]);
    }
    skeleton.layout().joints.iter().map(|joint| is_small[joint.index()]).collect()
}

/// By joint. One that moves no bone, such as a socket, is small only below another.
fn by_size(contents: &Contents, extents: &[Extent]) -> Vec<bool> {
    let skeleton = contents.skin.skeleton();
    let place = |joint| skeleton.rest_in_model(joint).translation();
    let bones: Vec<_> = contents.skin.bones().collect();
    let mut reaches = vec![None::<f32>; skeleton.len()];
    bones.iter().for_each(|bone| reaches[bone.joint.index()] = Some(0.0));
    let weights = vec![0.0..=1.0; contents.morphs.len()];
    // Wings and tails make a model wide and long, and leave its jaws and hands as plain to see.
    let mut heights: Vec<_> = skeleton.joints().map(|joint| place(joint).y).collect();
    for (bone, [min, max]) in extents.iter().flat_map(|extent| extent.boxes(&weights)) {
        let bone = bones[bone];
        let to_model = skeleton.rest_in_model(bone.joint) * bone.offset;
        let middle = to_model.transform_point(min.midpoint(max));
        let half = to_model.transform_vector((max - min) / 2.0).abs();
        let reach = middle.distance(place(bone.joint)) + half.max_element();
        reaches[bone.joint.index()] = reaches[bone.joint.index()].map(|known| known.max(reach));
        heights.extend([middle.y - half.y, middle.y + half.y]);
    }
    let top = heights.iter().copied().fold(f32::MIN, f32::max);
    let height = top - heights.iter().copied().fold(f32::MAX, f32::min);
    let mut is_small = vec![false; skeleton.len()];
    for joint in skeleton.joints().rev() {
        let (Some(parent), Some(reach)) = (skeleton.parent(joint), reaches[joint.index()]) else {
            continue;
        };
        let span = reach + place(joint).distance(place(parent));
        is_small[joint.index()] = reach < height * REACH && span < height * SPAN;
        reaches[parent.index()] =
            Some(reaches[parent.index()].map_or(span, |known| known.max(span)));
    }
    is_small
}
