//! A humanoid's ways to follow a library's clips: one for any clip, and cheaper ones for clips whose fingers stand still.

use std::sync::{Arc, Mutex, PoisonError};

use super::motion::{Motion, Reading};
use super::retarget::read_standard;
use crate::Time;
use crate::kernel::retarget::{Retargeting, STANDARD_BLOCKS};
use crate::kernel::{BLOCK, Block, read_lane};
use crate::rig::{Role, standard, standard_skeleton};
use crate::skeleton::Layout;

/// Each takes a few kilobytes. Clips with yet other hands take the way for any clip.
const MOST_HAND_POSES: usize = 8;

/// The rotation of every finger joint.
type HandPose = Vec<[f32; 4]>;

#[derive(Debug)]
pub(crate) struct Retargetings {
    whole: Arc<Retargeting>,
    by_hand_pose: Mutex<Vec<(HandPose, Arc<Retargeting>)>>,
}

impl Retargetings {
    pub fn new(whole: Retargeting) -> Self {
        Self { whole: Arc::new(whole), by_hand_pose: Mutex::default() }
    }

    /// `motion` is the standard skeleton's, and `layout` the humanoid's. All ways give the same bits.
    pub fn for_motion(&self, motion: &Motion, layout: &Layout) -> Arc<Retargeting> {
        let changes = motion.changing_lanes(standard_skeleton().layout());
        let fingers = finger_lanes();
        if fingers.iter().any(|&lane| changes[lane]) {
            return self.whole.clone();
        }
        let holding = |pose: &[Block]| self.holding(&fingers, pose, layout);
        read_standard::<STANDARD_BLOCKS, _>(motion, Reading::at(Time::ZERO), holding)
    }

    fn holding(&self, fingers: &[usize], pose: &[Block], layout: &Layout) -> Arc<Retargeting> {
        let hands: HandPose =
            fingers.iter().map(|&lane| read_lane(&pose[lane / BLOCK].rotation, lane)).collect();
        let mut known = self.by_hand_pose.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, map)) = known.iter().find(|(other, _)| *other == hands) {
            return map.clone();
        }
        if known.len() == MOST_HAND_POSES {
            return self.whole.clone();
        }
        let map =
            Arc::new(self.whole.holding(|lane| fingers.contains(&lane.into()), pose, &layout.rest));
        known.push((hands, map.clone()));
        map
    }
}

fn finger_lanes() -> Vec<usize> {
    let fingers = Role::all().filter(|role| matches!(role, Role::Finger(..)));
    fingers
        .map(|role| standard_skeleton().layout().lane(standard::joint(&role.to_string())))
        .collect()
}
