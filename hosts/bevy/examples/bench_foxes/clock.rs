//! The time that each system takes, from Bevy's own tracing spans.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use bevy::log::tracing::field::{Field, Visit};
use bevy::log::tracing::span::{Attributes, Id};
use bevy::log::tracing::{Level, Subscriber};
use bevy::log::tracing_subscriber::filter::filter_fn;
use bevy::log::tracing_subscriber::layer::Context;
use bevy::log::tracing_subscriber::prelude::*;
use bevy::log::tracing_subscriber::registry::LookupSpan;
use bevy::log::tracing_subscriber::{Layer, fmt, registry};

pub type Times = HashMap<Arc<str>, Duration>;

static TIMES: LazyLock<Mutex<Times>> = LazyLock::new(Mutex::default);

/// It also prints errors.
pub fn install() {
    let systems = filter_fn(|span| matches!(span.name(), "system" | "system_commands"));
    let errors = filter_fn(|event| *event.level() == Level::ERROR);
    registry().with(Clock.with_filter(systems)).with(fmt::layer().with_filter(errors)).init();
}

/// For each system, its time since the last call.
pub fn take() -> Times {
    std::mem::take(&mut TIMES.lock().expect("no system has panicked"))
}

struct Clock;

struct System {
    name: Arc<str>,
    entered: Instant,
}

impl Visit for System {
    fn record_str(&mut self, _: &Field, name: &str) {
        self.name = name.into();
    }

    fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Clock {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let mut system = System { name: "".into(), entered: Instant::now() };
        attributes.record(&mut system);
        context.span(id).expect("it was just made").extensions_mut().insert(system);
    }

    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        if let Some(span) = context.span(id)
            && let Some(system) = span.extensions_mut().get_mut::<System>()
        {
            system.entered = Instant::now();
        }
    }

    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        let now = Instant::now();
        if let Some(span) = context.span(id)
            && let Some(system) = span.extensions().get::<System>()
        {
            *TIMES
                .lock()
                .expect("no system has panicked")
                .entry(system.name.clone())
                .or_default() += now - system.entered;
        }
    }
}
