//! Collecting characters of like work until they fill the lanes.

use arrayvec::ArrayVec;

use super::kind::Kind;
use super::result_slice::ResultSlice;
use crate::evaluate::{Progress, Work};
use crate::kernel::crowd::{self, Offsets, Scratch};
use crate::kernel::{BLOCK, Planes};
use crate::skin::PaletteBuffer;
use crate::{InstructionSet, Skinning};

/// One thread's memory for one kind of character.
#[derive(Clone, Debug)]
pub(super) struct Worker {
    pub work: Work,
    pub batches: Batches,
}

/// Poses that wait for their palettes.
#[derive(Clone, Debug)]
pub(super) struct Batches {
    scratch: Scratch,
    palette: PaletteBuffer,
    /// One for each pruning.
    queues: Vec<Queue>,
}

#[derive(Clone, Debug)]
struct Queue {
    poses: Vec<Planes>,
    indices: ArrayVec<usize, BLOCK>,
}

impl Worker {
    pub fn new(kind: &Kind, skinning: Skinning) -> Self {
        let rest = &kind.skin.skeleton().layout().rest;
        let queue = Queue { poses: vec![rest.clone(); BLOCK], indices: ArrayVec::new() };
        let batches = Batches {
            scratch: Scratch::new(rest.blocks.len(), kind.routes()),
            palette: PaletteBuffer::new(&kind.skin, skinning),
            queues: vec![queue; kind.prunings.all().len()],
        };
        Self { work: kind.work.clone(), batches }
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
        kind: &Kind,
        results: &mut ResultSlice<'_>,
    ) {
        results.begin(index, kind, work);
        let Progress::Pose(pruning) = progress else {
            return self.finish_alone(progress, index, work, kind, results);
        };
        let queue = &mut self.queues[pruning];
        std::mem::swap(&mut queue.poses[queue.indices.len()], &mut work.pose.planes);
        queue.indices.push(index);
        if queue.indices.len() >= InstructionSet::current().lanes() {
            self.finish(pruning, kind, results);
        }
    }

    /// Finishes all that wait.
    pub fn flush(&mut self, work: &mut Work, kind: &Kind, results: &mut ResultSlice<'_>) {
        for pruning in 0..self.queues.len() {
            // A register costs the same however few lanes are in use.
            if self.queues[pruning].indices.len() * 2 > InstructionSet::current().lanes() {
                self.finish(pruning, kind, results);
            }
            while let Some(&index) = self.queues[pruning].indices.last() {
                let queue = &mut self.queues[pruning];
                std::mem::swap(&mut queue.poses[queue.indices.len() - 1], &mut work.pose.planes);
                queue.indices.pop();
                self.finish_alone(Progress::Pose(pruning), index, work, kind, results);
            }
        }
    }

    /// Drops all that wait. Returns whether there were any.
    pub fn forget(&mut self) -> bool {
        self.queues.iter_mut().map(|queue| queue.indices.take().len()).sum::<usize>() > 0
    }

    fn finish(&mut self, pruning: usize, kind: &Kind, results: &mut ResultSlice<'_>) {
        let Queue { poses, indices } = &mut self.queues[pruning];
        let offsets: ArrayVec<Offsets, BLOCK> =
            indices.iter().map(|&index| results.offsets_of(index)).collect();
        let poses = &poses[..indices.len()];
        let stretched = crowd::palettes(
            kind.rig(pruning),
            poses,
            &offsets,
            &mut self.scratch,
            results.for_lanes(),
        );
        for (lane, &index) in indices.iter().enumerate().filter(|_| stretched != 0) {
            results.slots[index].stretched = stretched >> lane & 1 == 1;
        }
        indices.clear();
    }

    #[inline]
    fn finish_alone(
        &mut self,
        progress: Progress<'_>,
        index: usize,
        work: &mut Work,
        kind: &Kind,
        results: &mut ResultSlice<'_>,
    ) {
        work.fill_model(progress);
        let model = match progress {
            Progress::Baked(_, baked, frame) => {
                if baked.skinning == self.palette.skinning() {
                    results.copy_palette(index, kind, baked.palette(frame));
                } else {
                    results.compute_palette(
                        index,
                        kind,
                        kind.skin.products(),
                        baked.model(frame),
                        &mut self.palette,
                    );
                }
                baked.model(frame)
            }
            Progress::Pose(pruning) | Progress::Model(pruning) => {
                let products = &kind.prunings.all()[pruning].products;
                results.compute_palette(
                    index,
                    kind,
                    products,
                    &work.model.slots,
                    &mut self.palette,
                );
                &work.model.slots
            }
        };
        results.set_sockets(index, kind, work.pruning(), model);
    }
}
