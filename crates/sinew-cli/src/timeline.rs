//! Inputs that change at given times, played to a controller.

use std::collections::VecDeque;

use anyhow::{Context, Result, bail};
use sinew::machine::{FlagId, FloatId, Machine, StateEvent, Stepper, TriggerId};
use sinew::{Controller, Time};

use crate::numbers;
use crate::route::Runner;

/// One `--set`, as it was typed.
#[derive(Clone)]
pub struct Setting {
    time: Time,
    name: String,
    value: String,
}

#[derive(Clone, Copy)]
pub enum Change {
    Flag(FlagId, bool),
    Trigger(TriggerId),
    Float(FloatId, f32),
    End(bool),
}

/// A change of state, by names. Times are in seconds.
#[derive(serde::Serialize)]
pub struct Transition {
    pub time: f64,
    pub layer: String,
    pub from: String,
    pub to: String,
    pub blend: f32,
}

/// What takes inputs: a controller, or its logic alone.
pub trait Driven {
    fn apply(&mut self, change: Change) -> Result<()>;
    fn pass(&mut self, step: Time) -> sinew::Result<&Stepper>;
}

/// The changes still to come, and what has happened so far.
pub struct Timeline {
    now: Time,
    changes: VecDeque<(Time, Change)>,
    pub transitions: Vec<Transition>,
    pub warnings: Vec<String>,
    /// The states in which a cycle has been reported.
    cycles: Vec<StateEvent>,
}

/// Reads `TIME:NAME=VALUE`. A name may hold either sign.
pub fn setting(text: &str) -> Result<Setting, String> {
    const FORM: &str = "expected TIME:NAME=VALUE, such as 0.5:WALK=1";
    let (time, rest) = text.split_once(':').ok_or(FORM)?;
    let (name, value) = rest.rsplit_once('=').ok_or(FORM)?;
    let time = numbers::time(time).map_err(|cause| format!("the time {cause}"))?;
    Ok(Setting { time, name: name.trim().into(), value: value.trim().into() })
}

impl Setting {
    /// Nothing, for a trigger that is set to 0: it goes off by itself.
    fn resolve(&self, machine: &Machine) -> Result<Option<Change>> {
        let Self { name, value, .. } = self;
        let on = || match value.to_ascii_lowercase().as_str() {
            "1" | "true" | "on" => Ok(true),
            "0" | "false" | "off" => Ok(false),
            _ => bail!("{name} is on or off, so its value is 1 or 0"),
        };
        let definition = machine.definition();
        let triggers = definition.triggers.iter().map(|trigger| &trigger.name);
        let floats = definition.floats.iter().map(|float| &float.name);
        if definition.flags.contains(name) {
            Ok(Some(Change::Flag(machine.flag(name)?, on()?)))
        } else if triggers.clone().any(|own| own == name) {
            Ok(on()?.then_some(Change::Trigger(machine.trigger(name)?)))
        } else if floats.clone().any(|own| own == name) {
            let number = numbers::finite(value).map_err(anyhow::Error::msg)?;
            Ok(Some(Change::Float(machine.float(name)?, number)))
        } else if name == "END" {
            Ok(Some(Change::End(on()?)))
        } else {
            let all = definition.flags.iter().chain(triggers).chain(floats).map(String::as_str);
            sinew::names::find("input", name, all)?;
            bail!("there is no input {name:?}; give its whole name")
        }
    }
}

impl Timeline {
    /// Settings may come in any order. Of two at one time, the later wins.
    pub fn new(settings: &[Setting], machine: &Machine) -> Result<Self> {
        let mut changes = Vec::new();
        for setting in settings {
            let Setting { time, name, value } = setting;
            let typed = || format!("--set {}:{name}={value}", time.seconds());
            changes.extend(setting.resolve(machine).with_context(typed)?.map(|it| (*time, it)));
        }
        changes.sort_by_key(|&(time, _)| time);
        let (transitions, warnings, cycles) = Default::default();
        Ok(Self { now: Time::ZERO, changes: changes.into(), transitions, warnings, cycles })
    }

    /// Goes on to `end`, stopping at each change, so that it applies at its exact time.
    pub fn play_to(&mut self, end: Time, driven: &mut impl Driven) -> Result<()> {
        loop {
            while let Some((_, change)) = self.changes.pop_front_if(|next| next.0 <= self.now) {
                driven.apply(change).context("--set")?;
            }
            let next = self.changes.front().map(|&(time, _)| time);
            let stop = next.unwrap_or(end).min(end).min(self.now + Stepper::LONGEST_STEP);
            self.record(driven.pass(stop - self.now)?);
            self.now = stop;
            if stop == end && next != Some(end) {
                return Ok(());
            }
        }
    }

    fn record(&mut self, stepper: &Stepper) {
        let definition = stepper.machine().definition();
        self.transitions.extend(stepper.transitions().iter().map(|taken| Transition {
            time: (self.now + taken.offset).seconds(),
            layer: definition[taken.to.layer()].name.clone(),
            from: definition[taken.from].name.clone(),
            to: definition[taken.to].name.clone(),
            blend: taken.blend,
        }));
        for &event in stepper.events() {
            if let StateEvent::Cycle(state) = event
                && !self.cycles.contains(&event)
            {
                self.cycles.push(event);
                self.warnings.push(format!(
                    "layer {:?} stopped in {:?}, since its transitions go round in a cycle at one instant",
                    definition[state.layer()].name,
                    definition[state].name,
                ));
            }
        }
    }
}

impl Driven for Stepper {
    fn apply(&mut self, change: Change) -> Result<()> {
        match change {
            Change::Flag(flag, on) => self.set_flag(flag, on),
            Change::Trigger(trigger) => self.trigger(trigger),
            Change::Float(float, value) => self.set_float(float, value)?,
            Change::End(on) => self.set_end(on)?,
        }
        Ok(())
    }

    fn pass(&mut self, step: Time) -> sinew::Result<&Stepper> {
        self.advance(step)?;
        Ok(self)
    }
}

/// Its player is a controller.
impl Driven for Runner {
    fn apply(&mut self, change: Change) -> Result<()> {
        self.player.as_controller_mut().context("there is no controller")?.apply(change)
    }

    fn pass(&mut self, step: Time) -> sinew::Result<&Stepper> {
        self.advance(step)?;
        let lack = || sinew::Error::Invalid("there is no controller".into());
        self.player.as_controller().map(Controller::stepper).ok_or_else(lack)
    }
}

impl Driven for Controller {
    fn apply(&mut self, change: Change) -> Result<()> {
        match change {
            Change::Flag(flag, on) => self.set_flag(flag, on),
            Change::Trigger(trigger) => self.trigger(trigger),
            Change::Float(float, value) => self.set_float(float, value)?,
            Change::End(_) => bail!("END cannot be set, since it follows the clips"),
        }
        Ok(())
    }

    fn pass(&mut self, step: Time) -> sinew::Result<&Stepper> {
        self.advance(step)?;
        Ok(self.stepper())
    }
}
