//! A machine's logic, with no clips and no joints.
//!
//! Transitions are tried only at instants at which their outcome can have changed: when an input
//! has, and when a clock reaches something that a transition may wait for. So the transitions taken
//! do not depend on how time is split into updates, and most updates only count.

use std::ops::Range;
use std::sync::Arc;

use super::{
    Cursor, FlagId, Float, FloatId, Forced, Inputs, LayerId, Machine, State, StateId, StateTiming,
    Tag, TriggerId, Window,
};
use crate::error::ensure;
use crate::reserved::Reserved;
use crate::{Error, Result, Time};

/// A change of state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Taken {
    /// The state that was left.
    pub from: StateId,
    /// The state that was entered.
    pub to: StateId,
    /// The transition's index in its layer, or `None` for a forced state.
    pub transition: Option<u32>,
    /// The blend time in seconds.
    pub blend: f32,
    /// How long after the update's start it happened.
    pub offset: Time,
}

/// What a layer did in an update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StateEvent {
    /// It entered this state. The start states are entered in the first update.
    Enter(StateId),
    /// It left this state, in whatever way. Every state that was entered is left before the next.
    Exit(StateId),
    /// It stopped in this state, since going on would have gone round in a circle at one instant.
    Cycle(StateId),
}

/// For each layer and state.
type Timings = Arc<Vec<Vec<StateTiming>>>;

/// The kind of input whose id was another machine's.
#[derive(Clone, Copy, Debug)]
enum Foreign {
    Flag,
    Trigger,
}

/// Runs a [`Machine`]'s logic alone: inputs in, transitions out.
///
/// An id fits every machine that has the same name in the same place. Any other id sets nothing and
/// reads as off. If the call has no error to return, the next update returns it.
#[derive(Clone, Debug)]
pub struct Stepper {
    pub(crate) machine: Machine,
    pub(super) timings: Option<Timings>,
    pub(crate) inputs: Inputs,
    pub(crate) cursors: Box<[Cursor]>,
    /// The time until transitions must be tried again.
    pub(crate) next_check: Time,
    /// Whether the start states' events have been given.
    pub(crate) started: bool,
    /// `END`, for a stepper that knows no lengths.
    pub(super) end: bool,
    foreign: Option<Foreign>,
    pub(super) taken: Reserved<Taken>,
    pub(super) events: Reserved<StateEvent>,
}

impl Stepper {
    /// The longest update: an hour.
    pub const LONGEST_STEP: Time = Time::from_ticks(Time::SECOND.ticks() * 3600);

    /// A stepper that knows no clips, so that `END` is an [input](Self::set_end), exit times wait for
    /// it, and no marker range is ever on.
    #[must_use]
    pub fn new(machine: &Machine) -> Self {
        Self::start(machine, None).with_full_room()
    }

    /// A stepper that is told each clip's [loop start](crate::Clip::loop_start) and its end, by its name.
    /// A state that repeats plays that range, and one that plays once starts at 0.
    ///
    /// # Errors
    /// Whatever `range_of` gives. Or a marker range is in no state: give
    /// [`machine.with_sync_times(&asset)`](Machine::with_sync_times), which has the asset's.
    pub fn with_loop_ranges(
        machine: &Machine,
        range_of: impl FnMut(&str) -> Result<Range<Time>>,
    ) -> Result<Self> {
        let stepper = Self::with_windows(machine, range_of, |state| Ok(state.windows.clone()))?;
        Ok(stepper.with_full_room())
    }

    pub(crate) fn with_windows(
        machine: &Machine,
        mut range_of: impl FnMut(&str) -> Result<Range<Time>>,
        windows_of: impl Fn(&State) -> Result<Vec<Window>>,
    ) -> Result<Self> {
        let definition = machine.definition();
        let mut is_placed = vec![false; definition.marker_ranges.len()];
        let mut timing = |state: &State| {
            let windows = windows_of(state)?;
            windows.iter().for_each(|window| is_placed[window.range.index()] = true);
            StateTiming::new(state, &windows, &mut range_of)
        };
        let layers = definition.layers.iter();
        let timings = layers.map(|layer| layer.states.iter().map(&mut timing).collect());
        let timings = timings.collect::<Result<_>>()?;
        for (name, is_placed) in definition.marker_ranges.iter().zip(is_placed) {
            ensure!(is_placed, "no state's clip has a marker range {name:?}, so it is never on");
        }
        Ok(Self::start(machine, Some(Arc::new(timings))))
    }

    fn start(machine: &Machine, timings: Option<Timings>) -> Self {
        let definition = machine.definition();
        let layers = definition.layers.len();
        let mut stepper = Self {
            machine: machine.clone(),
            timings,
            inputs: Inputs::new(definition),
            cursors: Box::default(),
            next_check: Time::ZERO,
            started: false,
            end: false,
            foreign: None,
            taken: Reserved::new(layers + 2),
            events: Reserved::new(2 * layers + 4),
        };
        let start = |layer| machine.state_at(layer, definition[layer].start);
        let cursors = definition.layer_ids().map(|id| stepper.entering(start(id), Time::ZERO));
        stepper.cursors = cursors.collect();
        stepper
    }

    fn with_full_room(mut self) -> Self {
        self.reserve();
        self
    }

    /// Makes room for 8 transitions in an update, and 2 more for each layer.
    pub(crate) fn reserve(&mut self) {
        let layers = self.cursors.len();
        self.taken.make_room(8 + 2 * layers);
        self.events.make_room(16 + 5 * layers);
    }

    /// The machine.
    #[must_use]
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// Turns a flag on or off. Like all inputs, it takes effect at the start of the next update.
    #[inline]
    pub fn set_flag(&mut self, flag: FlagId, on: bool) {
        if !self.machine.has_flag(flag) {
            self.foreign = Some(Foreign::Flag);
        } else if (self.inputs.flags >> flag.index() & 1 == 1) != on {
            self.inputs.flags ^= 1 << flag.index();
            self.next_check = Time::ZERO;
        }
    }

    /// Whether a flag is on.
    #[must_use]
    #[inline]
    pub fn flag(&self, flag: FlagId) -> bool {
        self.machine.has_flag(flag) && self.inputs.flags >> flag.index() & 1 == 1
    }

    /// Pulls a trigger. It stays on until a transition uses it or its lifetime is over.
    pub fn trigger(&mut self, trigger: TriggerId) {
        if !self.machine.has_trigger(trigger) {
            self.foreign = Some(Foreign::Trigger);
            return;
        }
        let lifetime = self.machine.definition().triggers[trigger.index()].lifetime;
        self.inputs.lifetimes[trigger.index()] = Time::from_seconds(lifetime).unwrap_or_default();
        self.inputs.triggers |= 1 << trigger.index();
        self.next_check = Time::ZERO;
    }

    /// Whether a trigger is on.
    #[must_use]
    pub fn is_triggered(&self, trigger: TriggerId) -> bool {
        self.machine.has_trigger(trigger) && self.inputs.triggers >> trigger.index() & 1 == 1
    }

    /// Sets a float.
    ///
    /// # Errors
    /// The value is NaN or beyond a billion either way, or the float is another machine's.
    #[inline]
    pub fn set_float(&mut self, float: FloatId, value: f32) -> Result<()> {
        ensure!(self.machine.has_float(float), "the float is another machine's");
        if !(-Float::LIMIT..=Float::LIMIT).contains(&value) {
            return Err(Error::number("a float input", value, "finite and within a billion"));
        }
        if self.inputs.floats[float.index()] != value {
            self.inputs.floats[float.index()] = value;
            self.next_check = Time::ZERO;
        }
        Ok(())
    }

    /// A float's value.
    #[must_use]
    #[inline]
    pub fn float(&self, float: FloatId) -> f32 {
        if self.machine.has_float(float) { self.inputs.floats[float.index()] } else { 0.0 }
    }

    /// Turns `END` on or off in all layers.
    ///
    /// # Errors
    /// The stepper knows the clips' lengths, so `END` is not an input.
    pub fn set_end(&mut self, on: bool) -> Result<()> {
        ensure!(self.timings.is_none(), "END cannot be set, since it follows the clips");
        if std::mem::replace(&mut self.end, on) != on {
            self.next_check = Time::ZERO;
        }
        Ok(())
    }

    /// Enters a state at the start of the next update, whatever the transitions say. From there they
    /// apply as usual.
    ///
    /// # Errors
    /// The blend time is negative or not finite, or the state is another machine's.
    pub fn force(&mut self, state: StateId, blend: f32) -> Result<()> {
        Time::fade(blend)?;
        ensure!(self.machine.has_state(state), "the state is another machine's");
        self.cursors[state.layer.index()].forced = Some(Forced::new(state, blend));
        self.next_check = Time::ZERO;
        Ok(())
    }

    /// The state that a layer is in. For a layer that the machine lacks, it equals no real state.
    #[must_use]
    pub fn state(&self, layer: LayerId) -> StateId {
        let none = StateId { layer, index: u16::MAX, tag: Tag::default() };
        self.cursors.get(layer.index()).map_or(none, |cursor| cursor.state)
    }

    /// How long a layer has been in its state.
    #[must_use]
    pub fn time_in_state(&self, layer: LayerId) -> Time {
        self.cursors.get(layer.index()).map_or(Time::ZERO, |cursor| cursor.time_in_state)
    }

    /// The changes of state in the last update, in order.
    #[must_use]
    pub fn transitions(&self) -> &[Taken] {
        &self.taken
    }

    /// The states that the last update entered and left, in order.
    #[must_use]
    pub fn events(&self) -> &[StateEvent] {
        &self.events
    }

    /// Lets `seconds` pass. Transitions that hold at one instant follow each other at that instant,
    /// and the time left over goes to the new state.
    ///
    /// # Errors
    /// The step is negative, not finite or over an hour. Or, once, an input's id was another machine's.
    pub fn update(&mut self, seconds: impl Into<f64>) -> Result<()> {
        self.advance(Time::step(seconds.into())?)
    }

    /// As [`update`](Self::update), by an exact time.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn advance(&mut self, step: Time) -> Result<()> {
        self.begin_update(step)?;
        let mut done = Time::ZERO;
        loop {
            self.settle(done);
            if done == step {
                return Ok(());
            }
            let slice = (step - done).min(self.next_check);
            self.pass(slice);
            done += slice;
        }
    }

    /// Forgets the last update's results, unless this one is refused.
    #[inline]
    pub(crate) fn begin_update(&mut self, step: Time) -> Result<()> {
        if self.foreign.is_some() || !(Time::ZERO..=Self::LONGEST_STEP).contains(&step) {
            return Err(self.refusal(step));
        }
        self.forget_results();
        if !std::mem::replace(&mut self.started, true) {
            self.events.extend(self.cursors.iter().map(|cursor| StateEvent::Enter(cursor.state)));
        }
        Ok(())
    }

    #[cold]
    fn refusal(&mut self, step: Time) -> Error {
        let kind = match self.foreign.take() {
            Some(Foreign::Flag) => "flag",
            Some(Foreign::Trigger) => "trigger",
            None => return Error::number("a time step", step.seconds(), "from 0 s to an hour"),
        };
        Error::Invalid(format!(
            "a {kind} of another machine was set; look its name up in {:?}",
            self.machine.name()
        ))
    }

    #[inline]
    pub(crate) fn forget_results(&mut self) {
        self.taken.clear();
        self.events.clear();
    }

    /// Lets `step` pass, which is at least a tick and does not go past the next check.
    #[inline]
    pub(crate) fn pass(&mut self, step: Time) {
        self.inputs.age(step);
        self.cursors.iter_mut().for_each(|cursor| cursor.advance(step));
        self.next_check -= step;
    }
}
