//! A controller's inputs by their indices.

use sinew::machine::{FlagId, FloatId, Machine, TriggerId};

/// The typed id for each index.
pub(crate) struct Inputs {
    pub flags: Vec<FlagId>,
    pub triggers: Vec<TriggerId>,
    pub floats: Vec<FloatId>,
}

impl Inputs {
    pub fn of(machine: &Machine) -> sinew::Result<Self> {
        let definition = machine.definition();
        let flags = definition.flags.iter().map(|name| machine.flag(name));
        let triggers = definition.triggers.iter().map(|trigger| machine.trigger(&trigger.name));
        let floats = definition.floats.iter().map(|float| machine.float(&float.name));
        Ok(Self {
            flags: flags.collect::<sinew::Result<_>>()?,
            triggers: triggers.collect::<sinew::Result<_>>()?,
            floats: floats.collect::<sinew::Result<_>>()?,
        })
    }
}
