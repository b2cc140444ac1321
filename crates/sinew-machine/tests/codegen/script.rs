//! What the drivers are told, and what they answer. Each line is a letter and whole numbers, with
//! floats as their bits.

use std::fmt;
use std::ops::Range;

#[derive(Clone, Debug)]
pub enum Command {
    /// A new stepper of a machine, with each clip's loop start and end.
    Start(usize, Vec<Range<f64>>),
    Flag(usize, bool),
    Trigger(usize),
    Float(usize, f32),
    /// A state, counted through all layers, and the blend time.
    Force(usize, f32),
    /// Answers with lines of:
    /// - `t from to index blend offset` for a change of state, and `c from` for a cycle;
    /// - `s state time` for each layer, then `m layer clip time weight mirrored` for each of its
    ///   samples, then `i weight began` for its inertia;
    /// - `u triggers` last.
    Update(f64),
    /// Answers with `p` and a line of the state × state table, `r from to values mask blend` for
    /// each row, and `n` and the bytes of each text: flags, clips, states, then expressions.
    Tables,
}

/// The answer to a command with a number that is out of range.
pub const REFUSED: &str = "refused";

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start(machine, clips) => {
                write!(f, "M {machine} 0")?;
                let seconds = clips.iter().flat_map(|clip| [clip.end, clip.start]);
                seconds.map(f64::to_bits).try_for_each(|bits| write!(f, " {bits}"))
            }
            Self::Flag(flag, on) => write!(f, "F {flag} {}", u8::from(*on)),
            Self::Trigger(trigger) => write!(f, "T {trigger} 0"),
            Self::Float(float, value) => write!(f, "X {float} {}", value.to_bits()),
            Self::Force(state, blend) => write!(f, "G {state} {}", blend.to_bits()),
            Self::Update(seconds) => write!(f, "U 0 {}", seconds.to_bits()),
            Self::Tables => write!(f, "P 0 0"),
        }
    }
}

/// The numbers of each line with this letter.
pub fn numbers(answer: &str, letter: char) -> Vec<Vec<i64>> {
    let lines = answer.lines().filter(|&line| line != REFUSED);
    let lines = lines.filter_map(|line| line.strip_prefix(letter));
    lines.map(|line| line.split_whitespace().map(|word| word.parse().unwrap()).collect()).collect()
}
