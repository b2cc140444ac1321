mod conditions;
mod definition;
mod ids;
mod logic;
mod playing;
mod properties;
mod ranges;
mod spaces;

use sinew::machine::{Definition, Layer, LayerId, Machine, State, StateId};
use sinew::{Asset, Controller};

use crate::fixtures::*;

/// One layer, with a looping state for each name that plays the clip of that name.
fn layer_of<const N: usize>(names: [&str; N]) -> (Definition, [StateId; N]) {
    let mut definition = Definition::new("Test");
    let layer = definition.layer(Layer::new("Main"));
    let states = names.map(|name| definition.state(layer, State::clip(name, name)));
    (definition, states)
}

/// Clips of 1 s in which x is the time in `A`, 10 more in `B` and 20 more in `C`.
fn ramps() -> Asset {
    let (skeleton, _) = chain::<1>();
    let clips =
        [("A", 0.0), ("B", 10.0), ("C", 20.0)].map(|(name, x)| slide(name, &skeleton, x, x + 1.0));
    Asset::builder(&skeleton).set_clips(clips).build().unwrap()
}

fn controller(definition: Definition) -> Controller {
    Controller::new(&ramps(), &Machine::new(definition).unwrap()).unwrap()
}

/// The bottom layer's state after a step.
fn after(controller: &mut Controller, seconds: f64) -> &str {
    controller.update(seconds).unwrap();
    controller.state_name(LayerId::BASE)
}
