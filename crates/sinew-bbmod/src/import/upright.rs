//! Which way is up. The format does not say, and games made with it use both Y and Z.

use sinew::glam::Vec3;

use super::rig::Rig;
use crate::Up;

/// Z if the bones stand on their feet along Z and not along Y. `rig` is in the file's axes.
pub(super) fn guess(rig: &Rig) -> Up {
    let places = |words: &[&str]| -> Vec<Vec3> {
        let named = rig.bones.iter().filter(|(joint, _)| {
            let name = rig.skeleton.name(*joint).to_lowercase();
            words.iter().any(|word| name.contains(word))
        });
        named.map(|&(joint, _)| rig.skeleton.rest_in_model(joint).translation()).collect()
    };
    let (all, feet, heads) = (places(&[""]), places(&["foot", "toe", "ankle"]), places(&["head"]));
    let low = all.iter().copied().fold(Vec3::MAX, Vec3::min);
    let size = all.iter().copied().fold(Vec3::MIN, Vec3::max) - low;
    let rise = |axis: usize| {
        let height = |place: &Vec3| place[axis] - low[axis];
        let (foot, head) = (feet.iter().map(height), heads.iter().map(height));
        let (foot, head) = (foot.reduce(f32::max)?, head.reduce(f32::max)?);
        (foot < size[axis] * 0.25 && head > size[axis] * 0.5).then_some(head - foot)
    };
    if rise(2) > rise(1) { Up::Z } else { Up::Y }
}
