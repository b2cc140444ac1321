//! How poses lie in memory.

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

/// Transforms in blocks, with each component in a plane of its own.
///
/// Most joints only rotate, and those that move are near the root, in the first blocks. So two
/// marks say from which block on the translations and the scales are still the rest pose's, and
/// kernels leave those alone.
#[derive(Clone, Debug)]
pub(crate) struct Planes {
    pub rotation: Box<[[Plane; 4]]>,
    pub translation: Box<[[Plane; 3]]>,
    pub scale: Box<[[Plane; 3]]>,
    /// Blocks from this one on have the translations of the rest pose.
    pub moved: usize,
    /// Blocks from this one on have the scales of the rest pose.
    pub scaled: usize,
}

impl Planes {
    /// A rest pose, with the identity in the lanes left over.
    pub fn rest(transforms: impl ExactSizeIterator<Item = Transform>) -> Self {
        let blocks = transforms.len().div_ceil(BLOCK);
        let (zero, one) = (Plane::default(), Plane([1.0; BLOCK]));
        let mut planes = Self {
            rotation: vec![[zero, zero, zero, one]; blocks].into(),
            translation: vec![[zero; 3]; blocks].into(),
            scale: vec![[one; 3]; blocks].into(),
            moved: 0,
            scaled: 0,
        };
        for (lane, transform) in transforms.enumerate() {
            planes.set(lane, transform);
        }
        Self { moved: 0, scaled: 0, ..planes }
    }

    #[inline]
    pub fn get(&self, lane: usize) -> Transform {
        Transform {
            translation: Vec3::from(read(&self.translation, lane)),
            rotation: self.rotation(lane),
            scale: Vec3::from(read(&self.scale, lane)),
        }
    }

    #[inline]
    pub fn rotation(&self, lane: usize) -> Quat {
        Quat::from_array(read(&self.rotation, lane))
    }

    pub fn set(&mut self, lane: usize, transform: Transform) {
        self.set_translation(lane, transform.translation);
        self.set_rotation(lane, transform.rotation);
        self.set_scale(lane, transform.scale);
    }

    pub fn set_translation(&mut self, lane: usize, translation: Vec3) {
        write(&mut self.translation, lane, translation.into());
        self.moved = self.moved.max(lane / BLOCK + 1);
    }

    #[inline]
    pub fn set_rotation(&mut self, lane: usize, rotation: Quat) {
        write(&mut self.rotation, lane, rotation.into());
    }

    pub fn set_scale(&mut self, lane: usize, scale: Vec3) {
        write(&mut self.scale, lane, scale.into());
        self.scaled = self.scaled.max(lane / BLOCK + 1);
    }

    /// Sets the marks, putting back the rest pose where they fall. The caller fills the blocks
    /// before them.
    #[inline(always)]
    pub fn mark(&mut self, moved: usize, scaled: usize, rest: &Self) {
        if moved < self.moved {
            self.translation[moved..self.moved]
                .copy_from_slice(&rest.translation[moved..self.moved]);
        }
        if scaled < self.scaled {
            self.scale[scaled..self.scaled].copy_from_slice(&rest.scale[scaled..self.scaled]);
        }
        self.moved = moved;
        self.scaled = scaled;
    }

    pub fn is_finite(&self) -> bool {
        let planes = (self.rotation.as_flattened().iter())
            .chain(self.translation[..self.moved].as_flattened())
            .chain(self.scale[..self.scaled].as_flattened());
        planes.fold(true, |all, plane| plane.0.iter().fold(all, |all, x| all & x.is_finite()))
    }

    pub fn copy_from(&mut self, other: &Self) {
        let (moved, scaled) = (self.moved.max(other.moved), self.scaled.max(other.scaled));
        self.rotation.copy_from_slice(&other.rotation);
        self.translation[..moved].copy_from_slice(&other.translation[..moved]);
        self.scale[..scaled].copy_from_slice(&other.scale[..scaled]);
        (self.moved, self.scaled) = (other.moved, other.scaled);
    }
}

#[inline]
pub(super) fn read<const N: usize>(blocks: &[[Plane; N]], lane: usize) -> [f32; N] {
    blocks[lane / BLOCK].each_ref().map(|plane| plane.0[lane % BLOCK])
}

#[inline]
pub(super) fn write<const N: usize>(blocks: &mut [[Plane; N]], lane: usize, value: [f32; N]) {
    for (plane, component) in blocks[lane / BLOCK].iter_mut().zip(value) {
        plane.0[lane % BLOCK] = component;
    }
}
