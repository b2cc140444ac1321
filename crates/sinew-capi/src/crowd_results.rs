//! Reading a crowd's poses.

use std::mem::MaybeUninit;

use crate::arguments::*;
use crate::crowd::SinewCrowd;
use crate::plain::*;
use crate::status::*;

/// The index of a character's first bone among the crowd's palettes.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_first_bone(
    crowd: Option<&SinewCrowd>,
    character: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        give(need!(out), crowd.crowd.first_bone(crowd.index(character)?))
    })
}

/// Lends every character's palette, one after another, ready to upload.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_palettes(
    crowd: Option<&SinewCrowd>,
    out: Option<&mut MaybeUninit<SinewPalette>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(crowd).crowd.palettes()))
}

/// Lends one character's palette.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_palette(
    crowd: Option<&SinewCrowd>,
    character: usize,
    out: Option<&mut MaybeUninit<SinewPalette>>,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        if !crowd.crowd.has_palettes() {
            return Err(invalid("the crowd's palettes went into the game's own memory"));
        }
        give(need!(out), crowd.crowd.palette(crowd.index(character)?))
    })
}

/// Lends one character's morph weights.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_morph_weights(
    crowd: Option<&SinewCrowd>,
    character: usize,
    out: Option<&mut MaybeUninit<SinewFloats>>,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        give(need!(out), crowd.crowd.morph_weights(crowd.index(character)?))
    })
}

/// Whether to draw one of the asset's meshes for one character.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_is_visible(
    crowd: Option<&SinewCrowd>,
    character: usize,
    mesh: u32,
    out: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        let visibility = crowd.crowd.visibility(crowd.index(character)?);
        give(need!(out), *pick("mesh", visibility, mesh)?)
    })
}

/// One character's socket, in model space.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_socket(
    crowd: Option<&SinewCrowd>,
    character: usize,
    socket: u32,
    out: Option<&mut MaybeUninit<SinewMatrix>>,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        let found = crowd
            .crowd
            .find_socket(crowd.index(character)?, *pick("socket", &crowd.sockets, socket)?);
        give(
            need!(out),
            found.ok_or_else(|| invalid("the socket is for another asset than the character's"))?,
        )
    })
}
