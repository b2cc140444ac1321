use super::{Ease, Value};

/// How a channel gets from a key to the next one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Holds the key's value, then jumps.
    Step,
    /// In a straight line, at constant speed.
    #[default]
    Linear,
    /// In a straight line, at the pace of an easing curve.
    Eased(Ease),
    /// Along a cubic curve, shaped by this key's right handle and the next key's left handle.
    Bezier,
}

/// A control point of a Bezier curve. As in Blender, it is a point on the graph, not an offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle<T> {
    /// In seconds. A handle that reaches past the neighbouring key is shortened, keeping its slope.
    pub time: f64,
    /// The value that the curve is pulled towards. A rotation here need not be of unit length.
    pub value: T,
}

impl<T> Handle<T> {
    /// A handle at `time` seconds.
    pub fn new(time: impl Into<f64>, value: T) -> Self {
        Self { time: time.into(), value }
    }
}

/// A value at a time, and how to go on from there.
#[derive(Clone, Debug, PartialEq)]
pub struct Key<T> {
    time: f64,
    value: T,
    interpolation: Interpolation,
    /// Boxed, since captured motion has millions of keys and no handles.
    handles: Option<Box<[Handle<T>; 2]>>,
}

impl<T: Value> Key<T> {
    /// A key at `time` seconds that goes on linearly.
    pub fn new(time: impl Into<f64>, value: T) -> Self {
        Self { time: time.into(), value, interpolation: Interpolation::Linear, handles: None }
    }

    /// Sets how to go on to the next key. The handles stay as they are.
    #[must_use]
    pub fn with_interpolation(self, interpolation: Interpolation) -> Self {
        Self { interpolation, ..self }
    }

    /// Holds the value until the next key.
    #[must_use]
    pub fn step(self) -> Self {
        self.with_interpolation(Interpolation::Step)
    }

    /// Goes on to the next key at the pace of an easing curve.
    #[must_use]
    pub fn eased(self, ease: Ease) -> Self {
        self.with_interpolation(Interpolation::Eased(ease))
    }

    /// Goes on along a Bezier curve with automatic handles. They make the curve smooth, never
    /// overshoot a neighbouring key, and are flat at the ends of a channel that does not loop.
    #[must_use]
    pub fn smooth(self) -> Self {
        Self { handles: None, ..self.with_interpolation(Interpolation::Bezier) }
    }

    /// Goes on along a Bezier curve with these handles. `left` shapes the curve that arrives, if
    /// the key before is a Bezier key too.
    #[must_use]
    pub fn bezier(self, left: Handle<T>, right: Handle<T>) -> Self {
        Self { handles: Some(Box::new([left, right])), ..self.smooth() }
    }

    /// The time in seconds.
    #[must_use]
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The value.
    #[must_use]
    pub fn value(&self) -> T {
        self.value
    }

    /// How the channel goes on to the next key.
    #[must_use]
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// The left and right handles, unless they are automatic.
    #[must_use]
    pub fn handles(&self) -> Option<&[Handle<T>; 2]> {
        self.handles.as_deref()
    }

    /// The key with `change` applied to its value and its handles' values.
    #[must_use]
    pub fn map<U: Value>(&self, change: impl Fn(T) -> U) -> Key<U> {
        let handle = |handle: Handle<T>| Handle::new(handle.time, change(handle.value));
        Key {
            time: self.time,
            value: change(self.value),
            interpolation: self.interpolation,
            handles: self.handles().map(|handles| Box::new(handles.map(handle))),
        }
    }

    /// The key and its handles, `seconds` later.
    #[must_use]
    pub fn delayed(mut self, seconds: f64) -> Self {
        self.time += seconds;
        for handle in self.handles.iter_mut().flat_map(|handles| handles.iter_mut()) {
            handle.time += seconds;
        }
        self
    }
}
