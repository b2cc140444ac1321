//! What a rig does by itself, which only a `.sinew` file holds.

use sinew::Asset;

use crate::warning::{Cause, Warning};

pub(super) fn lost(asset: &Asset) -> Option<Warning> {
    let rig = asset.rig();
    let parts = [
        ("springs", !rig.springs.is_empty()),
        ("constraints", !rig.constraints.is_empty()),
        ("expressions", !rig.expressions.is_empty()),
        ("gaze", rig.gaze.is_some()),
        ("motion matching", !asset.databases().is_empty()),
    ];
    let lost: Vec<_> =
        parts.into_iter().filter_map(|(part, is_there)| is_there.then_some(part)).collect();
    (!lost.is_empty()).then(|| {
        Cause::NoPlace(format!("the format has no place for its {}", lost.join(" or "))).into()
    })
}
