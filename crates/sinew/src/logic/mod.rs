//! A machine that decides what a [`Playback`] plays.
//!
//! A state has one clock, its [cursor](crate::machine::Cursor). That belongs to the stepper, since it must
//! also run with no clips and behind a one-off clip. The state's track has no pace of its own: it is
//! moved to where the cursor is. Only once it fades out does it run by itself.

mod bind;
mod strides;
mod times;
mod update;

use std::sync::Arc;

pub(crate) use bind::StateClips;

use crate::machine::{Machine, Stepper};
use crate::playback::Playback;
use crate::{Asset, Result};

#[derive(Clone, Debug)]
pub(crate) struct Logic {
    pub stepper: Stepper,
    pub clips: Arc<StateClips>,
}

impl Logic {
    /// With a playback that has the machine's layers, and shows their start states.
    pub fn new(asset: &Asset, machine: &Machine) -> Result<(Self, Playback)> {
        let machine = &strides::place(machine, asset)?;
        let definition = machine.definition();
        let (clips, layers) = bind::bind(asset, definition)?;
        let loop_of = |name: &str| asset.find_clip(name).map(|clip| clip.loop_start()..clip.end());
        let windows_of = |state: &_| times::windows(asset, definition, state);
        let stepper = Stepper::with_windows(machine, loop_of, windows_of)?;
        let logic = Self { stepper, clips: Arc::new(clips) };
        let mut playback = Playback::new(asset, layers, 2 * definition.layers.len() + 1);
        definition.layer_ids().for_each(|layer| logic.show_start(layer, &mut playback));
        Ok((logic, playback))
    }
}
