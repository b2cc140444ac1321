//! From turns in model space to a rig's channels.

use sinew::clip::JointChannels;
use sinew::glam::{Quat, Vec3};
use sinew::math::Mat3x4;
use sinew::{JointId, Time, Transform};

use crate::anatomy::{Body, Reference};
use crate::motion::sampling::channels_of;

/// What is asked of one joint in one frame. Otherwise it is to what carries it as in the reference.
#[derive(Clone, Copy, Default)]
pub(super) struct Pull {
    /// Away from the reference, in model space.
    pub turn: Option<Quat>,
    pub place: Option<Vec3>,
}

pub(super) struct Puppet<'a> {
    body: &'a Body,
    reference: &'a Reference,
    /// Each joint in the space of what carries it.
    carried: Vec<Mat3x4>,
}

impl<'a> Puppet<'a> {
    pub fn new(body: &'a Body, reference: &'a Reference) -> Self {
        let carried = |joint| match body.carrier(joint).filter(|_| body.is_loose(joint)) {
            Some(carrier) => {
                reference.model.joint(carrier).inverse().unwrap_or_default()
                    * reference.model.joint(joint)
            }
            None => reference.local.joint(joint).to_matrix(),
        };
        Self { body, reference, carried: body.skeleton.joints().map(carried).collect() }
    }

    /// Each joint in model space. `pulls` has one for each.
    pub fn pose(&self, pulls: &[Pull]) -> Vec<Mat3x4> {
        let mut model = vec![Mat3x4::IDENTITY; pulls.len()];
        for &joint in self.body.order() {
            let Pull { turn, place } = pulls[joint.index()];
            let above =
                self.body.carrier(joint).map_or(Mat3x4::IDENTITY, |carrier| model[carrier.index()]);
            let carried = above * self.carried[joint.index()];
            let turned = turn.map(|turn| {
                Transform::from_rotation(turn).to_matrix() * self.reference.model.joint(joint)
            });
            model[joint.index()] = Mat3x4::new(
                turned.unwrap_or(carried).linear(),
                place.unwrap_or(carried.translation()),
            );
        }
        model
    }

    /// Each joint in parent space, or `None` where that is the reference's.
    pub fn locals(&self, pulls: &[Pull]) -> Vec<Option<Transform>> {
        let model = self.pose(pulls);
        let local = |(joint, pull): (JointId, &Pull)| {
            let is_loose = self.body.is_loose(joint);
            (is_loose || pull.turn.is_some()).then(|| {
                let parent = self.body.skeleton.parent(joint).map(|parent| model[parent.index()]);
                let into_parent = parent.and_then(|parent| parent.inverse()).unwrap_or_default();
                let found = Transform::from_matrix(into_parent * model[joint.index()]);
                let held = self.reference.local.joint(joint);
                Transform {
                    translation: if is_loose || pull.place.is_some() {
                        found.translation
                    } else {
                        held.translation
                    },
                    rotation: found.with_signs_of(held.scale).rotation,
                    scale: held.scale,
                }
            })
        };
        self.body.skeleton.joints().zip(pulls).map(local).collect()
    }

    /// `pulls` gives those of a frame. The same joints have some in every frame.
    pub fn channels(
        &self,
        times: &[Time],
        pulls: impl Fn(usize) -> Vec<Pull>,
    ) -> sinew::Result<Vec<JointChannels>> {
        let skeleton = &self.body.skeleton;
        let mut tracks = vec![Vec::new(); skeleton.len()];
        for frame in 0..times.len() {
            tracks
                .iter_mut()
                .zip(self.locals(&pulls(frame)))
                .for_each(|(track, local)| track.extend(local));
        }
        let channels = skeleton.joints().zip(tracks).filter_map(|(joint, track)| {
            let held = self.reference.local.joint(joint);
            match track[..] {
                [] => (held != skeleton.rest(joint)).then(|| channels_of(joint, times, &[held])),
                _ => Some(channels_of(joint, times, &track)),
            }
        });
        channels.collect()
    }
}
