//! An asset's markers and ranges as times in a machine, for code that runs without the asset.

use crate::machine::{Definition, Machine, Plays, RangeId, State, Window};
use crate::playback::space::sync_times;
use crate::{Asset, Result};

impl Machine {
    /// The machine with the times of the asset's sync markers and marker ranges in its states, and its clips' strides. A
    /// [`Stepper`](crate::machine::Stepper) or code that is generated from it then needs no asset to do
    /// as a [`Controller`](crate::Controller) does.
    ///
    /// # Errors
    /// A clip, a sync marker or a stride is missing.
    pub fn with_sync_times(&self, asset: &Asset) -> Result<Self> {
        let mut definition = super::strides::place(self, asset)?.definition().clone();
        for state in definition.layers.iter_mut().flat_map(|layer| &mut layer.states) {
            let placed = place_markers(asset, self.definition(), state);
            placed.map_err(|cause| cause.within("state", &state.name))?;
        }
        Self::new(definition)
    }
}

fn place_markers(asset: &Asset, definition: &Definition, state: &mut State) -> Result<()> {
    state.windows = windows(asset, definition, state)?;
    let Plays::Space(space) = &mut state.plays else { return Ok(()) };
    let markers = std::mem::take(&mut space.sync);
    for point in &mut space.points {
        let times = sync_times(asset.find_clip(&point.clip)?, point, &markers)?;
        point.sync = times.iter().map(|time| time.seconds() as f32).collect();
    }
    Ok(())
}

/// The state's own windows, and its first clip's for the other ranges that conditions test.
pub(super) fn windows(
    asset: &Asset,
    definition: &Definition,
    state: &State,
) -> Result<Vec<Window>> {
    let mut windows = state.windows.clone();
    let clip = state.plays.clips().next().filter(|_| !definition.marker_ranges.is_empty());
    let Some(clip) = clip else { return Ok(windows) };
    for range in asset.find_clip(clip)?.ranges() {
        let name = range.name_when(state.mirrored);
        let index = definition.marker_ranges.iter().position(|tested| tested == name);
        let id = index.map(|index| RangeId::new(index, name));
        if let Some(id) = id.filter(|&id| state.windows.iter().all(|window| window.range != id)) {
            let [start, end] = [range.start(), range.end()].map(|time| time.seconds() as f32);
            windows.push(Window { range: id, start, end });
        }
    }
    Ok(windows)
}
