//! Moving what was captured anywhere on a stage to the origin, facing forward.

use std::f32::consts::FRAC_PI_3;

use sinew::clip::JointChannels;
use sinew::curve::{Channel, Value};
use sinew::glam::{Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::{JointId, Time, Transform};

use crate::anatomy::Limb;
use crate::motion::draft::Draft;
use crate::motion::gait::{LEVEL, Walker};
use crate::motion::sampling::channels_of;

/// Hips that go farther than this share of the skeleton's size from where they rest have left their spot.
const SPOT: f32 = 0.3;
/// A way that is this near to the hips' heading, in radians, is meant to be straight ahead.
const AHEAD: f32 = 0.45;
/// The seconds at its start that tell the heading of a clip which turns.
const START: f64 = 0.25;

/// The hips in each frame.
struct Course {
    times: Vec<Time>,
    places: Vec<Vec3>,
    headings: Vec<Vec3>,
}

impl Course {
    fn of(draft: &Draft, walker: &Walker, hips: JointId) -> sinew::Result<Self> {
        let (times, tracks) = draft.record(&walker.body.skeleton, &[hips])?;
        let reference = walker.reference.model.joint(hips).inverse().unwrap_or_default();
        let across = walker
            .humanoid
            .as_ref()
            .map(|humanoid| humanoid.uppers(Limb::Leg).map(|joint| walker.reference.place(joint)));
        let left = across
            .and_then(|[left, right]| (left - right).try_normalize())
            .unwrap_or(Vec3::Y.cross(walker.forward));
        let heading = |hips: &Mat3x4| {
            (*hips * reference).transform_vector(left).cross(Vec3::Y).normalize_or(walker.forward)
        };
        let places = tracks[0].iter().map(|hips| hips.translation() * LEVEL).collect();
        Ok(Self { times, places, headings: tracks[0].iter().map(heading).collect() })
    }

    /// Its mean, without the turn of each step; or its way, if that is straight ahead.
    fn heading(&self, size: f32) -> Vec3 {
        let mean = |frames: usize| {
            self.headings[..frames].iter().sum::<Vec3>().normalize_or(self.headings[0])
        };
        let whole = mean(self.times.len());
        if self.headings.iter().any(|heading| heading.angle_between(whole) > AHEAD * 1.5) {
            return mean(self.times.partition_point(|time| time.seconds() <= START));
        }
        let way = self.places[self.places.len() - 1] - self.places[0];
        if way.length() > size * SPOT && way.angle_between(whole) < AHEAD {
            way.normalize()
        } else {
            whole
        }
    }
}

/// Whether a draft leaves its spot, or faces elsewhere at a time in seconds. One that does neither is where it was meant to be.
pub(crate) fn roams(draft: &Draft, walker: &Walker, seconds: f64) -> sinew::Result<bool> {
    let Some(hips) = walker.trunk().pop() else { return Ok(false) };
    let Course { times, places, headings } = Course::of(draft, walker, hips)?;
    let frame = times.partition_point(|time| time.seconds() < seconds).min(times.len() - 1);
    let home = walker.body.place(hips) * LEVEL;
    let reach = walker.body.skeleton.size() * SPOT;
    let has_left = |place: &Vec3| place.distance(home).min(place.length()) > reach;
    Ok(places.iter().any(has_left)
        || (walker.humanoid.is_some() && headings[frame].angle_between(walker.forward) > FRAC_PI_3))
}

/// Has a cut start with its hips over the origin, and go or face forward.
pub(crate) fn recentre(draft: &mut Draft, walker: &Walker) -> sinew::Result<()> {
    let Some(hips) = walker.trunk().pop() else { return Ok(()) };
    let course = Course::of(draft, walker, hips)?;
    shift(draft, walker, course.places[0], course.heading(walker.body.skeleton.size()), &[])
}

/// The same for a take, whose very first frame faces forward. All its travel goes to the hips, so that any two takes blend.
pub(crate) fn recentre_take(
    draft: &mut Draft,
    walker: &Walker,
    is_cycle: bool,
) -> sinew::Result<()> {
    let mut trunk = walker.trunk();
    let Some(hips) = trunk.pop() else { return Ok(()) };
    let course = Course::of(draft, walker, hips)?;
    let heading =
        if is_cycle { course.heading(walker.body.skeleton.size()) } else { course.headings[0] };
    shift(draft, walker, course.places[0], heading, &trunk)
}

/// Takes a place to the origin and a heading to forward, on the topmost joints that move but for those that are `stilled`.
fn shift(
    draft: &mut Draft,
    walker: &Walker,
    place: Vec3,
    heading: Vec3,
    stilled: &[JointId],
) -> sinew::Result<()> {
    let skeleton = &walker.body.skeleton;
    let rotation = Quat::from_rotation_y(
        walker.forward.x.atan2(walker.forward.z) - heading.x.atan2(heading.z),
    );
    let change =
        Transform { translation: rotation * -place, rotation, scale: Vec3::ONE }.to_matrix();
    let mut moves = vec![false; skeleton.len()];
    draft.joints.iter().for_each(|channels| moves[channels.joint.index()] = is_moving(channels));
    walker.trunk().pop().into_iter().for_each(|hips| moves[hips.index()] = true);
    stilled.iter().for_each(|joint| moves[joint.index()] = false);
    let mut is_carried = vec![false; skeleton.len()];
    for joint in skeleton.joints() {
        is_carried[joint.index()] =
            skeleton.parent(joint).is_some_and(|up| moves[up.index()] || is_carried[up.index()]);
    }
    let tops: Vec<_> = skeleton
        .joints()
        .filter(|joint| moves[joint.index()] && !is_carried[joint.index()])
        .collect();
    let (times, tracks) = draft.record(skeleton, &tops)?;
    draft.frame_rate = Some(draft.sampling_rate());
    draft
        .joints
        .retain(|channels| !stilled.contains(&channels.joint) && !tops.contains(&channels.joint));
    let still = crate::anatomy::to_model(&draft.pose_at(skeleton, Time::ZERO));
    for (joint, track) in tops.into_iter().zip(tracks) {
        let into_parent = skeleton
            .parent(joint)
            .and_then(|parent| still.joint(parent).inverse())
            .unwrap_or_default();
        let local = |&model: &Mat3x4| {
            Transform::from_matrix(into_parent * change * model)
                .with_signs_of(skeleton.rest(joint).scale)
        };
        let mut frames: Vec<_> = track.iter().map(local).collect();
        // Taking a matrix apart leaves noise in its scale.
        let scale = frames[0].scale;
        if frames.iter().all(|frame| frame.scale.abs_diff_eq(scale, 1e-5)) {
            let rest = skeleton.rest(joint).scale;
            frames.iter_mut().for_each(|frame| {
                frame.scale = if scale.abs_diff_eq(rest, 1e-5) { rest } else { scale }
            });
        }
        draft.joints.push(channels_of(joint, &times, &frames)?);
    }
    Ok(())
}

fn is_moving(channels: &JointChannels) -> bool {
    fn changes<T: Value>(channel: &Option<Channel<T>>) -> bool {
        channel.iter().any(|channel| {
            channel.keys().iter().any(|key| key.value() != channel.keys()[0].value())
        })
    }
    changes(&channels.translation) || changes(&channels.rotation)
}
