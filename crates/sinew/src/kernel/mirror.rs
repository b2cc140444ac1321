//! Swapping a pose's sides.

use std::ops::Range;

use glam::Vec3;

use super::planes::write_lane;
use super::{
    BLOCK, Lanes, Marks, Plane, Planes, ROTATION, SCALE, TRANSLATION, dispatch, each, wide,
};

/// How each lane's joint follows from its twin's.
#[derive(Debug)]
pub(crate) struct Reflection {
    /// Lanes that trade places, the lower first.
    pub pairs: Vec<[u16; 2]>,
    /// What goes before the twin's rotation, and after it.
    pub before: Vec<[Plane; 4]>,
    pub after: Vec<[Plane; 4]>,
    /// -1 where the parents' axes are of opposite hands once reflected, and else 1.
    pub signs: Vec<[Plane; 1]>,
    /// For each lane, the twin's axis that each of its own lies along.
    pub axes: Vec<[u8; 3]>,
}

impl Reflection {
    /// One that changes nothing.
    pub fn none(joints: usize) -> Self {
        let zero = Plane::default();
        let one = Plane([1.0; BLOCK]);
        let identity = vec![[zero, zero, zero, one]; joints.div_ceil(BLOCK)];
        Self {
            pairs: Vec::new(),
            signs: vec![[one]; identity.len()],
            before: identity.clone(),
            after: identity,
            axes: vec![[0, 1, 2]; joints],
        }
    }

    pub fn set(&mut self, lane: usize, [before, after]: [glam::Quat; 2], sign: f32, axes: [u8; 3]) {
        write_lane(&mut self.before[lane / BLOCK], lane, before.into());
        write_lane(&mut self.after[lane / BLOCK], lane, after.into());
        write_lane(&mut self.signs[lane / BLOCK], lane, [sign]);
        self.axes[lane] = axes;
    }

    /// Translations and scales are taken relative to the rest pose, so bones keep their own lengths.
    pub fn apply(&self, pose: &mut Planes, rest: &Planes) {
        let moved = self.blocks_with_twins(pose.marks.moved);
        let scaled = self.blocks_with_twins(pose.marks.scaled);
        pose.marks = Marks { turned: pose.blocks.len(), moved, scaled };
        for (block, rest) in pose.blocks[..moved].iter_mut().zip(&rest.blocks) {
            for (plane, rest) in block.translation.iter_mut().zip(&rest.translation) {
                plane.0.iter_mut().zip(rest.0).for_each(|(value, rest)| *value -= rest);
            }
        }
        self.swap(pose, TRANSLATION, moved);
        self.swap(pose, ROTATION, pose.marks.turned);
        self.reflect_scales(pose, rest);
        dispatch!(lanes => {
            for (index, block) in pose.blocks.iter_mut().enumerate() {
                for at in lanes.steps() {
                    let before = lanes.load_all(&self.before[index], at);
                    let turned = wide::quat_mul(before, lanes.load_all(&block.rotation, at));
                    let after = lanes.load_all(&self.after[index], at);
                    lanes.store_all(wide::quat_mul(turned, after), &mut block.rotation, at);
                    if index < moved {
                        let step = wide::rotate(before, lanes.load_all(&block.translation, at));
                        let sign = lanes.load(&self.signs[index][0], at);
                        let rest = lanes.load_all(&rest.blocks[index].translation, at);
                        let reflected = each!(i in 3 => rest[i] + step[i] * sign);
                        lanes.store_all(reflected, &mut block.translation, at);
                    }
                }
            }
        });
    }

    /// The fewest `blocks` that hold both lanes of each pair, or neither.
    fn blocks_with_twins(&self, blocks: usize) -> usize {
        self.pairs.iter().fold(blocks, |blocks, pair| {
            let [low, high] = pair.map(|lane| usize::from(lane) / BLOCK);
            if low < blocks { blocks.max(high + 1) } else { blocks }
        })
    }

    #[inline]
    fn swap(&self, pose: &mut Planes, components: Range<usize>, blocks: usize) {
        let pairs = self.pairs.iter().map(|pair| pair.map(usize::from));
        for [low, high] in pairs.take_while(|&[low, _]| low < blocks * BLOCK) {
            for component in components.clone() {
                let value = pose.component(low, component);
                *pose.component_mut(low, component) =
                    std::mem::replace(pose.component_mut(high, component), value);
            }
        }
    }

    fn reflect_scales(&self, pose: &mut Planes, rest: &Planes) {
        let lanes = self.axes.len().min(pose.marks.scaled * BLOCK);
        for lane in 0..lanes {
            let factor = pose.get(lane).scale / rest.get(lane).scale;
            pose.set_scale(lane, factor.map(|x| if x.is_finite() { x } else { 1.0 }));
        }
        self.swap(pose, SCALE, pose.marks.scaled);
        for lane in 0..lanes {
            let factor = pose.get(lane).scale;
            let factor = Vec3::from(self.axes[lane].map(|axis| factor[usize::from(axis)]));
            pose.set_scale(lane, factor * rest.get(lane).scale);
        }
    }
}
