//! Numbers as users type and read them.

use indicatif::HumanBytes;
use sinew::Time;

pub fn finite(text: &str) -> Result<f32, String> {
    let number = text.trim().parse().ok().filter(|number: &f32| number.is_finite());
    number.ok_or_else(|| "expected a number, such as 1.5".into())
}

pub fn positive(text: &str) -> Result<f32, String> {
    finite(text).and_then(|n| if n > 0.0 { Ok(n) } else { Err("must be above 0".into()) })
}

pub fn not_negative(text: &str) -> Result<f32, String> {
    finite(text).and_then(|n| if n >= 0.0 { Ok(n) } else { Err("must be 0 or more".into()) })
}

pub fn within(text: &str, least: f32, most: f32) -> Result<f32, String> {
    let number = Some(finite(text)?).filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("must be from {least} to {most}"))
}

/// Seconds, up to a day. They are read at full precision, so that 0.1 is a whole number of ticks.
pub fn time(text: &str) -> Result<Time, String> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..=86_400.0).contains(seconds));
    let time = seconds.and_then(|seconds: f64| Time::from_seconds(seconds).ok());
    time.ok_or_else(|| "must be a number of seconds from 0 to 86400".into())
}

/// Metres in the unit that suits them.
pub fn length(metres: f32) -> String {
    match metres {
        0.1.. => format!("{metres:.2} m"),
        0.001.. => format!("{:.1} mm", metres * 1e3),
        _ => format!("{:.3} mm", metres * 1e3),
    }
}

pub fn bytes(count: usize) -> String {
    HumanBytes(count as u64).to_string()
}

/// `1 clip`, `2 clips`.
pub fn count(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
