//! Collecting characters until they fill the lanes.

use arrayvec::ArrayVec;

use super::results::ResultSlice;
use crate::evaluate::{Progress, Socket, Work};
use crate::kernel::crowd::{self, Group, Rig, Scratch};
use crate::kernel::route::Route;
use crate::kernel::{BLOCK, Planes};
use crate::math::Mat3x4;
use crate::{Asset, Skinning};

/// What is computed for each character.
#[derive(Clone, Debug)]
pub(super) struct Setup {
    pub asset: Asset,
    pub skinning: Skinning,
    pub sockets: Vec<Socket>,
    socket_offsets: Vec<Mat3x4>,
    route: Route,
}

impl Setup {
    pub fn new(asset: &Asset, skinning: Skinning, sockets: Vec<Socket>) -> Self {
        let layout = asset.skeleton().layout();
        let mut wanted = asset.skin().kernel_bones().slots.clone();
        wanted.extend(sockets.iter().map(|socket| layout.slot(socket.joint()) as u16));
        let socket_offsets = sockets.iter().map(Socket::offset).collect();
        Self {
            asset: asset.clone(),
            skinning,
            sockets,
            socket_offsets,
            route: Route::new(&layout.parents, &wanted, &layout.rest),
        }
    }

    fn rig(&self) -> Rig<'_> {
        Rig {
            rest: &self.asset.skeleton().layout().rest,
            bones: self.asset.skin().kernel_bones(),
            sockets: &self.socket_offsets,
            route: &self.route,
        }
    }
}

/// One thread's memory.
#[derive(Clone, Debug)]
pub(super) struct Worker {
    pub work: Work,
    pub batches: Batches,
}

/// Poses that wait for their palettes.
#[derive(Clone, Debug)]
pub(super) struct Batches {
    scratch: Scratch,
    /// Poses in parent space, and poses in model space.
    queues: [Queue; 2],
}

#[derive(Clone, Debug)]
struct Queue {
    poses: Vec<Planes>,
    indices: ArrayVec<usize, BLOCK>,
}

impl Worker {
    pub fn new(setup: &Setup) -> Self {
        let rest = setup.rig().rest;
        let queue = Queue { poses: vec![rest.clone(); BLOCK], indices: ArrayVec::new() };
        let scratch = Scratch::new(rest, &setup.route);
        Self {
            work: Work::new(&setup.asset),
            batches: Batches { scratch, queues: [queue.clone(), queue] },
        }
    }
}

impl Batches {
    /// Takes over the pose that was begun in `work`, and finishes it now or later.
    #[inline(always)]
    pub fn take(
        &mut self,
        progress: Progress<'_>,
        index: usize,
        work: &mut Work,
        setup: &Setup,
        results: &mut ResultSlice<'_>,
    ) {
        results.set_curves(index, work);
        match progress {
            // One that had stretch will most likely have it again, which the lanes cannot do.
            Progress::Parent | Progress::Flat if !results.slots[index].stretched => {
                let flat = matches!(progress, Progress::Flat);
                let queue = &mut self.queues[usize::from(flat)];
                std::mem::swap(&mut queue.poses[queue.indices.len()], &mut work.pose.planes);
                queue.indices.push(index);
                if queue.indices.is_full() {
                    self.finish(flat, work, setup, results);
                }
            }
            Progress::Baked(_, baked, frame) => {
                results.set_pose(index, setup, baked.model(frame), Some(baked.palette(frame)));
            }
            _ => {
                let model = progress.to_model(&work.pose.planes, &mut work.model);
                results.set_pose(index, setup, model, None);
            }
        }
    }

    /// Finishes all that wait.
    pub fn flush(&mut self, work: &mut Work, setup: &Setup, results: &mut ResultSlice<'_>) {
        self.finish(false, work, setup, results);
        self.finish(true, work, setup, results);
    }

    /// Drops all that wait. Returns whether there were any.
    pub fn forget(&mut self) -> bool {
        self.queues.iter_mut().map(|queue| queue.indices.take().len()).sum::<usize>() > 0
    }

    fn finish(
        &mut self,
        flat: bool,
        work: &mut Work,
        setup: &Setup,
        results: &mut ResultSlice<'_>,
    ) {
        let Queue { poses, indices } = &mut self.queues[usize::from(flat)];
        let group = Group { poses: &poses[..indices.len()], indices, flat };
        let left = match indices.len() {
            0 => return,
            // One lane in use would cost as much as all of them.
            1 => 1,
            _ => crowd::palettes(setup.rig(), group, &mut self.scratch, results.for_lanes()),
        };
        let progress = if flat { Progress::Flat } else { Progress::Parent };
        for (lane, &index) in indices.iter().enumerate().filter(|(lane, _)| left >> lane & 1 == 1) {
            results.set_pose(index, setup, progress.to_model(&poses[lane], &mut work.model), None);
        }
        indices.clear();
    }
}
