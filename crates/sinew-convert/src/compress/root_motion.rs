//! Taking a clip's travel out of its pose.

use sinew::clip::Extraction;
use sinew::glam::{Quat, Vec3};

use crate::motion::{Draft, LEVEL, Walker, traveller};
use crate::options::Travel;
use crate::warning::Cause;

/// Says what to extract. A walk on the spot is first made to travel as its planted feet say.
pub(super) fn prepare(
    draft: &mut Draft,
    travel: Travel,
    walker: &Walker,
    causes: &mut Vec<Cause>,
) -> sinew::Result<Option<Extraction>> {
    let skeleton = &walker.body.skeleton;
    if travel.kept {
        let gait = walker.gait(draft)?;
        let is_on_the_spot = gait.ground != Vec3::ZERO;
        // A joint that the user names gives its own travel, and no other.
        if is_on_the_spot && travel.joint.is_none() {
            let times = draft.frame_times(skeleton.len())?;
            let start = draft.marks.loop_start;
            let way = |seconds: f64| -gait.ground * (seconds - start).max(0.0) as f32;
            draft.carry(skeleton, &times, |time| (Quat::IDENTITY, way(time.seconds())))?;
        }
        let is_unknown = gait.contacts.is_empty() && gait.ground_speed < skeleton.size() * 0.01;
        let is_lost = is_unknown || (is_on_the_spot && travel.joint.is_some());
        causes.extend((is_lost && draft.travel.is_some()).then_some(Cause::NoTravel));
    }
    let found = || traveller(draft, skeleton, &walker.trunk());
    let Some(joint) = travel.joint.map_or_else(found, |joint| Ok(Some(joint)))? else {
        return Ok(None);
    };
    let mut how = Extraction::new(joint).smoothed(travel.smoothing);
    how = if travel.yaw { how } else { how.without_yaw() };
    how = if travel.height { how.with_height() } else { how };
    if !travel.kept {
        // Hips that sway beside a straight path keep their sway, or the feet would take it.
        let path = draft.paths(skeleton, &[joint])?.1.concat();
        let way = |place: &Vec3| (place - path[0]) * LEVEL;
        let along = way(&path[path.len() - 1]).normalize_or_zero();
        let aside = path.iter().map(|at| way(at).distance(along * way(at).dot(along)));
        if aside.fold(0.0, f32::max) < skeleton.size() * 0.1 {
            how = how.along(along);
        }
    }
    Ok(Some(how))
}
