//! Taking a register's worth of characters through their steps.

use glam::Quat;

use super::{Chains, Job, Motion, Node, collide, step};
use crate::kernel::wide::{self, Mat3x4, Vec3};
use crate::kernel::{BLOCK, Lanes, Marks, ROTATION, SCALE, TRANSLATION, each};

/// A bit for each lane.
type Chosen = u32;

pub(super) struct Batch<'a, 'b, L> {
    lanes: L,
    chains: &'a Chains,
    /// Lanes beyond these repeat the last.
    jobs: &'a mut [Job<'b>],
    floats: &'a mut [f32],
    /// Those of all poses together.
    marks: Marks,
}

impl<'a, 'b, L: Lanes> Batch<'a, 'b, L> {
    #[inline(always)]
    pub fn new(
        lanes: L,
        chains: &'a Chains,
        jobs: &'a mut [Job<'b>],
        floats: &'a mut [f32],
    ) -> Self {
        let marks = jobs.iter().fold(Marks::default(), |marks, job| marks.max(job.pose.marks));
        Self { lanes, chains, jobs, floats, marks }
    }

    #[inline(always)]
    pub fn run(mut self) {
        let moving = self.choose(|motion| motion.is_some());
        if moving != 0 {
            self.animate();
            let jumped = self.follow_anchors(moving);
            if jumped != 0 {
                self.settle(jumped);
            }
            let most = self.jobs.iter().filter_map(|job| Some(job.motion?.steps)).max();
            for number in 0..most.unwrap_or(0) {
                self.step(number);
            }
        }
        self.show();
    }

    /// Computes this pose's anchors in model space, and its links in parent space.
    #[inline(always)]
    fn animate(&mut self) {
        let chains = self.chains;
        let identity = crate::math::Mat3x4::IDENTITY.rows;
        self.store(0, each!(i in 3 => wide::splat(self.lanes, identity[i])));
        for (index, &node) in chains.animated.iter().enumerate() {
            self.store(1 + index, wide::product(self.load(node.parent), self.local(node)));
        }
        for (index, link) in chains.links.iter().enumerate() {
            self.store(chains.first_local() + index, self.local(link.node));
        }
    }

    /// Brings the state into model space as it is now. Gives the characters that have jumped.
    #[inline(always)]
    fn follow_anchors(&mut self, moving: Chosen) -> Chosen {
        let Self { lanes, chains, .. } = *self;
        let carry =
            each!(i in 3 => each!(j in 4 => self.of_motion(|motion| motion.carry.rows[i][j])));
        let jump = self.of_motion(|motion| motion.jump);
        let mut has_jumped = lanes.splat(0.0);
        for (index, &slot) in chains.anchors.iter().enumerate() {
            let old = wide::product(carry, self.read_item(index));
            let new = self.load(slot);
            let step = each!(i in 3 => new[i][3] - old[i][3]);
            has_jumped =
                lanes.if_less(wide::dot(step, step), jump * jump, has_jumped, lanes.splat(1.0));
            self.store(chains.first_old_anchor() + index, old);
            self.write_item(index, new, moving);
        }
        let carried =
            self.choose(|motion| motion.is_some_and(|motion| motion.carry != Default::default()));
        for (_, spring) in chains.each_spring() {
            if carried != 0 && spring.center.is_none() {
                let item = step::carried(self.read_item(spring.item), carry);
                self.write_item(spring.item, item, carried);
            }
        }
        for (index, &slot) in chains.anchors.iter().enumerate() {
            let [old, new] = [self.load(chains.first_old_anchor() + index), self.load(slot)];
            let kept = each!(i in 3 => wide::if_less(lanes, (has_jumped, lanes.splat(0.5)), old[i], new[i]));
            self.store(chains.first_old_anchor() + index, kept);
        }
        let mut flags = [0.0; BLOCK];
        lanes.write(has_jumped, &mut flags);
        (0..L::COUNT).fold(0, |bits, lane| bits | Chosen::from(flags[lane] > 0.0) << lane) & moving
    }

    /// Stands each tail still where its direction puts it in this pose.
    #[inline(always)]
    fn settle(&mut self, chosen: Chosen) {
        let chains = self.chains;
        for (index, &slot) in chains.anchors.iter().enumerate() {
            self.store(chains.first_anchor() + index, self.load(slot));
        }
        for (index, link) in chains.links.iter().enumerate() {
            let mut joint =
                wide::product(self.load(link.node.parent), self.load(chains.first_local() + index));
            if let Some(spring) = &link.spring {
                let center = self.center(spring.center);
                let item =
                    step::settled(self.lanes, spring, self.read_item(spring.item), joint, center);
                joint = step::swung(self.lanes, spring, item, joint);
                self.write_item(spring.item, item, chosen);
            }
            self.store(chains.first_link() + index, joint);
        }
    }

    #[inline(always)]
    fn step(&mut self, number: u32) {
        let Self { lanes, chains, .. } = *self;
        let chosen = self.choose(|motion| motion.is_some_and(|motion| number < motion.steps));
        let t = self.of_motion(|motion| motion.first + motion.stride * number as f32);
        let from_world =
            each!(i in 3 => each!(j in 3 => self.of_motion(|motion| motion.from_world.col(j)[i])));
        for (index, &slot) in chains.anchors.iter().enumerate() {
            let [old, new] = [self.load(chains.first_old_anchor() + index), self.load(slot)];
            self.store(
                chains.first_anchor() + index,
                each!(i in 3 => wide::lerp(old[i], new[i], t)),
            );
        }
        for (index, collider) in chains.colliders.iter().enumerate() {
            self.store(
                chains.first_collider() + index,
                collide::place(lanes, collider, self.load(collider.slot)),
            );
        }
        for (index, link) in chains.links.iter().enumerate() {
            let mut joint =
                wide::product(self.load(link.node.parent), self.load(chains.first_local() + index));
            if let Some(spring) = &link.spring {
                let center = self.center(spring.center);
                let item = self.read_item(spring.item);
                let bone = step::Bone::new(lanes, spring, joint);
                let mut tail = step::pulled(lanes, spring, item, &bone, center, from_world);
                for &index in &spring.colliders {
                    let collider = &chains.colliders[usize::from(index)];
                    let slot = chains.first_collider() + usize::from(index);
                    let placed = [self.column(slot, 0), self.column(slot, 1), self.column(slot, 2)];
                    tail = collide::push(lanes, collider, placed, spring.radius, &bone, tail);
                }
                let item = step::advanced(lanes, item, tail, joint, center);
                self.write_item(spring.item, item, chosen);
                if link.has_children {
                    joint = step::swung(lanes, spring, item, joint);
                }
            }
            if link.has_children {
                self.store(chains.first_link() + index, joint);
            }
        }
    }

    #[inline(always)]
    fn show(&mut self) {
        let Self { lanes, chains, .. } = *self;
        let showing = [self.gather(|job| job.showing.ahead), self.gather(|job| job.showing.weight)];
        for (lane, spring) in chains.each_spring() {
            let animated =
                each!(i in 4 => self.component(lane, ROTATION.start + i, self.marks.turned));
            let rows = lanes.to_rows(step::shown(
                lanes,
                spring,
                self.read_item(spring.item),
                showing,
                animated,
            ));
            for index in 0..L::COUNT {
                if let Some(job) = self.jobs.get_mut(index) {
                    let mut rotation = [0.0; 4];
                    lanes.write_row(&rows, index, &mut rotation);
                    job.pose.set_rotation(lane, Quat::from_array(rotation));
                }
            }
        }
    }

    #[inline(always)]
    fn choose(&self, wanted: impl Fn(Option<&Motion>) -> bool) -> Chosen {
        let lanes = self.jobs.iter().enumerate();
        lanes.fold(0, |bits, (lane, job)| bits | Chosen::from(wanted(job.motion.as_ref())) << lane)
    }

    #[inline(always)]
    fn job(&self, lane: usize) -> &Job<'b> {
        &self.jobs[lane.min(self.jobs.len() - 1)]
    }

    #[inline(always)]
    fn gather(&self, value: impl Fn(&Job<'b>) -> f32) -> L::F {
        let mut floats = [0.0; BLOCK];
        for lane in 0..L::COUNT {
            floats[lane] = value(self.job(lane));
        }
        self.lanes.read(&floats)
    }

    #[inline(always)]
    fn of_motion(&self, value: impl Fn(&Motion) -> f32) -> L::F {
        self.gather(|job| job.motion.as_ref().map_or(0.0, &value))
    }

    /// From the `mark` on, all poses are alike.
    #[inline(always)]
    fn component(&self, lane: usize, component: usize, mark: usize) -> L::F {
        if lane / BLOCK >= mark {
            return self.lanes.splat(self.job(0).pose.component(lane, component));
        }
        self.gather(|job| job.pose.component(lane, component))
    }

    #[inline(always)]
    fn local(&self, Node { lane, .. }: Node) -> Mat3x4<L::F> {
        let rotation = each!(i in 4 => self.component(lane, ROTATION.start + i, self.marks.turned));
        let translation =
            each!(i in 3 => self.component(lane, TRANSLATION.start + i, self.marks.moved));
        let [x, y, z] = each!(i in 3 => self.component(lane, SCALE.start + i, self.marks.scaled));
        let axes = wide::rotation_matrix(self.lanes, rotation);
        each!(i in 3 => [axes[i][0] * x, axes[i][1] * y, axes[i][2] * z, translation[i]])
    }

    #[inline(always)]
    #[allow(clippy::manual_map, reason = "a closure would not be inlined")]
    fn center(&self, slot: Option<usize>) -> Option<Mat3x4<L::F>> {
        match slot {
            Some(slot) => Some(self.load(slot)),
            None => None,
        }
    }

    #[inline(always)]
    fn load(&self, slot: usize) -> Mat3x4<L::F> {
        let floats = &self.floats[slot * 12 * L::COUNT..][..12 * L::COUNT];
        each!(i in 3 => each!(j in 4 => self.lanes.read(&floats[(i * 4 + j) * L::COUNT..])))
    }

    #[inline(always)]
    fn column(&self, slot: usize, column: usize) -> Vec3<L::F> {
        step::column(self.load(slot), column)
    }

    #[inline(always)]
    fn store(&mut self, slot: usize, matrix: Mat3x4<L::F>) {
        let floats = &mut self.floats[slot * 12 * L::COUNT..][..12 * L::COUNT];
        each!(i in 3 => each!(j in 4 => self.lanes.write(matrix[i][j], &mut floats[(i * 4 + j) * L::COUNT..])));
    }

    #[inline(always)]
    fn read_item(&self, item: usize) -> Mat3x4<L::F> {
        each!(i in 3 => self.lanes.gather_rows(#[inline(always)] |lane| &self.job(lane).state[item][i]))
    }

    #[inline(always)]
    fn write_item(&mut self, item: usize, value: Mat3x4<L::F>, chosen: Chosen) {
        let rows = each!(i in 3 => self.lanes.to_rows(value[i]));
        for lane in 0..L::COUNT {
            if chosen >> lane & 1 == 1 {
                let out = &mut self.jobs[lane].state[item];
                each!(i in 3 => self.lanes.write_row(&rows[i], lane, &mut out[i]));
            }
        }
    }
}
