//! An entry of a recipe's `clips`: the steps that make one clip.

use sinew::clip::Level;
use sinew_machine::settings::{Table, Text, Value};

use super::values::{Result, level, long_form, positive};
use crate::options::Travel;

const KEYS: &[&str] = &[
    "from",
    "trim",
    "start",
    "end",
    "frames",
    "recenter",
    "mirror",
    "loop",
    "additive",
    "markers",
    "ranges",
    "sync",
    "root-motion",
    "in-place",
    "level",
    "tolerance",
];
const SECONDS: std::ops::RangeInclusive<f32> = 0.0..=86_400.0;

pub(super) struct Steps {
    /// By default the clip with the entry's name.
    pub from: Option<Text>,
    pub trim: bool,
    /// The start and the end, in seconds.
    pub span: [Option<f64>; 2],
    pub frames: Option<[f64; 2]>,
    /// By default a cut is, if its source leaves its spot.
    pub recentre: Option<bool>,
    pub mirror: bool,
    pub looping: bool,
    /// The clip and the second of the reference. Without a clip it is this one's.
    pub additive: Option<(Option<Text>, f64)>,
    pub markers: Vec<(Text, f64)>,
    pub ranges: Vec<(Text, [f64; 2])>,
    pub sync_feet: bool,
    pub travel: Option<(Travel, Option<Text>)>,
    pub level: Option<Level>,
    pub tolerance: Option<f32>,
}

impl Steps {
    pub fn read(value: &Value) -> Result<Self> {
        let table = long_form(value, KEYS)?;
        let given = |key| table.get(key).filter(|value| !matches!(value.switch(), Ok(false)));
        for [first, second] in [["frames", "start"], ["frames", "end"], ["root-motion", "in-place"]]
        {
            if let Some(value) = given(first).and(given(second)) {
                return Err(value.place.error(format!("give {first:?} or {second:?}, not both")));
            }
        }
        let root_motion = given("root-motion").map(|value| travel(value, Travel::ROOT_MOTION));
        let in_place = given("in-place").map(|value| travel(value, Travel::IN_PLACE));
        let mut steps = Self {
            from: table.read("from", Value::text)?,
            trim: table.read("trim", Value::switch)? == Some(true),
            span: [table.read("start", seconds)?, table.read("end", seconds)?],
            frames: table.read("frames", frames)?,
            recentre: table.read("recenter", Value::switch)?,
            mirror: table.read("mirror", Value::switch)? == Some(true),
            looping: table.read("loop", Value::switch)? == Some(true),
            additive: given("additive").map(additive).transpose()?,
            markers: table.read("markers", markers)?.unwrap_or_default(),
            ranges: table.read("ranges", ranges)?.unwrap_or_default(),
            sync_feet: false,
            travel: root_motion.or(in_place).transpose()?,
            level: table.read("level", level)?,
            tolerance: table.read("tolerance", positive)?,
        };
        match table.get("sync") {
            Some(sync) if sync.as_table().is_some() => steps.markers.extend(markers(sync)?),
            Some(sync) => steps.sync_feet = sync.choice("choice", &[("feet", true)])?,
            None => {}
        }
        Ok(steps)
    }
}

/// The number as it was written, which an `f32` would move off its frame.
fn seconds(value: &Value) -> Result<f64> {
    value.number(SECONDS).map(|number| number.to_string().parse().unwrap_or(number.into()))
}

fn frames(value: &Value) -> Result<[f64; 2]> {
    match value.items() {
        [first, last] => Ok([first.whole(0..=i32::MAX)?.into(), last.whole(0..=i32::MAX)?.into()]),
        _ => Err(value.place.error("expected the first frame and the last, such as [0, 30]")),
    }
}

fn markers(value: &Value) -> Result<Vec<(Text, f64)>> {
    let all = value.table()?.0.iter().flat_map(|(name, times)| {
        times.items().iter().map(|time| Ok((Text::new(&name.text, &time.place), seconds(time)?)))
    });
    all.collect()
}

/// Each name has a start and an end, or a list of such pairs.
fn ranges(value: &Value) -> Result<Vec<(Text, [f64; 2])>> {
    let mut ranges = Vec::new();
    for (name, spans) in &value.table()?.0 {
        let is_list = spans.items().iter().any(|item| item.items().len() > 1);
        for span in if is_list { spans.items() } else { std::slice::from_ref(spans) } {
            match span.items() {
                [start, end] if seconds(start)? < seconds(end)? => {
                    ranges.push((
                        Text::new(&name.text, &span.place),
                        [seconds(start)?, seconds(end)?],
                    ));
                }
                _ => {
                    return Err(span
                        .place
                        .error("expected a start and a later end, such as [0.2, 0.4]"));
                }
            }
        }
    }
    Ok(ranges)
}

fn additive(value: &Value) -> Result<(Option<Text>, f64)> {
    let table = settings(value, &["clip", "time"])?;
    Ok((table.read("clip", Value::text)?, table.read("time", seconds)?.unwrap_or(0.0)))
}

fn travel(value: &Value, default: Travel) -> Result<(Travel, Option<Text>)> {
    let table = settings(value, &["joint", "yaw", "height"])?;
    let yaw = table.read("yaw", Value::switch)?.unwrap_or(default.yaw);
    let height = table.read("height", Value::switch)?.unwrap_or(default.height);
    Ok((Travel { yaw, height, ..default }, table.read("joint", Value::text)?))
}

/// Those of a step that is on. `true` leaves them all at their defaults.
fn settings(value: &Value, keys: &[&str]) -> Result<Table> {
    if value.switch().is_ok() { Ok(Table::default()) } else { long_form(value, keys) }
}
