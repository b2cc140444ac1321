//! Matching databases.

use std::sync::Arc;

use super::wire::{Reader, Result, Wire, Writer, put_each, put_str, wire_struct};
use crate::error::ensure;
use crate::matching::basis::Basis;
use crate::matching::database::{MIRRORED, Span, Table, find_clips};
use crate::matching::{Database, Tuning};
use crate::{Clip, Time, limits};

wire_struct!(Tuning { response, blend, path, assist, leash });
wire_struct!(Basis { means, scales, axes });

pub(super) fn put(database: &Database, out: &mut Writer) {
    let Table { name, tuning, joints, forward, leg, spans, rows, basis, groups } = &*database.table;
    put_str(name, out);
    put_each(out, database.clips.iter(), |clip, out| put_str(clip.name(), out));
    (*tuning, *forward, *leg).put(out);
    joints.iter().for_each(|joint| joint.put(out));
    put_each(out, spans.iter(), |span, out| {
        ((span.clip, span.group), (span.start, span.rows.len(), span.loops)).put(out);
    });
    rows.put(out);
    basis.put(out);
    put_each(out, groups.iter(), |group, out| {
        group.names.put(out);
        group.tree.ids.put(out);
    });
}

/// `all` are the file's clips so far.
pub(super) fn get(input: &mut Reader<'_>, all: &[Clip]) -> Result<Database> {
    let name = input.get()?;
    let clips = find_clips(input.get::<Vec<String>>()?.iter().map(String::as_str), all)?;
    let (tuning, forward, leg) = input.get()?;
    let joints = [input.get()?, input.get()?, input.get()?];
    let spans = get_spans(input, clips.len())?;
    let mut table = Table {
        name,
        tuning,
        joints,
        forward,
        leg,
        spans,
        rows: input.get()?,
        basis: input.get()?,
        groups: Vec::new(),
    };
    check(&table)?;
    let mut frames = 0;
    for _ in 0..input.get::<u32>()? {
        let (names, ids): (Vec<String>, Vec<u32>) = input.get()?;
        let is_of_group = |&id: &u32| {
            ((id & !MIRRORED) as usize) < table.rows.len()
                && table.spans[table.locate(id).0].group == table.groups.len()
        };
        frames += ids.len();
        ensure!(
            !ids.is_empty() && frames <= 2 * table.rows.len() && ids.iter().all(is_of_group),
            "a set of tags has frames that cannot be"
        );
        table.add_group(names, &table.points(&ids));
    }
    ensure!(
        table.spans.iter().all(|span| span.group < table.groups.len()),
        "a take has no set of tags"
    );
    Ok(Database::new(clips, Arc::new(table))?)
}

fn get_spans(input: &mut Reader<'_>, clips: usize) -> Result<Vec<Span>> {
    let mut total = 0_usize;
    input.list(|input| {
        let ((clip, group), (start, rows, loops)): ((usize, usize), (Time, usize, bool)) =
            input.get()?;
        let first = total;
        total = total.saturating_add(rows);
        limits::check("frames to match", total, limits::MATCHED_FRAMES)?;
        let is_in_time = (0.0..=limits::SECONDS as f64).contains(&start.seconds());
        ensure!(clip < clips && rows > 1 && is_in_time, "a take has a stretch that cannot be");
        Ok(Span { clip, group, start, rows: first as u32..total as u32, loops })
    })
}

fn check(table: &Table) -> Result<()> {
    let Table { tuning, forward, leg, spans, rows, basis, .. } = table;
    tuning.check()?;
    ensure!(
        spans.last().is_some_and(|last| last.rows.end as usize == rows.len()),
        "its takes do not cover its frames"
    );
    let numbers = rows.iter().chain([&basis.means, &basis.scales]).flatten();
    let is_sound = numbers.into_iter().all(|number| number.abs() < 1e8)
        && basis.axes.as_flattened().iter().all(|share| share.abs() < 1.01)
        && forward.y == 0.0
        && forward.is_normalized()
        && (1e-9..1e9).contains(leg);
    ensure!(is_sound, "it has a number that is out of range");
    Ok(())
}
