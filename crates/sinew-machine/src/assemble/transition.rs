//! A transition from its settings.

use sinew::curve::Ease;
use sinew::machine::{StateId, Transition};

use super::inputs::Inputs;
use super::{SECONDS, SHARE};
use crate::diagnostic::Result;
use crate::draft::TransitionDraft;
use crate::value::{Table, Value};

/// How a transition goes over to its target.
#[derive(Clone, Copy)]
pub(super) struct Blend {
    seconds: f32,
    ease: Ease,
    inertial: bool,
}

impl Blend {
    pub const DEFAULT: Self =
        Self { seconds: Transition::BLEND, ease: Ease::LINEAR, inertial: false };

    /// With what `settings` say in place of its own.
    pub fn changed_by(self, settings: &Table) -> Result<Self> {
        Ok(Self {
            seconds: settings.number("blend", SECONDS)?.unwrap_or(self.seconds),
            ease: settings.read("ease", ease)?.unwrap_or(self.ease),
            inertial: settings.read("inertial", Value::switch)?.unwrap_or(self.inertial),
        })
    }

    pub fn apply(self, transition: &mut Transition) {
        transition.blend = self.seconds;
        transition.ease = if self.inertial { Ease::LINEAR } else { self.ease };
        transition.inertial = self.inertial;
    }
}

/// All but its two ends, for which `any_state` stands in.
pub(super) fn read(
    draft: &TransitionDraft,
    blend: Blend,
    any_state: StateId,
    inputs: &mut Inputs,
) -> Result<Transition> {
    let TransitionDraft { place, when, text, settings, is_fallback, .. } = draft;
    let mut transition = Transition::from_any(any_state).when(when.condition(inputs, place)?);
    transition.text = text.clone().filter(|text| !text.trim().is_empty());
    blend.apply(&mut transition);
    if let Some(ease) = settings.get("ease").filter(|_| blend.inertial) {
        let fault = "an inertial transition has no ease; for a cross-fade, set inertial to false";
        return Err(ease.place.error(fault));
    }
    transition.exit = settings.number("exit", SHARE)?.unwrap_or(0.0);
    transition.after = settings.number("after", SECONDS)?.unwrap_or(0.0);
    transition.locks = settings.read("lock", Value::switch)?.unwrap_or(false);
    transition.priority = match (settings.get("priority"), is_fallback) {
        (None, false) => 0,
        (None, true) => Transition::FALLBACK,
        (Some(priority), false) => priority.whole(-i32::MAX..=i32::MAX)?,
        (Some(priority), true) => {
            let fault = "a default transition is tried last, and has no priority";
            return Err(priority.place.error(fault));
        }
    };
    Ok(transition)
}

fn ease(value: &Value) -> Result<Ease> {
    const NAMED: [(&str, Ease); 5] = [
        ("linear", Ease::LINEAR),
        ("ease", Ease::EASE),
        ("in", Ease::IN),
        ("out", Ease::OUT),
        ("in-out", Ease::IN_OUT),
    ];
    match value.items() {
        [name] => name.choice("ease", &NAMED),
        [x1, y1, x2, y2] => {
            let x = |x: &Value| x.number(SHARE);
            let y = |y: &Value| y.number(-1e6..=1e6);
            Ease::cubic_bezier(x(x1)?, y(y1)?, x(x2)?, y(y2)?)
                .map_err(|cause| value.place.error(cause))
        }
        _ => {
            Err(value.place.error("an ease is a name, or the four numbers of a cubic Bézier curve"))
        }
    }
}
