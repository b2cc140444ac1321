//! How far the slider of a controller's float should go.

use std::ops::RangeInclusive;

use sinew::machine::{Definition, Float, FloatId, Plays};

/// Covers 0, the initial value, every blend point, and both sides of every comparison.
pub fn range(definition: &Definition, float: FloatId) -> RangeInclusive<f32> {
    let values = blend_points(definition, float)
        .chain(thresholds(definition, float).map(|threshold| 1.25 * threshold))
        .chain([definition.floats[float.index()].initial]);
    let (low, high) = values.fold((0.0, 0.0), |(low, high), own| (own.min(low), own.max(high)));
    // Only compared with 0, if at all.
    if high - low < 1e-6 { -1.0..=1.0 } else { low..=high }
}

fn blend_points(definition: &Definition, float: FloatId) -> impl Iterator<Item = f32> {
    let states = definition.layers.iter().flat_map(|layer| &layer.states);
    let axes = states.filter_map(move |state| {
        let Plays::Space(space) = &state.plays else { return None };
        Some((space, [Some(space.x), space.y].iter().position(|&own| own == Some(float))?))
    });
    axes.flat_map(|(space, axis)| space.points.iter().map(move |point| point.position[axis]))
}

fn thresholds(definition: &Definition, float: FloatId) -> impl Iterator<Item = f32> {
    let transitions = definition.layers.iter().flat_map(|layer| &layer.transitions);
    let ranges = transitions.flat_map(|own| own.condition.terms()).flat_map(|term| &term.ranges);
    let ends = ranges.filter(move |own| own.float == float).flat_map(|own| [own.min, own.max]);
    ends.filter(|end| end.abs() < Float::LIMIT)
}

#[cfg(test)]
mod tests {
    use crate::files::Document;

    #[test]
    fn the_mannequins_speed_goes_from_standing_to_running() {
        let machine = &Document::mannequin().machines[0];
        let range = super::range(machine.definition(), machine.float("speed").unwrap());
        assert_eq!(range, 0.0..=sinew_mannequin::RUN_SPEED);
    }
}
