//! What a diagram shows: a layer as boxes and arrows with their words, but no places.

use sinew::machine::{Definition, Layer, Mode, Placing, Plays, Repeat, State, Transition};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Longer lines are broken.
const COLUMNS: usize = 32;
/// Of a machine's node, and of the box that shows what is in it.
pub const MACHINE_FILL: &str = "#e3f4e4";

/// One layer, or one machine that is nested in it.
pub struct Chart {
    pub heading: Vec<Line>,
    /// The states in order, then "any state" if an arrow leaves it.
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    pub start: usize,
    /// The layer's states that each node stands for. "Any state" has none.
    pub states: Vec<std::ops::Range<usize>>,
    /// What is in each node that is a machine.
    pub nested: Vec<Self>,
}

pub struct Node {
    pub lines: Vec<Line>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plays,
    PlaysNothing,
    Machine,
    Any,
}

/// All the transitions from one node to another.
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub lines: Vec<Line>,
}

/// Holds no control character.
#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub style: Style,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Name,
    Condition,
    Note,
}

impl Kind {
    pub fn fill(self) -> &'static str {
        match self {
            Self::Plays => "#dbe9fb",
            Self::PlaysNothing => "#ffffff",
            Self::Machine => MACHINE_FILL,
            Self::Any => "#fdeec9",
        }
    }
}

pub fn heading(layer: &Layer) -> Vec<Line> {
    let mut notes = Vec::new();
    match &layer.mode {
        Mode::Additive(None) => notes.push("additive".into()),
        Mode::Additive(Some((clip, time))) => notes.push(format!("additive to {clip} at {time} s")),
        Mode::ModelSpace => notes.push("in model space".into()),
        _ => {}
    }
    notes.extend((layer.weight != 1.0).then(|| format!("weight {}", layer.weight)));
    notes.extend(layer.mask.iter().map(|part| match part.weight {
        1.0 => format!("mask {}", part.joint),
        weight => format!("mask {} × {weight}", part.joint),
    }));
    captioned(&layer.name, &notes)
}

pub fn node(definition: &Definition, state: &State, name: &str) -> Node {
    let (kind, mut notes) = match &state.plays {
        Plays::Clip(clip) => (Kind::Plays, vec![clip.clone()]),
        Plays::Matching(database) => (Kind::Plays, vec![format!("matches {database}")]),
        Plays::Space(space) => {
            let floats = std::iter::once(space.x).chain(space.y);
            let floats: Vec<_> = floats.map(|id| &*definition.floats[id.index()].name).collect();
            let points = space.points.iter().map(|point| match (point.position, space.y) {
                _ if space.placing == Placing::Pending => point.clip.clone(),
                ([x, _], None) => format!("{} at {x}", point.clip),
                ([x, y], Some(_)) => format!("{} at {x}, {y}", point.clip),
            });
            (
                Kind::Plays,
                [format!("by {}:", floats.join(", "))].into_iter().chain(points).collect(),
            )
        }
        _ => (Kind::PlaysNothing, vec!["plays nothing".into()]),
    };
    match state.repeat {
        Repeat::Once => notes.push("once".into()),
        Repeat::PingPong => notes.push("ping-pong".into()),
        _ => {}
    }
    notes.extend(state.mirrored.then(|| "mirrored".into()));
    notes.extend(state.windows.iter().map(|window| {
        let name = &definition.marker_ranges[window.range.index()];
        format!("{name} {} to {} s", window.start, window.end)
    }));
    let matches = matches!(&state.plays, Plays::Space(space) if space.matches_speed);
    notes.extend(matches.then(|| "matches speed".into()));
    notes.extend((state.speed != 1.0).then(|| format!("speed {}", state.speed)));
    Node { lines: captioned(name, &notes), kind }
}

pub fn condition(definition: &Definition, transition: &Transition) -> String {
    match transition.condition.describe(definition) {
        _ if transition.condition.terms().is_empty() => "never".into(),
        text if !text.is_empty() => match &transition.text {
            // Its author's brackets may be shorter than the alternatives written out.
            Some(written) if written.contains('(') => written.clone(),
            _ => text,
        },
        _ if transition.priority == Transition::FALLBACK => "otherwise".into(),
        _ => "always".into(),
    }
}

pub fn timing(transition: &Transition) -> String {
    let &Transition { blend, priority, exit, after, locks, inertial, .. } = transition;
    let parts = [
        Some(match blend {
            0.0 => "cut".into(),
            _ if inertial => format!("inertial {blend} s"),
            _ => format!("{blend} s"),
        }),
        match priority {
            0 => None,
            Transition::FALLBACK => Some("tried last".into()),
            _ => Some(format!("priority {priority}")),
        },
        (exit > 0.0).then(|| format!("exit at {exit}")),
        (after > 0.0).then(|| format!("after {after} s")),
        locks.then(|| "locks".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn captioned(name: &str, notes: &[String]) -> Vec<Line> {
    let notes = notes.iter().flat_map(|note| lines(note, Style::Note));
    lines(name, Style::Name).into_iter().chain(notes).collect()
}

/// Breaks text into lines, between words where it can.
pub fn lines(text: &str, style: Style) -> Vec<Line> {
    let mut done = Vec::new();
    let mut line = String::new();
    for word in printable(text).split_inclusive(' ') {
        if !line.is_empty() && line.width() + word.trim_end().width() > COLUMNS {
            done.push(std::mem::take(&mut line));
        }
        let mut columns = line.width();
        for letter in word.chars() {
            columns += letter.width().unwrap_or(0);
            if columns > COLUMNS && letter != ' ' {
                done.push(std::mem::take(&mut line));
                columns = letter.width().unwrap_or(0);
            }
            line.push(letter);
        }
    }
    done.push(line);
    done.iter().map(|text| Line { text: text.trim_end().into(), style }).collect()
}

/// Spells out the characters that XML forbids or that would break a line.
pub fn printable(text: &str) -> String {
    let is_banned = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let spell = |c: char| if is_banned(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}
