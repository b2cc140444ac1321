//! Saving and restoring playback.

use std::cell::Cell;
use std::mem::MaybeUninit;

use sinew::player::Snapshot;

use crate::arguments::*;
use crate::character::SinewCharacter;
use crate::clip::SinewClip;
use crate::status::*;

thread_local! {
    /// So that rolling back allocates nothing after the first time.
    static SCRATCH: Cell<Snapshot> = Cell::default();
}

/// Writes all playback state to `buffer`: clips, clocks, fades, inputs, overrides, goals and feet, but not
/// detail. `size` gets the bytes needed, also with `SINEW_ERROR_SHORT_BUFFER`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_save(
    character: Option<&SinewCharacter>,
    buffer: *mut u8,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> SinewStatus {
    guard(|| {
        with_scratch(&SCRATCH, |snapshot| {
            need!(character).player.snapshot_into(snapshot);
            need!(size).write(snapshot.as_bytes().len());
            copy_out("buffer", snapshot.as_bytes(), buffer, capacity)
        })
    })
}

/// Goes back to saved state, and then goes on bit for bit as it would have. The character has the same
/// asset, layers, solvers and feet. `clips` are those that were playing and are not the asset's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_restore(
    character: Option<&mut SinewCharacter>,
    bytes: *const u8,
    size: usize,
    clips: *const Option<&SinewClip>,
    clip_count: usize,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let bytes = list("bytes", bytes, size)?;
        let clips = list("clips", clips, clip_count)?.iter().map(|&clip| Ok(need!(clip).0.clone()));
        let clips: Vec<_> = clips.collect::<Result<_>>()?;
        with_scratch(&SCRATCH, |snapshot| {
            snapshot.set_bytes(bytes);
            Ok(character.player.restore_with(snapshot, &clips)?)
        })
    })
}
