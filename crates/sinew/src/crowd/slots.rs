//! Finding each character's kind, and the memory for it.

use std::cmp::Ordering;

use super::kind::Kind;
use super::worker::Worker;
use super::{Character, Crowd};

impl Crowd {
    /// Gives each character a slot, and each of so many `parts` a worker for each kind.
    pub(super) fn assign_slots<C: Character>(&mut self, characters: &[C], parts: usize) {
        self.forget_unloaded_assets();
        let slots = self.results.slots.iter().zip(characters);
        let unchanged = slots
            .take_while(|(slot, character)| slot.asset == character.player().asset().address())
            .count();
        let kinds = characters[unchanged..].iter().map(|character| {
            let asset = character.player().asset();
            let known = self.kinds.iter().position(|kind| kind.asset.address() == asset.address());
            let kind = known.unwrap_or_else(|| {
                self.kinds.push(Kind::new(asset, &self.sockets));
                self.kinds.len() - 1
            });
            (asset.address(), kind, self.kinds[kind].counts)
        });
        self.results.reassign(unchanged, kinds);
        self.workers.resize_with(self.workers.len().max(parts), Vec::new);
        for workers in &mut self.workers {
            for kind in &self.kinds[workers.len()..] {
                workers.push(Worker::new(kind, self.results.skinning));
            }
        }
    }

    fn forget_unloaded_assets(&mut self) {
        while let Some(index) = self.kinds.iter().position(|kind| kind.asset.is_dropped()) {
            self.kinds.remove(index);
            self.workers.iter_mut().for_each(|workers| drop(workers.remove(index)));
            for slot in &mut self.results.slots {
                match (slot.kind as usize).cmp(&index) {
                    Ordering::Less => {}
                    // Another asset may be loaded at its address.
                    Ordering::Equal => slot.asset = 0,
                    Ordering::Greater => slot.kind -= 1,
                }
            }
        }
    }
}
