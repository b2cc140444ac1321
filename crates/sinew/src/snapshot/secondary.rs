//! What the game has set of a face, and what springs remember. Only an asset that has either writes them.

use glam::Vec3;

use super::{Pass, check_count};
use crate::Asset;
use crate::adjust::{Adjustments, Swing};
use crate::error::ensure;
use crate::file::wire::{Reader, Result, Wire, Writer, put_each};
use crate::kernel::springs::Item;
use crate::math::Mat3x4;

pub(super) fn put(adjustments: &Adjustments, asset: &Asset, out: &mut Writer) {
    let Some(all) = asset.secondary().and(adjustments.in_model_space()) else { return };
    put_each(out, all.face.expressions.iter(), Wire::put);
    (all.face.target, all.place).put(out);
    let Swing { items, place, since_step, since_pose } = &all.swing;
    (*place, *since_step, *since_pose).put(out);
    put_each(out, items.iter(), Wire::put);
}

/// A snapshot from before the asset had any starts them afresh.
pub(super) fn get(
    input: &mut Reader<'_>,
    adjustments: &mut Adjustments,
    asset: &Asset,
    pass: Pass,
) -> Result<()> {
    let Some(secondary) = asset.secondary() else {
        ensure!(
            input.is_empty(),
            "the snapshot has springs or a face, but this character has none"
        );
        return Ok(());
    };
    let all = adjustments.in_model_space_mut();
    if input.is_empty() {
        if pass == Pass::Apply {
            all.face.expressions.fill(None);
            all.face.target = None;
            all.swing.reset(secondary);
        }
        return Ok(());
    }
    get_each(input, &mut all.face.expressions, "expressions", pass, |weight| {
        weight.is_none_or(|weight| (0.0..=1.0).contains(&weight))
    })?;
    let (target, place): (Option<Vec3>, Mat3x4) = input.get()?;
    let clock = Swing {
        place: input.get()?,
        since_step: input.get()?,
        since_pose: input.get()?,
        ..Swing::default()
    };
    let is_sound =
        target.is_none_or(Vec3::is_finite) && place.inverse().is_some() && clock.is_sound();
    ensure!(is_sound, "the snapshot has a gaze, a place or a springs' clock that cannot be");
    get_each(input, &mut all.swing.items, "springs and anchors", pass, |item: &Item| {
        item.as_flattened().iter().all(|x| x.abs() < 1e15)
    })?;
    if pass == Pass::Apply {
        all.face.target = target;
        all.place = place;
        all.swing = Swing { items: std::mem::take(&mut all.swing.items), ..clock };
    }
    Ok(())
}

fn get_each<T: Wire>(
    input: &mut Reader<'_>,
    list: &mut [T],
    what: &str,
    pass: Pass,
    is_sound: impl Fn(&T) -> bool,
) -> Result<()> {
    check_count(input, list.len(), what)?;
    for item in list {
        let value = input.get()?;
        ensure!(is_sound(&value), "the snapshot has {what} with a number that is out of range");
        if pass == Pass::Apply {
            *item = value;
        }
    }
    Ok(())
}
