//! Collecting characters until they fill the lanes.

use arrayvec::ArrayVec;

use super::results::Out;
use crate::kernel::crowd::{self, Group, Rig, Scratch};
use crate::kernel::route::Route;
use crate::kernel::{BLOCK, Planes};
use crate::math::Mat3x4;
use crate::player::Socket;
use crate::player::buffers::Work;
use crate::player::stage::Stage;
use crate::{Asset, Skinning};

/// What is computed for each character.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub asset: Asset,
    pub skinning: Skinning,
    pub sockets: Vec<Socket>,
    socket_offsets: Vec<Mat3x4>,
    route: Route,
}

impl Plan {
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
        let (rest, bones) =
            (&self.asset.skeleton().layout().rest, self.asset.skin().kernel_bones());
        Rig { rest, bones, sockets: &self.socket_offsets, route: &self.route }
    }
}

/// One thread's memory.
#[derive(Clone, Debug)]
pub(super) struct Worker {
    pub work: Work,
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
    pub fn new(plan: &Plan) -> Self {
        let rest = plan.rig().rest;
        let queue = Queue { poses: vec![rest.clone(); BLOCK], indices: ArrayVec::new() };
        Self {
            work: Work::new(&plan.asset),
            scratch: Scratch::new(rest, &plan.route),
            queues: [queue.clone(), queue],
        }
    }

    /// Takes over the pose that was begun in `work`, and finishes it now or later.
    #[inline]
    pub fn take(&mut self, stage: Stage<'_>, index: usize, plan: &Plan, out: &mut Out<'_>) {
        out.set_morph_weights(index, &self.work.morph_weights);
        match stage {
            // One that had stretch will most likely have it again, which the lanes cannot do.
            Stage::Parent | Stage::Flat if !out.slots[index].stretched => {
                let flat = matches!(stage, Stage::Flat);
                let queue = &mut self.queues[usize::from(flat)];
                std::mem::swap(&mut queue.poses[queue.indices.len()], &mut self.work.pose.planes);
                queue.indices.push(index);
                if queue.indices.is_full() {
                    self.finish(flat, plan, out);
                }
            }
            Stage::Baked(_, baked, frame) => {
                out.set_pose(index, plan, baked.model(frame), Some(baked.palette(frame)))
            }
            _ => {
                let model = stage.to_model(
                    plan.asset.skeleton(),
                    &self.work.pose.planes,
                    &mut self.work.model,
                );
                out.set_pose(index, plan, model, None);
            }
        }
    }

    /// Finishes all that wait.
    pub fn flush(&mut self, plan: &Plan, out: &mut Out<'_>) {
        self.finish(false, plan, out);
        self.finish(true, plan, out);
    }

    /// Drops all that wait. Returns whether there were any.
    pub fn forget(&mut self) -> bool {
        self.queues.iter_mut().map(|queue| queue.indices.take().len()).sum::<usize>() > 0
    }

    fn finish(&mut self, flat: bool, plan: &Plan, out: &mut Out<'_>) {
        let Queue { poses, indices } = &mut self.queues[usize::from(flat)];
        let group = Group { poses: &poses[..indices.len()], indices, flat };
        let left = match indices.len() {
            0 => return,
            // One lane in use would cost as much as all of them.
            1 => 1,
            _ => crowd::palettes(plan.rig(), group, &mut self.scratch, out.for_lanes()),
        };
        for (lane, &index) in indices.iter().enumerate().filter(|(lane, _)| left >> lane & 1 == 1) {
            let stage = if flat { Stage::Flat } else { Stage::Parent };
            out.set_pose(
                index,
                plan,
                stage.to_model(plan.asset.skeleton(), &poses[lane], &mut self.work.model),
                None,
            );
        }
        indices.clear();
    }
}
