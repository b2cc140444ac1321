//! What `sinew inspect` tells of clips.

use std::io::{self, Write};

use serde::Serialize;
use sinew::glam::Vec3;
use sinew_convert::Gait;

use crate::console::table;
use crate::numbers;

#[derive(Serialize)]
pub(super) struct Clip<'a> {
    name: &'a str,
    duration: f32,
    frames: usize,
    frame_rate: f32,
    level: u8,
    size: usize,
    error: f32,
    error_between_frames: f32,
    r#loop: bool,
    loop_start: f32,
    loop_seam: f32,
    travel: [f32; 3],
    ground_speed: f32,
    /// In degrees to the left of forward, if it goes anywhere.
    heading: Option<f32>,
    velocity: [f32; 3],
    contacts: Vec<Contact>,
    root_motion: Option<RootMotion>,
    markers: Vec<Marker<'a>>,
    ranges: Vec<Range<'a>>,
}

#[derive(Serialize)]
struct Contact {
    name: String,
    joint: usize,
    start: f32,
    end: f32,
}

#[derive(Serialize)]
struct RootMotion {
    translation: [f32; 3],
    yaw: f32,
}

#[derive(Serialize)]
struct Marker<'a> {
    name: &'a str,
    time: f32,
}

#[derive(Serialize)]
struct Range<'a> {
    name: &'a str,
    start: f32,
    end: f32,
}

impl<'a> Clip<'a> {
    pub fn new(clip: &'a sinew::Clip, gait: Gait, forward: Vec3) -> Self {
        let way = gait.velocity;
        let is_straight =
            way.length() > (gait.ground_speed * 0.7).max(clip.skeleton().size() * 0.02);
        let heading = forward.cross(way).y.atan2(forward.dot(way)).to_degrees();
        let contacts = gait.contacts.into_iter().map(|contact| Contact {
            name: contact.name,
            joint: contact.joint.index(),
            start: contact.start,
            end: contact.end,
        });
        let markers =
            clip.markers().iter().map(|marker| Marker { name: marker.name(), time: marker.time() });
        let ranges = clip.ranges().iter().map(|range| Range {
            name: range.name(),
            start: range.start().seconds() as f32,
            end: range.end().seconds() as f32,
        });
        let whole = clip.root_motion_at(clip.end());
        let root_motion = RootMotion { translation: whole.translation.into(), yaw: whole.yaw };
        Self {
            name: clip.name(),
            duration: clip.duration(),
            frames: clip.frame_count(),
            frame_rate: clip.frame_rate(),
            level: clip.level() as u8,
            size: clip.size_in_bytes(),
            error: clip.accuracy().at_frames,
            error_between_frames: clip.accuracy().between_frames,
            r#loop: clip.is_loop(),
            loop_start: clip.loop_start().seconds() as f32,
            loop_seam: gait.loop_seam,
            travel: gait.travel.into(),
            ground_speed: gait.ground_speed,
            heading: is_straight.then_some(heading),
            velocity: way.into(),
            contacts: contacts.collect(),
            root_motion: clip.has_root_motion().then_some(root_motion),
            markers: markers.collect(),
            ranges: ranges.collect(),
        }
    }

    pub fn gait_row(&self) -> [String; 8] {
        const SHOWN: usize = 4;
        let list = |items: Vec<String>| match items.len().checked_sub(SHOWN + 1) {
            None if items.is_empty() => "-".into(),
            None => items.join(", "),
            Some(more) => format!("{} and {} more", items[..SHOWN].join(", "), more + 1),
        };
        let metres = |way: [f32; 3]| format!("{:.2} m", Vec3::from(way).length());
        let markers =
            self.markers.iter().map(|marker| format!("{} {:.2}", marker.name, marker.time));
        let ranges = self
            .ranges
            .iter()
            .map(|range| format!("{} {:.2}-{:.2}", range.name, range.start, range.end));
        let root = self.root_motion.as_ref();
        [
            self.name.into(),
            numbers::length(self.loop_seam) + if self.r#loop { ", loops" } else { "" },
            metres(self.travel),
            root.map_or("-".into(), |root| {
                format!("{}, {:.0}°", metres(root.translation), root.yaw.to_degrees())
            }),
            format!("{:.2} m/s", self.ground_speed),
            self.heading.map_or("-".into(), |degrees| match degrees.abs().round() {
                angle @ (0.0 | 180.0) => format!("{angle}°"),
                angle => format!("{angle}° {}", if degrees > 0.0 { "left" } else { "right" }),
            }),
            list(
                self.contacts
                    .iter()
                    .map(|contact| {
                        format!("{} {:.2}-{:.2}", contact.name, contact.start, contact.end)
                    })
                    .collect(),
            ),
            list(markers.chain(ranges).collect()),
        ]
    }
}

pub(super) fn write_tables(out: &mut dyn Write, all: &[Clip<'_>]) -> io::Result<()> {
    let clips = all.iter().enumerate().map(|(index, clip)| {
        [
            index.to_string(),
            clip.name.into(),
            format!("{:.3} s", clip.duration),
            format!("{} at {:.0} Hz", clip.frames, clip.frame_rate),
            clip.level.to_string(),
            numbers::bytes(clip.size),
            numbers::length(clip.error),
            numbers::length(clip.error_between_frames),
        ]
    });
    table(
        out,
        ["#", "Clip", "Length", "Frames", "Level", "Size", "Error", "Between frames"],
        clips,
    )?;
    let heading = [
        "Clip",
        "Loop seam",
        "Travel",
        "Root motion",
        "Ground speed",
        "Heading",
        "Foot contacts",
        "Markers",
    ];
    table(out, heading, all.iter().map(Clip::gait_row))
}
