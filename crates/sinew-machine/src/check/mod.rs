//! Finds what cannot work in a controller, and what is probably not meant.

mod names;

use sinew::Asset;
use sinew::machine::Machine;

use crate::diagnostic::Diagnostic;
use crate::origin::LayerOrigin;

pub(crate) fn machine(
    machine: &Machine,
    origins: &[LayerOrigin],
    asset: Option<&Asset>,
) -> Vec<Diagnostic> {
    let layers = machine.definition().layers.iter().zip(origins);
    layers
        .flat_map(|(layer, origin)| asset.map(|asset| names::check(layer, origin, asset)))
        .flatten()
        .collect()
}
