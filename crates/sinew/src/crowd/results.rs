//! The memory that holds a crowd's poses.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::worker::Setup;
use crate::evaluate::{LastAdjusted, Stamp, Work};
use crate::kernel::{self, BLOCK, Padded, Plane};
use crate::math::{DualQuat, Mat3x4};
use crate::skin::{Palette, Skinning};

/// What is known of one character's results.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub stamp: Option<Stamp>,
    /// Whether its stretch is other than the identity.
    pub stretched: bool,
    /// Whether its visibility is in the list. Otherwise it is as at rest.
    pub animates_visibility: bool,
}

/// How much of each list is one character's.
#[derive(Clone, Copy, Debug)]
struct Sizes {
    skinning: Skinning,
    floats: usize,
    stretch: usize,
    sockets: usize,
    morphs: usize,
    meshes: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Results {
    sizes: Sizes,
    slots: Vec<Slot>,
    last_adjusted: Vec<LastAdjusted>,
    /// Floats, from the start of a cache line on.
    palettes: Vec<Plane>,
    stretch: Vec<Mat3x4>,
    sockets: Vec<Mat3x4>,
    morphs: Vec<f32>,
    visibility: Vec<bool>,
}

impl Results {
    pub fn new(setup: &Setup) -> Self {
        let skinning = setup.skinning;
        let bones = setup.asset.skin().len();
        let (floats, stretch) = match skinning {
            Skinning::Linear => (bones * 12, 0),
            Skinning::DualQuat => (bones * 8, bones),
        };
        let sizes = Sizes {
            skinning,
            floats,
            stretch,
            sockets: setup.sockets.len(),
            morphs: setup.asset.morphs().len(),
            meshes: setup.asset.mesh_table().visible_at_rest.len(),
        };
        Self {
            sizes,
            slots: Vec::new(),
            last_adjusted: Vec::new(),
            palettes: Vec::new(),
            stretch: Vec::new(),
            sockets: Vec::new(),
            morphs: Vec::new(),
            visibility: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Makes room for `count` characters, and lends it out. New ones stand in the bind pose.
    pub fn resize(&mut self, count: usize) -> ResultSlice<'_> {
        let sizes = self.sizes;
        let old = self.len().min(count);
        self.last_adjusted.resize(count, LastAdjusted::default());
        self.slots.resize(count, Slot::default());
        self.palettes.resize((count * sizes.floats).div_ceil(BLOCK), Plane::default());
        self.stretch.resize(count * sizes.stretch, Mat3x4::IDENTITY);
        self.sockets.resize(count * sizes.sockets, Mat3x4::IDENTITY);
        self.morphs.resize(count * sizes.morphs, 0.0);
        self.visibility.resize(count * sizes.meshes, false);
        let Self { slots, last_adjusted, palettes, stretch, sockets, morphs, visibility, .. } =
            self;
        let palettes: &mut [f32] = &mut cast_slice_mut(palettes)[..count * sizes.floats];
        let new = &mut palettes[old * sizes.floats..];
        match sizes.skinning {
            Skinning::Linear => cast_slice_mut(new).fill(Mat3x4::IDENTITY),
            Skinning::DualQuat => cast_slice_mut(new).fill(DualQuat::IDENTITY),
        }
        ResultSlice { sizes, slots, last_adjusted, palettes, stretch, sockets, morphs, visibility }
    }

    pub fn palettes(&self, characters: Range<usize>) -> Palette<'_> {
        let slots = &self.slots[characters.clone()];
        let all = |size: usize| characters.start * size..characters.end * size;
        let floats: &[f32] = &cast_slice(&self.palettes)[all(self.sizes.floats)];
        match self.sizes.skinning {
            Skinning::Linear => Palette::Matrices(cast_slice(floats)),
            Skinning::DualQuat => Palette::DualQuats {
                rigid: cast_slice(floats),
                stretch: slots
                    .iter()
                    .any(|slot| slot.stretched)
                    .then(|| &self.stretch[all(self.sizes.stretch)]),
            },
        }
    }

    pub fn morph_weights(&self, character: usize) -> &[f32] {
        assert!(character < self.len(), "the crowd has no character {character}");
        &self.morphs[share(character, self.sizes.morphs)]
    }

    /// `None` if it is as at rest.
    pub fn visibility(&self, character: usize) -> Option<&[bool]> {
        let is_listed = self.slots[character].animates_visibility;
        is_listed.then(|| &self.visibility[share(character, self.sizes.meshes)])
    }

    pub fn sockets(&self, character: usize) -> &[Mat3x4] {
        &self.sockets[share(character, self.sizes.sockets)]
    }
}

/// The results of a run of characters, to be written.
pub(super) struct ResultSlice<'a> {
    sizes: Sizes,
    pub slots: &'a mut [Slot],
    pub last_adjusted: &'a mut [LastAdjusted],
    palettes: &'a mut [f32],
    stretch: &'a mut [Mat3x4],
    sockets: &'a mut [Mat3x4],
    morphs: &'a mut [f32],
    visibility: &'a mut [bool],
}

impl<'a> ResultSlice<'a> {
    /// Gives away the first `count` characters.
    pub fn split_off(&mut self, count: usize) -> Self {
        fn front<'a, T>(list: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            let front;
            (front, *list) = std::mem::take(list).split_at_mut(count);
            front
        }
        let sizes = self.sizes;
        Self {
            sizes,
            slots: front(&mut self.slots, count),
            last_adjusted: front(&mut self.last_adjusted, count),
            palettes: front(&mut self.palettes, count * sizes.floats),
            stretch: front(&mut self.stretch, count * sizes.stretch),
            sockets: front(&mut self.sockets, count * sizes.sockets),
            morphs: front(&mut self.morphs, count * sizes.morphs),
            visibility: front(&mut self.visibility, count * sizes.meshes),
        }
    }

    /// All palettes and sockets, for the kernel.
    pub fn for_lanes(&mut self) -> kernel::crowd::Output<'_> {
        let dual_quats = self.sizes.skinning == Skinning::DualQuat;
        kernel::crowd::Output {
            palettes: self.palettes,
            dual_quats,
            sockets: cast_slice_mut(self.sockets),
        }
    }

    /// Takes the morph weights and the visibility.
    #[inline]
    pub fn set_curves(&mut self, index: usize, work: &Work) {
        if self.sizes.morphs > 0 {
            self.morphs[share(index, self.sizes.morphs)].copy_from_slice(&work.morph_weights);
        }
        self.slots[index].animates_visibility = work.visibility.is_animated;
        if work.visibility.is_animated {
            self.visibility[share(index, self.sizes.meshes)]
                .copy_from_slice(work.visibility.flags());
        }
    }

    /// Fills in one character from its joints, and from its palette if that is finished already.
    pub fn set_pose(
        &mut self,
        index: usize,
        setup: &Setup,
        model: &[Padded],
        finished: Option<Palette<'_>>,
    ) {
        let floats = &mut self.palettes[share(index, self.sizes.floats)];
        let stretch = &mut self.stretch[share(index, self.sizes.stretch)];
        let bones = setup.asset.skin().kernel_bones();
        let stretched = match (setup.skinning, finished) {
            (Skinning::Linear, Some(Palette::Matrices(baked))) => {
                floats.copy_from_slice(cast_slice(baked));
                false
            }
            (Skinning::Linear, _) => {
                kernel::palette::matrices(model, bones, cast_slice_mut(floats));
                false
            }
            (Skinning::DualQuat, Some(Palette::DualQuats { rigid, stretch: baked })) => {
                floats.copy_from_slice(cast_slice(rigid));
                baked.inspect(|baked| stretch.copy_from_slice(baked)).is_some()
            }
            (Skinning::DualQuat, _) => {
                kernel::palette::dual_quats(model, bones, cast_slice_mut(floats), stretch)
            }
        };
        if std::mem::replace(&mut self.slots[index].stretched, stretched) && !stretched {
            stretch.fill(Mat3x4::IDENTITY);
        }
        let layout = setup.asset.skeleton().layout();
        for (out, socket) in
            self.sockets[share(index, self.sizes.sockets)].iter_mut().zip(&setup.sockets)
        {
            *out = Mat3x4::from(model[layout.slot(socket.joint())]) * socket.offset();
        }
    }
}

fn share(character: usize, size: usize) -> Range<usize> {
    character * size..(character + 1) * size
}
