//! How poses lie in memory.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

use crate::math::{Mat3x4, Transform};

/// Joints in a block: the lanes of the widest instruction set. Narrower ones take several steps.
pub(crate) const BLOCK: usize = 16;

/// One component of every joint in a block. It fills a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Plane(pub [f32; BLOCK]);

/// A matrix with a fourth row that means nothing, so that it fills one cache line and the widest register.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Padded(pub [[f32; 4]; 4]);

impl From<Mat3x4> for Padded {
    #[inline(always)]
    fn from(Mat3x4 { rows: [x, y, z] }: Mat3x4) -> Self {
        Self([x, y, z, [0.0; 4]])
    }
}

impl From<Padded> for Mat3x4 {
    #[inline(always)]
    fn from(Padded([x, y, z, _]): Padded) -> Self {
        Self { rows: [x, y, z] }
    }
}

/// The transforms of [`BLOCK`] joints, with each component in a plane of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Block {
    pub rotation: [Plane; 4],
    pub translation: [Plane; 3],
    pub scale: [Plane; 3],
}

/// The components of each part, as a block has them.
pub(crate) const ROTATION: Range<usize> = 0..4;
pub(crate) const TRANSLATION: Range<usize> = 4..7;
pub(crate) const SCALE: Range<usize> = 7..10;
pub(crate) const COMPONENTS: usize = 10;

impl Block {
    #[inline(always)]
    pub fn planes(&self) -> &[Plane; COMPONENTS] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub fn planes_mut(&mut self) -> &mut [Plane; COMPONENTS] {
        bytemuck::cast_mut(self)
    }
}

/// For each part, the block from which on it is the rest pose's.
///
/// Joints that move are near the root, in the first blocks, and kernels leave the others alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    pub turned: usize,
    pub moved: usize,
    pub scaled: usize,
}

impl Marks {
    #[inline(always)]
    pub fn all(blocks: usize) -> Self {
        Self { turned: blocks, moved: blocks, scaled: blocks }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self {
            turned: self.turned.max(other.turned),
            moved: self.moved.max(other.moved),
            scaled: self.scaled.max(other.scaled),
        }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self {
            turned: self.turned.min(other.turned),
            moved: self.moved.min(other.moved),
            scaled: self.scaled.min(other.scaled),
        }
    }

    /// The first block that is all at rest.
    #[inline(always)]
    pub fn end(self) -> usize {
        self.turned.max(self.moved).max(self.scaled)
    }

    /// Moves a mark past one component of a lane.
    pub fn include(&mut self, lane: usize, component: usize) {
        let mark = self.of(component);
        *mark = usize::max(*mark, lane / BLOCK + 1);
    }

    /// The mark of a component's part.
    pub fn of(&mut self, component: usize) -> &mut usize {
        if ROTATION.contains(&component) {
            &mut self.turned
        } else if TRANSLATION.contains(&component) {
            &mut self.moved
        } else {
            &mut self.scaled
        }
    }
}

/// A skeleton's transforms, in blocks.
#[derive(Clone, Debug)]
pub(crate) struct Planes {
    pub blocks: Box<[Block]>,
    pub marks: Marks,
}

impl Planes {
    /// A rest pose, with the identity in the lanes left over.
    pub fn rest(transforms: impl ExactSizeIterator<Item = Transform>) -> Self {
        let zero = Plane::default();
        let one = Plane([1.0; BLOCK]);
        let identity =
            Block { rotation: [zero, zero, zero, one], translation: [zero; 3], scale: [one; 3] };
        let blocks = vec![identity; transforms.len().div_ceil(BLOCK)].into();
        let mut planes = Self { blocks, marks: Marks::default() };
        for (lane, transform) in transforms.enumerate() {
            let rotation = Quat::from_array(transform.rotation.to_array().map(without_noise));
            planes.set(lane, Transform { rotation, ..transform });
        }
        Self { marks: Marks::default(), ..planes }
    }

    #[inline]
    pub fn get(&self, lane: usize) -> Transform {
        let block = &self.blocks[lane / BLOCK];
        Transform {
            translation: Vec3::from(read_lane(&block.translation, lane)),
            rotation: Quat::from_array(read_lane(&block.rotation, lane)),
            scale: Vec3::from(read_lane(&block.scale, lane)),
        }
    }

    #[inline]
    pub fn rotation(&self, lane: usize) -> Quat {
        Quat::from_array(read_lane(&self.blocks[lane / BLOCK].rotation, lane))
    }

    #[inline]
    pub fn component(&self, lane: usize, component: usize) -> f32 {
        self.blocks[lane / BLOCK].planes()[component].0[lane % BLOCK]
    }

    /// It leaves the marks as they are.
    #[inline]
    pub fn component_mut(&mut self, lane: usize, component: usize) -> &mut f32 {
        &mut self.blocks[lane / BLOCK].planes_mut()[component].0[lane % BLOCK]
    }

    /// Takes one joint of another pose. The marks move only for what changes.
    pub fn copy_lane(&mut self, lane: usize, other: &Self) {
        for component in 0..COMPONENTS {
            let value = other.component(lane, component);
            if std::mem::replace(self.component_mut(lane, component), value) != value {
                self.marks.include(lane, component);
            }
        }
    }

    pub fn set(&mut self, lane: usize, transform: Transform) {
        self.set_translation(lane, transform.translation);
        self.set_rotation(lane, transform.rotation);
        self.set_scale(lane, transform.scale);
    }

    pub fn set_translation(&mut self, lane: usize, translation: Vec3) {
        write_lane(&mut self.blocks[lane / BLOCK].translation, lane, translation.into());
        self.marks.moved = self.marks.moved.max(lane / BLOCK + 1);
    }

    #[inline]
    pub fn set_rotation(&mut self, lane: usize, rotation: Quat) {
        write_lane(&mut self.blocks[lane / BLOCK].rotation, lane, rotation.into());
        self.marks.turned = self.marks.turned.max(lane / BLOCK + 1);
    }

    pub fn set_scale(&mut self, lane: usize, scale: Vec3) {
        write_lane(&mut self.blocks[lane / BLOCK].scale, lane, scale.into());
        self.marks.scaled = self.marks.scaled.max(lane / BLOCK + 1);
    }

    /// Sets the marks, putting back the rest pose where they fall. The caller fills the blocks
    /// before them.
    #[inline(always)]
    pub fn mark(&mut self, marks: Marks, rest: &Self) {
        if marks != self.marks {
            self.copy_between(marks, self.marks, rest);
            self.marks = marks;
        }
    }

    pub fn is_finite(&self) -> bool {
        let floats: &[f32] = bytemuck::cast_slice(&self.blocks[..self.marks.end()]);
        floats.iter().fold(true, |all, x| all & x.is_finite())
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.copy_between(Marks::default(), self.marks.max(other.marks), other);
        self.marks = other.marks;
    }

    #[inline(always)]
    fn copy_between(&mut self, start: Marks, end: Marks, other: &Self) {
        for block in start.turned..end.turned {
            self.blocks[block].rotation = other.blocks[block].rotation;
        }
        for block in start.moved..end.moved {
            self.blocks[block].translation = other.blocks[block].translation;
        }
        for block in start.scaled..end.scaled {
            self.blocks[block].scale = other.blocks[block].scale;
        }
    }
}

/// An exporter's 1e-20 in a rotation would make subnormal products, which are slow.
pub(super) fn without_noise(component: f32) -> f32 {
    if component.abs() < 1e-10 { 0.0 } else { component }
}

/// `lane` is counted from the first block.
#[inline]
pub(crate) fn read_lane<const N: usize>(planes: &[Plane; N], lane: usize) -> [f32; N] {
    planes.each_ref().map(|plane| plane.0[lane % BLOCK])
}

#[inline]
pub(crate) fn write_lane<const N: usize>(planes: &mut [Plane; N], lane: usize, value: [f32; N]) {
    for (plane, component) in planes.iter_mut().zip(value) {
        plane.0[lane % BLOCK] = component;
    }
}
