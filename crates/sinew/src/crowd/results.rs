//! The memory that holds a crowd's poses.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::Destination;
use super::kind::Counts;
use super::moves::{Move, rearrange, rearrange_vec};
use super::result_slice::ResultSlice;
use crate::evaluate::{LastAdjusted, Stamp};
use crate::kernel::crowd::Format;
use crate::kernel::{BLOCK, Plane};
use crate::math::{DualQuat, Mat3x4};
use crate::skin::{Palette, Skinning};

/// What is known of one character's results.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub stamp: Option<Stamp>,
    /// The [address](crate::Asset::address) of its asset, and the index of that kind.
    pub asset: usize,
    pub kind: u32,
    /// Whether its stretch is other than the identity.
    pub stretched: bool,
    /// Whether its visibility is in the list. Otherwise it is as at rest.
    pub animates_visibility: bool,
    /// Where its results start in each list.
    pub first: Counts,
}

#[derive(Clone, Debug)]
pub(super) struct Results {
    pub skinning: Skinning,
    pub slots: Vec<Slot>,
    total: Counts,
    /// Scratch for [`reassign`](Self::reassign).
    moves: Vec<Move>,
    last_adjusted: Vec<LastAdjusted>,
    /// The format in which the last call wrote to the game's memory, if it did, and at which offsets.
    elsewhere: Option<Format>,
    offsets: Vec<usize>,
    /// Floats, from the start of a cache line on, of which those of so many `bones` are in use.
    palettes: Vec<Plane>,
    bones: usize,
    stretch: Vec<Mat3x4>,
    sockets: Vec<Mat3x4>,
    morphs: Vec<f32>,
    visibility: Vec<bool>,
}

impl Results {
    pub fn new(skinning: Skinning) -> Self {
        Self {
            skinning,
            slots: Vec::new(),
            total: Counts::default(),
            moves: Vec::new(),
            last_adjusted: Vec::new(),
            elsewhere: None,
            offsets: Vec::new(),
            palettes: Vec::new(),
            bones: 0,
            stretch: Vec::new(),
            sockets: Vec::new(),
            morphs: Vec::new(),
            visibility: Vec::new(),
        }
    }

    /// Gives the slots from `start` on to characters of these assets, each with its address, its kind and its
    /// counts. A slot whose asset stays the same keeps its results, which may be a held pose.
    pub fn reassign(&mut self, start: usize, assets: impl Iterator<Item = (usize, usize, Counts)>) {
        self.total = self.slots.get(start).map_or(self.total, |slot| slot.first);
        self.moves.clear();
        for (index, (asset, kind, counts)) in (start..).zip(assets) {
            if index == self.slots.len() {
                self.slots.push(Slot::default());
            }
            let slot = &mut self.slots[index];
            let from = (slot.asset == asset).then_some(slot.first);
            if from.is_none() {
                *slot = Slot { asset, kind: kind as u32, ..Slot::default() };
            }
            slot.first = self.total;
            self.moves.push(Move { from, to: self.total, counts });
            self.total = self.total.zip(counts, |total, count| total + count);
        }
        self.slots.truncate(start + self.moves.len());
        self.rearrange_lists();
    }

    /// Carries out the moves, and gives each list its length. New bones stand in the bind pose.
    fn rearrange_lists(&mut self) {
        let moves = &self.moves[..];
        let total = self.total;
        let bones = |counts: Counts| counts.bones;
        if self.skinning == Skinning::DualQuat {
            rearrange_vec(&mut self.stretch, moves, total, bones, Mat3x4::IDENTITY);
        }
        rearrange_vec(&mut self.sockets, moves, total, |counts| counts.sockets, Mat3x4::IDENTITY);
        rearrange_vec(&mut self.morphs, moves, total, |counts| counts.morphs, 0.0);
        rearrange_vec(&mut self.visibility, moves, total, |counts| counts.meshes, false);
        if self.has_palettes() {
            self.resize_palettes(self.bones.max(total.bones));
            let size = self.bones * self.format().floats();
            let floats: &mut [f32] = &mut cast_slice_mut(&mut self.palettes)[..size];
            match self.skinning {
                Skinning::Linear => {
                    rearrange(cast_slice_mut(floats), &self.moves, bones, Mat3x4::IDENTITY);
                }
                Skinning::DualQuat => {
                    rearrange(cast_slice_mut(floats), &self.moves, bones, DualQuat::IDENTITY);
                }
            }
        }
    }

    /// All of it, to be written; with the palettes in the game's memory, if that is given.
    pub fn lend<'a>(&'a mut self, destination: Option<Destination<'a>>) -> ResultSlice<'a> {
        self.forget_moved_palettes(destination.as_ref());
        self.last_adjusted.resize(self.slots.len(), LastAdjusted::default());
        self.resize_palettes(if destination.is_some() { 0 } else { self.total.bones });
        let (format, palettes, offsets) = match destination {
            Some(Destination { floats, offsets, format, .. }) => (format, floats, Some(offsets)),
            None => (self.format(), cast_slice_mut(&mut self.palettes), None),
        };
        ResultSlice {
            first: Counts::default(),
            first_float: 0,
            format,
            offsets,
            palettes,
            slots: &mut self.slots,
            last_adjusted: &mut self.last_adjusted,
            stretch: &mut self.stretch,
            sockets: &mut self.sockets,
            morphs: &mut self.morphs,
            visibility: &mut self.visibility,
        }
    }

    /// Drops the stamps of the poses that are not where they will be looked for.
    fn forget_moved_palettes(&mut self, destination: Option<&Destination<'_>>) {
        let format = destination.map(|destination| destination.format);
        let is_kept = std::mem::replace(&mut self.elsewhere, format) == format
            && destination.is_none_or(|destination| destination.is_kept);
        let offsets = destination.map_or(&[][..], |destination| destination.offsets);
        if !is_kept || offsets != self.offsets {
            for (index, slot) in self.slots.iter_mut().enumerate() {
                slot.stamp =
                    slot.stamp.filter(|_| is_kept && offsets.get(index) == self.offsets.get(index));
            }
            offsets.clone_into(&mut self.offsets);
        }
    }

    /// New bones stand in the bind pose.
    fn resize_palettes(&mut self, bones: usize) {
        let floats = self.format().floats();
        let old = std::mem::replace(&mut self.bones, bones).min(bones);
        self.palettes.resize((bones * floats).div_ceil(BLOCK), Plane::default());
        let new: &mut [f32] = &mut cast_slice_mut(&mut self.palettes)[old * floats..bones * floats];
        match self.skinning {
            Skinning::Linear => cast_slice_mut(new).fill(Mat3x4::IDENTITY),
            Skinning::DualQuat => cast_slice_mut(new).fill(DualQuat::IDENTITY),
        }
    }

    fn format(&self) -> Format {
        match self.skinning {
            Skinning::Linear => Format::Rows3x4,
            Skinning::DualQuat => Format::DualQuat,
        }
    }

    /// Whether the palettes are here, and not in the game's memory.
    pub fn has_palettes(&self) -> bool {
        self.elsewhere.is_none()
    }

    /// The part of one list that a run of characters has.
    fn share(&self, characters: Range<usize>, list: impl Fn(Counts) -> usize) -> Range<usize> {
        assert!(
            characters.end <= self.slots.len(),
            "the crowd has no character {}",
            characters.start
        );
        let first =
            |index: usize| list(self.slots.get(index).map_or(self.total, |slot| slot.first));
        first(characters.start)..first(characters.end)
    }

    pub fn palettes(&self, characters: Range<usize>) -> Palette<'_> {
        let bones = self.share(characters.clone(), |counts| counts.bones);
        let size = self.format().floats();
        let floats: &[f32] = &cast_slice(&self.palettes)[bones.start * size..bones.end * size];
        let is_stretched = || self.slots[characters].iter().any(|slot| slot.stretched);
        match self.skinning {
            Skinning::Linear => Palette::Matrices(cast_slice(floats)),
            Skinning::DualQuat => Palette::DualQuats {
                rigid: cast_slice(floats),
                stretch: is_stretched().then(|| &self.stretch[bones]),
            },
        }
    }

    pub fn morph_weights(&self, character: usize) -> &[f32] {
        &self.morphs[self.share(character..character + 1, |counts| counts.morphs)]
    }

    /// `None` if it is as at rest.
    pub fn visibility(&self, character: usize) -> Option<&[bool]> {
        let meshes = self.share(character..character + 1, |counts| counts.meshes);
        self.slots[character].animates_visibility.then(|| &self.visibility[meshes])
    }

    pub fn sockets(&self, character: usize) -> &[Mat3x4] {
        &self.sockets[self.share(character..character + 1, |counts| counts.sockets)]
    }
}
