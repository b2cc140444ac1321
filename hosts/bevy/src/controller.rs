//! Controllers, and their inputs by name.

use std::borrow::Cow;

use bevy::prelude::*;

use crate::SinewPlayer;

/// Has one of the asset's controllers decide what the character plays. The game sets its [`Inputs`].
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Inputs)]
pub struct Controller {
    /// By default it is the asset's first.
    pub name: Option<Cow<'static, str>>,
}

impl Controller {
    /// The controller of this name.
    pub fn named(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: Some(name.into()) }
    }

    pub(crate) fn start(&self, asset: &sinew::Asset) -> sinew::Result<sinew::Controller> {
        let lack =
            || sinew::Error::Invalid("the asset has no controller; a recipe adds one".into());
        let machine = match &self.name {
            Some(name) => asset.machine(name)?,
            None => asset.machines().first().ok_or_else(lack)?,
        };
        sinew::Controller::new(asset, machine)
    }
}

/// What the game tells a [`Controller`]. Flags and floats hold until they are set again, and nothing is lost
/// while the asset loads. A name that the controller lacks is logged once.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct Inputs {
    flags: Vec<(Cow<'static, str>, bool)>,
    floats: Vec<(Cow<'static, str>, f32)>,
    /// Those that the controller has yet to hear of.
    triggers: Vec<(Cow<'static, str>, ())>,
}

impl Inputs {
    /// Turns a flag on or off.
    pub fn set_flag(&mut self, name: impl Into<Cow<'static, str>>, on: bool) {
        set(&mut self.flags, name.into(), on);
    }

    /// Sets a float.
    pub fn set_float(&mut self, name: impl Into<Cow<'static, str>>, value: f32) {
        set(&mut self.floats, name.into(), value);
    }

    /// Pulls a trigger.
    pub fn trigger(&mut self, name: impl Into<Cow<'static, str>>) {
        set(&mut self.triggers, name.into(), ());
    }

    /// These inputs with a flag set, for spawning.
    #[must_use]
    pub fn with_flag(mut self, name: impl Into<Cow<'static, str>>, on: bool) -> Self {
        self.set_flag(name, on);
        self
    }

    /// These inputs with a float set, for spawning.
    #[must_use]
    pub fn with_float(mut self, name: impl Into<Cow<'static, str>>, value: f32) -> Self {
        self.set_float(name, value);
        self
    }
}

fn set<T>(inputs: &mut Vec<(Cow<'static, str>, T)>, name: Cow<'static, str>, value: T) {
    match inputs.iter_mut().find(|(known, _)| *known == name) {
        Some((_, old)) => *old = value,
        None => inputs.push((name, value)),
    }
}

pub(crate) fn set_inputs(
    mut characters: Query<(Entity, &mut Inputs, &mut SinewPlayer), Changed<Inputs>>,
) {
    for (entity, mut inputs, player) in &mut characters {
        let Inputs { flags, floats, triggers } = inputs.bypass_change_detection();
        let triggers = triggers.drain(..);
        let SinewPlayer { player, loaded, awaits_asset, .. } = player.into_inner();
        let check = |result: sinew::Result<()>| {
            if !*awaits_asset {
                loaded.check(entity, "set an input", result);
            }
        };
        let Some(controller) = player.as_controller_mut() else { continue };
        for (name, on) in flags {
            let flag = controller.machine().flag(name);
            check(flag.map(|flag| controller.set_flag(flag, *on)));
        }
        for (name, value) in floats {
            let float = controller.machine().float(name);
            check(float.and_then(|float| controller.set_float(float, *value)));
        }
        for (name, ()) in triggers {
            let trigger = controller.machine().trigger(&name);
            check(trigger.map(|trigger| controller.trigger(trigger)));
        }
    }
}

/// For a machine that has changed too much for a snapshot: each layer goes to its old state, if it still has that.
pub(crate) fn enter_same_states(old: &sinew::Controller, new: &mut sinew::Controller) {
    let definition = old.machine().definition();
    for layer in definition.layer_ids() {
        if let Ok(state) = new.machine().state(&definition[layer].name, old.state_name(layer)) {
            // It is the machine's own state, and the blend time is sound.
            _ = new.force(state, 0.0);
        }
    }
}
