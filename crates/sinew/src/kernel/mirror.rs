//! Swapping a pose's sides.

use glam::Vec3;

use super::planes::{read, write};
use super::{BLOCK, Lanes, Plane, Planes, dispatch, each, wide};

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
        write(&mut self.before, lane, before.into());
        write(&mut self.after, lane, after.into());
        write(&mut self.signs, lane, [sign]);
        self.axes[lane] = axes;
    }

    /// Translations and scales are taken relative to the rest pose, so bones keep their own lengths.
    pub fn apply(&self, pose: &mut Planes, rest: &Planes) {
        pose.moved = self.blocks_with_twins(pose.moved);
        pose.scaled = self.blocks_with_twins(pose.scaled);
        let moved = &mut pose.translation[..pose.moved];
        let planes = moved.as_flattened_mut().iter_mut().zip(rest.translation.as_flattened());
        for (plane, rest) in planes {
            plane.0.iter_mut().zip(rest.0).for_each(|(value, rest)| *value -= rest);
        }
        self.swap(moved);
        self.swap(&mut pose.rotation);
        self.reflect_scales(&mut pose.scale[..pose.scaled], &rest.scale);
        dispatch!(lanes => {
            for (block, rotation) in pose.rotation.iter_mut().enumerate() {
                for at in lanes.steps() {
                    let before = lanes.load_all(&self.before[block], at);
                    let turned = wide::quat_mul(before, lanes.load_all(rotation, at));
                    let after = lanes.load_all(&self.after[block], at);
                    lanes.store_all(wide::quat_mul(turned, after), rotation, at);
                    if let Some(translation) = moved.get_mut(block) {
                        let step = wide::rotate(before, lanes.load_all(translation, at));
                        let sign = lanes.load(&self.signs[block][0], at);
                        let rest = lanes.load_all(&rest.translation[block], at);
                        lanes.store_all(each!(i in 3 => rest[i] + step[i] * sign), translation, at);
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

    fn swap<const N: usize>(&self, blocks: &mut [[Plane; N]]) {
        let lanes = blocks.len() * BLOCK;
        let pairs = self.pairs.iter().map(|pair| pair.map(usize::from));
        for [low, high] in pairs.take_while(|&[low, _]| low < lanes) {
            let value = read(blocks, low);
            write(blocks, low, read(blocks, high));
            write(blocks, high, value);
        }
    }

    fn reflect_scales(&self, scales: &mut [[Plane; 3]], rest: &[[Plane; 3]]) {
        let lanes = self.axes.len().min(scales.len() * BLOCK);
        for lane in 0..lanes {
            let factor = Vec3::from(read(scales, lane)) / Vec3::from(read(rest, lane));
            write(scales, lane, factor.to_array().map(|x| if x.is_finite() { x } else { 1.0 }));
        }
        self.swap(scales);
        for lane in 0..lanes {
            let factor = read(scales, lane);
            let factor = Vec3::from(self.axes[lane].map(|axis| factor[usize::from(axis)]));
            write(scales, lane, (factor * Vec3::from(read(rest, lane))).into());
        }
    }
}
