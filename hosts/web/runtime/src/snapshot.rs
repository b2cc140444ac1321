//! Saving a character's state, and going back to it.

use sinew::player::Snapshot;

use crate::character::Character;
use crate::memory::receive;
use crate::reply::array;
use crate::status::{Status, answer};

#[unsafe(no_mangle)]
extern "C" fn snapshot_new(length: usize) -> Status {
    answer(|| Ok(Box::new(Snapshot::from_bytes(receive(length)?))))
}

#[unsafe(no_mangle)]
extern "C" fn snapshot_free(_snapshot: Box<Snapshot>) {}

#[unsafe(no_mangle)]
extern "C" fn snapshot_bytes(snapshot: &Snapshot) {
    array::<u8>(snapshot.as_bytes());
}

#[unsafe(no_mangle)]
extern "C" fn character_save(character: &Character, snapshot: &mut Snapshot) {
    character.player.snapshot_into(snapshot);
}

#[unsafe(no_mangle)]
extern "C" fn character_restore(character: &mut Character, snapshot: &Snapshot) -> Status {
    answer(|| character.player.restore(snapshot))
}
