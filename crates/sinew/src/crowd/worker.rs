//! Collecting characters of like work until they fill the lanes.

use arrayvec::ArrayVec;

use super::Character;
use super::kind::Kind;
use super::result_slice::ResultSlice;
use crate::evaluate::{Progress, Work};
use crate::kernel::crowd::{self, Offsets, Scratch};
use crate::kernel::springs::Job;
use crate::kernel::{BLOCK, Planes};
use crate::skin::PaletteBuffer;
use crate::{InstructionSet, Skinning};

/// One thread's memory for one kind of character.
#[derive(Clone, Debug)]
pub(super) struct Worker {
    pub work: Work,
    pub batches: Batches,
    /// Poses that wait for their springs.
    pub swinging: Queue,
}

/// Poses that wait for their palettes.
#[derive(Clone, Debug)]
pub(super) struct Batches {
    scratch: Scratch,
    palette: PaletteBuffer,
    /// One for each pruning.
    queues: Vec<Queue>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    poses: Vec<Planes>,
    indices: ArrayVec<usize, BLOCK>,
}

impl Queue {
    /// Takes the pose, and leaves memory for another.
    #[inline(always)]
    pub fn push(&mut self, index: usize, pose: &mut Planes) {
        std::mem::swap(&mut self.poses[self.indices.len()], pose);
        self.indices.push(index);
    }

    /// Gives the last pose back, with its character's index.
    fn pop(&mut self, pose: &mut Planes) -> Option<usize> {
        let index = self.indices.pop()?;
        std::mem::swap(&mut self.poses[self.indices.len()], pose);
        Some(index)
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.indices.len() >= InstructionSet::current().lanes()
    }
}

impl Worker {
    pub fn new(kind: &Kind, skinning: Skinning) -> Self {
        let rest = &kind.skin.skeleton().layout().rest;
        let queue = Queue { poses: vec![rest.clone(); BLOCK], indices: ArrayVec::new() };
        let swinging = if kind.work.secondary.is_some() { queue.clone() } else { Queue::default() };
        let batches = Batches {
            scratch: Scratch::new(rest.blocks.len(), kind.routes()),
            palette: PaletteBuffer::new(&kind.skin, skinning),
            queues: vec![queue; kind.prunings.all().len()],
        };
        Self { work: kind.work.clone(), batches, swinging }
    }

    /// Steps the springs of all that wait for that, and passes their poses on.
    pub fn swing(
        &mut self,
        characters: &mut [impl Character],
        kind: &Kind,
        results: &mut ResultSlice<'_>,
    ) {
        let Self { work, batches, swinging } = self;
        let Some(secondary) = &work.secondary else { return };
        let mut jobs = ArrayVec::<_, BLOCK>::new();
        let mut left = characters.iter_mut();
        let mut next = 0;
        for (&index, pose) in swinging.indices.iter().zip(&mut swinging.poses) {
            let player = left.nth(index - next).and_then(Character::player_mut);
            next = index + 1;
            if let Some(player) =
                player.filter(|player| player.asset().address() == kind.asset.address())
            {
                let (swing, motion, showing) = player.begin_swing();
                jobs.push(Job { pose, state: &mut swing.items, motion, showing });
            }
        }
        secondary.chains.run(&mut jobs, &mut work.springs);
        drop(jobs);
        while let Some(index) = swinging.pop(&mut work.pose.planes) {
            let pruning = work.prunings.choose(&work.pose.planes);
            batches.take(Progress::Pose(pruning), index, work, kind, results);
        }
    }

    /// Drops all that wait. Returns whether there were any.
    pub fn forget(&mut self) -> bool {
        let queues = self.batches.queues.iter_mut().chain([&mut self.swinging]);
        queues.map(|queue| queue.indices.take().len()).sum::<usize>() > 0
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
        let Progress::Pose(pruning) = progress else {
            return self.finish_alone(progress, index, work, kind, results);
        };
        let queue = &mut self.queues[pruning];
        queue.push(index, &mut work.pose.planes);
        if queue.is_full() {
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
            while let Some(index) = self.queues[pruning].pop(&mut work.pose.planes) {
                self.finish_alone(Progress::Pose(pruning), index, work, kind, results);
            }
        }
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
