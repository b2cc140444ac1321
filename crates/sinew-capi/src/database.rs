//! Reading and searching the databases of motion matching.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::matching::{Database, Features, Match, Tags};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::character::SinewCharacter;
use crate::matching::{SinewWaypoint, matching_of};
use crate::plain::*;
use crate::status::*;

/// How many numbers a search compares.
pub const SINEW_FEATURE_COUNT: usize = 27;

/// A frame as the search sees it, in model space.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewFeatures {
    /// At 1/3, 2/3 and 1 s ahead.
    pub path: [SinewWaypoint; 3],
    /// The left ankle and the right.
    pub feet: [SinewVec3; 2],
    /// Their velocities over the ground.
    pub foot_velocities: [SinewVec3; 2],
    /// The hips' velocity over the ground.
    pub hips_velocity: SinewVec3,
}

impl From<Features> for SinewFeatures {
    fn from(features: Features) -> Self {
        Self {
            path: features.path.map(Into::into),
            feet: features.feet.map(Into::into),
            foot_velocities: features.foot_velocities.map(Into::into),
            hips_velocity: features.hips_velocity.into(),
        }
    }
}

impl From<&SinewFeatures> for Features {
    fn from(features: &SinewFeatures) -> Self {
        Self {
            path: features.path.map(Into::into),
            feet: features.feet.map(Into::into),
            foot_velocities: features.foot_velocities.map(Into::into),
            hips_velocity: features.hips_velocity.into(),
        }
    }
}

/// A database, with its settings as a recipe names them.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewDatabaseInfo {
    pub name: SinewText,
    /// The number of stretches of takes that it uses.
    pub spans: u32,
    /// The number of frames that a search with the given tags can find.
    pub frames: u32,
    /// The fastest that those go, in metres a second.
    pub top_speed: f32,
    pub response: f32,
    pub blend: f32,
    pub path: f32,
    pub assist: f32,
    pub leash: f32,
}

/// A stretch of a take that a database uses.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewSpan {
    /// The take's name.
    pub clip: SinewText,
    /// In seconds.
    pub start: f64,
    /// In seconds.
    pub end: f64,
    /// The number of its tags.
    pub tag_count: usize,
}

/// A frame of a database.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewMatch {
    /// Its take's name.
    pub clip: SinewText,
    /// Where it is in that.
    pub seconds: f64,
    /// What is compared of it.
    pub features: SinewFeatures,
    /// 1 if it is played with left and right swapped, and else 0.
    pub mirror: u32,
    /// From a search, the square of its distance from the query; else 0.
    pub cost: f32,
    /// Zero. It keeps later fields out of the padding.
    pub reserved: u32,
}

impl SinewMatch {
    fn new(found: Match<'_>, cost: f32) -> Self {
        Self {
            clip: found.clip.name().into(),
            seconds: found.time.seconds(),
            features: found.features.into(),
            mirror: found.mirrored.into(),
            cost,
            reserved: 0,
        }
    }
}

/// What a matched character looks for.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewQuery {
    /// The index of the database that it searches.
    pub database: u32,
    /// Its present pose, with the path that it is steered along.
    pub features: SinewFeatures,
}

fn database_of(asset: Option<&SinewAsset>, database: u32) -> Result<&Database> {
    pick("database", need!(asset).asset.databases(), database)
}

fn index_of(database: &Database, asset: &sinew::Asset) -> u32 {
    or_none(asset.databases().iter().position(|other| other.name() == database.name()))
}

/// The index of the database of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_find_database(
    asset: Option<&SinewAsset>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        let asset = &need!(asset).asset;
        give(need!(out), index_of(asset.database(text("name", name)?)?, asset))
    })
}

/// Describes a database. `tags` are from `sinew_asset_tags`; those that no take has count as the first take's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_database(
    asset: Option<&SinewAsset>,
    database: u32,
    tags: u64,
    out: *mut SinewDatabaseInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let database = database_of(asset, database)?;
        let tags = Tags::from_bits(tags);
        let tuning = database.tuning();
        let info = SinewDatabaseInfo {
            name: database.name().into(),
            spans: database.spans().count() as u32,
            frames: database.frames(tags).len() as u32,
            top_speed: database.top_speed(tags),
            response: tuning.response,
            blend: tuning.blend,
            path: tuning.path,
            assist: tuning.assist,
            leash: tuning.leash,
        };
        fill(out, size, info)
    })
}

/// Describes one of a database's spans.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_database_span(
    asset: Option<&SinewAsset>,
    database: u32,
    span: u32,
    out: *mut SinewSpan,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let database = database_of(asset, database)?;
        let (clip, times, tags) = pick_counted("span", || database.spans(), span)?;
        let info = SinewSpan {
            clip: clip.name().into(),
            start: times.start.seconds(),
            end: times.end.seconds(),
            tag_count: tags.len(),
        };
        fill(out, size, info)
    })
}

/// The name of one of a span's tags.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_database_tag(
    asset: Option<&SinewAsset>,
    database: u32,
    span: u32,
    tag: u32,
    out: Option<&mut MaybeUninit<SinewText>>,
) -> SinewStatus {
    guard(|| {
        let database = database_of(asset, database)?;
        let (_, _, tags) = pick_counted("span", || database.spans(), span)?;
        give(need!(out), pick("tag", tags, tag)?.as_str())
    })
}

/// Writes every frame that a search with these tags can find to `frames`, which has room for `capacity`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_database_frames(
    asset: Option<&SinewAsset>,
    database: u32,
    tags: u64,
    frames: *mut SinewMatch,
    capacity: usize,
) -> SinewStatus {
    guard(|| {
        let all = database_of(asset, database)?.frames(Tags::from_bits(tags));
        write_out("frames", all.map(|frame| SinewMatch::new(frame, 0.0)), frames, capacity)
    })
}

/// The frame of the least cost. If none is under `limit`, the match has no clip and its cost is infinite.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_database_search(
    asset: Option<&SinewAsset>,
    database: u32,
    tags: u64,
    query: Option<&SinewFeatures>,
    limit: f32,
    out: Option<&mut MaybeUninit<SinewMatch>>,
) -> SinewStatus {
    guard(|| {
        let database = database_of(asset, database)?;
        let query = Features::from(need!(query));
        if limit.is_nan() || !query.to_array().iter().all(|number| number.is_finite()) {
            return Err(invalid("the query is not finite, or the limit is no number"));
        }
        let none = SinewMatch {
            clip: "".into(),
            seconds: 0.0,
            features: Features::default().into(),
            mirror: 0,
            cost: f32::INFINITY,
            reserved: 0,
        };
        let found = database.search(&query, Tags::from_bits(tags), limit);
        give(need!(out), found.map_or(none, |(frame, cost)| SinewMatch::new(frame, cost)))
    })
}

/// Writes features as the `SINEW_FEATURE_COUNT` numbers between which the search measures distances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_database_normalize(
    asset: Option<&SinewAsset>,
    database: u32,
    features: Option<&SinewFeatures>,
    out: *mut f32,
    capacity: usize,
) -> SinewStatus {
    guard(|| {
        let numbers: [f32; SINEW_FEATURE_COUNT] =
            database_of(asset, database)?.normalized(&need!(features).into());
        copy_out("out", &numbers, out, capacity)
    })
}

/// Tells what a character that is matching looks for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_query(
    character: Option<&SinewCharacter>,
    out: *mut SinewQuery,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let character = need!(character);
        let matching = matching_of(character)?;
        let database = index_of(matching.database, character.asset());
        fill(out, size, SinewQuery { database, features: matching.query.into() })
    })
}
