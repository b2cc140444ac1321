//! A state from its settings.

use std::ops::Range;

use heck::ToSnakeCase;
use sinew::machine::{
    BlendSpace, Definition, FloatId, Layer, Machine, Placing, Plays, Repeat, State,
};

use super::SECONDS;
use super::inputs::Inputs;
use crate::diagnostic::Result;
use crate::draft::StateDraft;
use crate::expression::Scope;
use crate::text::{Place, Text};
use crate::value::{Table, Value};

const REPEATS: [(&str, Repeat); 3] =
    [("loop", Repeat::Loop), ("once", Repeat::Once), ("ping-pong", Repeat::PingPong)];

/// With the place of each clip.
pub(super) fn read(draft: &StateDraft, inputs: &mut Inputs) -> Result<(State, Vec<Place>)> {
    let StateDraft { name, settings, .. } = draft;
    let is_space = ["by", "clips", "sync"].iter().any(|key| settings.get(key).is_some());
    if let Some(value) = settings.get("match-speed").filter(|_| !is_space) {
        return Err(value.place.error(
            "match-speed is for a blend space, which may have one clip: give by and clips",
        ));
    }
    let database = settings.read("match", Value::text)?;
    let is_crowded = |key: &&str| database.is_some() && settings.get(key).is_some();
    if let Some(key) = ["clip", "by", "clips", "sync", "repeat", "speed", "mirror", "ranges"]
        .into_iter()
        .find(is_crowded)
    {
        return Err(name.place.error(format!("a state that matches motion has no {key:?}")));
    }
    if let Some(database) = database {
        return Ok((State::matching(&name.text, database.text), vec![database.place]));
    }
    let (mut state, clips) = match settings.read("clip", Value::text)? {
        Some(clip) if is_space => {
            return Err(clip.place.error("a state plays one clip or a blend space, not both"));
        }
        None if is_space => {
            let (space, clips) = space(settings, &name.place, inputs)?;
            (State::space(&name.text, space), clips)
        }
        Some(clip) if clip.text == "none" => (State::nothing(&name.text), Vec::new()),
        clip => {
            let Text { text, place } = clip.unwrap_or_else(|| name.clone());
            (State::clip(&name.text, text), vec![place])
        }
    };
    let repeat = settings.read("repeat", |value| value.choice("repeat", &REPEATS))?;
    state.repeat = repeat.unwrap_or_default();
    state.speed = settings.number("speed", -1000.0..=1000.0)?.unwrap_or(state.speed);
    state.mirrored = settings.read("mirror", Value::switch)?.unwrap_or(false);
    if let Plays::Space(space) = &mut state.plays {
        let by_default = state.repeat == Repeat::Loop
            && (space.placing == Placing::Pending || goes_by_speed(space, &inputs.definition));
        space.matches_speed = settings.read("match-speed", Value::switch)?.unwrap_or(by_default);
        try_alone(&state, &inputs.definition).map_err(|cause| name.place.error(cause))?;
    }
    for (range, seconds) in settings.read("ranges", windows)?.unwrap_or_default() {
        if state.plays == Plays::Nothing {
            return Err(range.place.error("a state that plays nothing has no marker ranges"));
        }
        state = state.window(inputs.range(&range)?, seconds);
    }
    Ok((state, clips))
}

/// Whether the names of a space's floats say that they are the character's speed over the ground.
fn goes_by_speed(space: &BlendSpace, definition: &Definition) -> bool {
    const QUALIFIERS: [&str; 13] = [
        "ground",
        "move",
        "movement",
        "walk",
        "run",
        "forward",
        "side",
        "strafe",
        "horizontal",
        "x",
        "y",
        "z",
        "current",
    ];
    let is_speed = |float: FloatId| {
        let name = definition.floats[float.index()].name.to_snake_case();
        let mut words = name.split('_').filter(|word| !QUALIFIERS.contains(word));
        matches!((words.next(), words.next()), (Some("speed" | "velocity"), None))
    };
    is_speed(space.x) && space.y.is_none_or(is_speed)
}

/// `{ Hit = [0.2, 0.4] }` or, in a diagram, `Hit:0.2..0.4`.
fn windows(value: &Value) -> Result<Vec<(Text, Range<f32>)>> {
    let window = |(name, span): (Text, Option<Value>)| {
        let (name, ends) = match span {
            Some(span) => (name, span.items().to_vec()),
            None => split_window(&name),
        };
        let malformed = || {
            let form = "Hit = [0.2, 0.4], or in a diagram Hit:0.2..0.4";
            name.place.error(format!("a range needs a start and a later end in seconds: {form}"))
        };
        let [start, end] = &ends[..] else { return Err(malformed()) };
        let seconds = start.number(SECONDS)?..end.number(SECONDS)?;
        if seconds.is_empty() { Err(malformed()) } else { Ok((name, seconds)) }
    };
    value.entries()?.into_iter().map(window).collect()
}

fn split_window(whole: &Text) -> (Text, Vec<Value>) {
    let Some((name, span)) = whole.text.rsplit_once(':') else {
        return (whole.clone(), Vec::new());
    };
    let ends = span.split("..").map(|end| Value::word(Text::new(end, &whole.place)));
    (whole.part(0..name.len()), ends.collect())
}

/// The space, and the place of each clip.
fn space(settings: &Table, place: &Place, inputs: &mut Inputs) -> Result<(BlendSpace, Vec<Place>)> {
    let by = settings.require("by", place)?;
    let mut float = |name: &Value| inputs.float(&name.text()?);
    let mut space = match by.items() {
        [x] => BlendSpace::line(float(x)?),
        [x, y] => BlendSpace::plane(float(x)?, float(y)?),
        _ => return Err(by.place.error("a blend space goes by one float or two")),
    };
    let markers = settings.items("sync").iter().map(|marker| Ok(marker.text()?.text));
    space.sync = markers.collect::<Result<_>>()?;
    let clips = settings.require("clips", place)?;
    if let Some(bare) = clips.entries().ok().filter(|all| all.iter().all(|(_, at)| at.is_none())) {
        let (names, places): (Vec<_>, _) =
            bare.into_iter().map(|(clip, _)| (clip.text, clip.place)).unzip();
        return Ok((space.at_strides(names), places));
    }
    let mut places = Vec::new();
    for (clip, point) in points(clips)? {
        let (at, sync) = match point.as_table() {
            Some(table) => (table.require("at", &point.place)?, table.items("sync")),
            None => (&point, &[][..]),
        };
        let coordinate = |value: &Value| value.number(-1e6..=1e6);
        space = match (at.items(), space.y) {
            ([x], None) => space.at(coordinate(x)?, clip.text),
            ([x, y], Some(_)) => space.at_xy(coordinate(x)?, coordinate(y)?, clip.text),
            _ => return Err(at.place.error("a position has one number for each float in \"by\"")),
        };
        let times = sync.iter().map(|time| time.number(SECONDS));
        space.points[places.len()].sync = times.collect::<Result<_>>()?;
        places.push(clip.place);
    }
    Ok((space, places))
}

/// Each clip, with its position or a table that holds it. A list of tables can name a clip twice.
fn points(clips: &Value) -> Result<Vec<(Text, Value)>> {
    if clips.as_table().is_none() && clips.items().iter().any(|item| item.as_table().is_some()) {
        let point = |item: &Value| {
            let table = item.table_of(&[&["clip", "at", "sync"]])?;
            Ok((table.require("clip", &item.place)?.text()?, item.clone()))
        };
        return clips.items().iter().map(point).collect();
    }
    let point = |(clip, at): (Text, Option<Value>)| {
        let at = at.ok_or_else(|| {
            clip.place.error(format!("clip {:?} has no position; give all or none one", clip.text))
        })?;
        at.as_table().map(|_| at.table_of(&[&["at", "sync"]])).transpose()?;
        Ok((clip, at))
    };
    clips.entries()?.into_iter().map(point).collect()
}

/// Applies the runtime's rules to one state, so that a fault has that state's place.
fn try_alone(state: &State, whole: &Definition) -> sinew::Result<()> {
    let mut alone = Definition::new(&whole.name);
    alone.floats.clone_from(&whole.floats);
    let layer = alone.layer(Layer::new(whole.layers.last().map_or("", |layer| &layer.name)));
    alone.state(layer, state.clone());
    Machine::new(alone).map(drop)
}
