//! Finding each character's kind, and the memory for it.

use super::kind::Kind;
use super::worker::Worker;
use super::{Character, Crowd};

impl Crowd {
    /// Gives each character a slot, and each of so many `parts` a worker for each kind. Slots stay as they are
    /// up to the first character whose asset is another than in the last call.
    pub(super) fn sort_by_kind<C: Character>(&mut self, characters: &[C], parts: usize) {
        self.forget_unloaded_assets();
        let slots = self.results.slots.iter().zip(characters);
        let unchanged = slots
            .take_while(|(slot, character)| slot.asset == character.player().asset().address())
            .count();
        self.results.truncate(unchanged);
        for character in &characters[unchanged..] {
            let asset = character.player().asset();
            let known = self.kinds.iter().position(|kind| kind.asset.address() == asset.address());
            let kind = known.unwrap_or_else(|| {
                self.kinds.push(Kind::new(asset, &self.sockets));
                self.kinds.len() - 1
            });
            self.results.push(asset.address(), kind, self.kinds[kind].counts);
        }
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
            self.results.truncate(0);
        }
    }
}
