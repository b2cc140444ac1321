//! A recipe's `clips`, `other-clips` and `level`.

use sinew::clip::Level;
use sinew::{Skeleton, Time};
use sinew_machine::settings::{Place, Table, Text, Value};

use super::steps::Steps;
use super::values::{Result, entries, level};
use crate::error::Fault;
use crate::motion::{
    Character, Draft, Entry, Gait, Mirror, Walker, close_loop, find_clip, find_joint,
    make_additive, recentre, roams,
};
use crate::options::Travel;
use crate::warning::{Cause, Item, Warning};

pub(super) struct Clips {
    listed: Vec<(Text, Steps)>,
    keeps_others: bool,
    level: Option<Level>,
}

impl Clips {
    pub fn read(root: &Table, is_library: bool) -> Result<Self> {
        let listed = entries(root, "clips", Steps::read)?;
        if let Some((name, _)) =
            listed.iter().find(|(_, steps)| is_library && steps.additive.is_some())
        {
            return Err(name.place.error(
                "a library's clip cannot be additive, as each model has another rest pose; \
                 leave it whole, and give the additive layer its first frame as the reference",
            ));
        }
        let keeps = |value: &Value| value.choice("choice", &[("keep", true), ("drop", false)]);
        Ok(Self {
            level: root.read("level", level)?,
            keeps_others: root.read("other-clips", keeps)?.unwrap_or(true),
            listed,
        })
    }

    /// The listed clips come first, in the recipe's order, and replace those that they are made from.
    pub fn edit(
        &self,
        character: &mut Character,
        walker: &Walker,
        takes: impl Iterator<Item = impl AsRef<str>>,
        warnings: &mut Vec<Warning>,
    ) -> Result<(), Fault> {
        let all = std::mem::take(&mut character.clips);
        let mut editor = Editor { all: &all, walker, mirror: None, warnings };
        let mut kept = vec![self.keeps_others; all.len()];
        for take in takes {
            let is_listed = self.listed.iter().any(|(name, _)| name.text == take.as_ref());
            if !is_listed && let Ok(index) = find_clip(all.iter().map(Entry::name), take.as_ref()) {
                kept[index] = true;
            }
        }
        for (name, steps) in &self.listed {
            let index = editor.find(steps.from.as_ref().unwrap_or(name))?;
            let draft = editor.make(name, steps, all[index].clone().into_draft()?);
            character.clips.push(Entry::Draft(draft.map_err(|fault| fault.or_at(&name.place))?));
            kept[index] = false;
        }
        for (entry, _) in all.into_iter().zip(kept).filter(|&(_, kept)| kept) {
            if let Some((name, _)) = self.listed.iter().find(|(name, _)| name.text == entry.name())
            {
                let advice = "a source has a clip of this name too; list it under another";
                return Err(name.place.error(advice).into());
            }
            character.clips.push(entry);
        }
        if self.level.is_some() {
            character.edit_clips(|draft| Draft { level: draft.level.or(self.level), ..draft })?;
        }
        Ok(())
    }
}

struct Editor<'a> {
    /// The sources' clips.
    all: &'a [Entry],
    walker: &'a Walker,
    mirror: Option<Mirror>,
    warnings: &'a mut Vec<Warning>,
}

impl Editor<'_> {
    fn find(&self, name: &Text) -> Result<usize> {
        let names = self.all.iter().map(Entry::name);
        find_clip(names, &name.text).map_err(|cause| name.place.error(cause))
    }

    fn skeleton(&self) -> &Skeleton {
        &self.walker.body.skeleton
    }

    fn make(&mut self, name: &Text, steps: &Steps, mut draft: Draft) -> Result<Draft, Fault> {
        draft.name.clone_from(&name.text);
        draft.level = steps.level.or(draft.level);
        draft.tolerance = steps.tolerance;
        cut(&mut draft, steps, &name.place, self.walker)?;
        if steps.mirror {
            let make = || Mirror::new(self.walker, self.warnings);
            let mirror = self.mirror.take().map_or_else(make, Ok)?;
            self.mirror.insert(mirror).apply(&mut draft)?;
        }
        if steps.looping {
            close_loop(&mut draft, self.walker, self.warnings)?;
        }
        if steps.sync_feet {
            self.mark_footfalls(&mut draft)?;
        }
        if let Some((clip, time)) = &steps.additive {
            let base = match clip {
                Some(clip) => &self.all[self.find(clip)?].clone().into_draft()?,
                None => &draft,
            };
            let time = Time::from_seconds(within(*time, base, &name.place)?)?;
            let reference = base.pose_at(self.skeleton(), time);
            make_additive(&mut draft, &reference)?;
        }
        for (name, time) in &steps.markers {
            draft.marks.markers.push((name.text.clone(), within(*time, &draft, &name.place)?));
        }
        for (name, span) in &steps.ranges {
            let [start, end] = span.map(|time| within(time, &draft, &name.place));
            draft.marks.ranges.push((name.text.clone(), start?, end?));
        }
        if let Some((travel, joint)) = &steps.travel {
            let joint = joint.as_ref().map(|name| find_joint(name, self.skeleton())).transpose()?;
            draft.travel = Some(Travel { joint, ..*travel });
        }
        Ok(draft)
    }

    /// A foot that is down from the start has not stepped, unless the clip loops.
    fn mark_footfalls(&mut self, draft: &mut Draft) -> sinew::Result<()> {
        let Gait { loop_seam, mut contacts, .. } = self.walker.gait(draft)?;
        let loops = draft.marks.looping || loop_seam < self.skeleton().size() * 0.01;
        let end = draft.duration;
        contacts.retain(|step| step.start > 0.0 || (loops && f64::from(step.end) < end - 1e-4));
        if contacts.is_empty() {
            self.warnings.push(Cause::NoSteps.about(Item::Clip, &draft.name));
        }
        let markers = contacts.into_iter().map(|step| (step.name, f64::from(step.start).min(end)));
        draft.marks.markers.extend(markers);
        Ok(())
    }
}

fn cut(draft: &mut Draft, steps: &Steps, place: &Place, walker: &Walker) -> Result<(), Fault> {
    if steps.trim {
        draft.trim()?;
    }
    let rate = draft.source_rate();
    let [start, end] =
        steps.frames.map_or(steps.span, |frames| frames.map(|frame| Some(frame / rate)));
    if start.is_none() && end.is_none() && steps.recentre != Some(true) {
        return Ok(());
    }
    let start = start.unwrap_or(0.0);
    let end = within(end.unwrap_or(draft.duration), draft, place)?;
    if within(start, draft, place)? > end {
        let problem = format!("it starts at {start:.3} s, after its end at {end:.3} s");
        return Err(place.error(problem).into());
    }
    let recentres = steps.recentre.map_or_else(|| roams(draft, walker, start), Ok)?;
    draft.cut(start.min(end), end)?;
    Ok(if recentres { recentre(draft, walker) } else { Ok(()) }?)
}

/// A time that was rounded to the millisecond may be a little beyond the end.
fn within(time: f64, draft: &Draft, place: &Place) -> Result<f64> {
    let Draft { name, duration, .. } = draft;
    if time > duration + 1e-3 {
        let problem = format!("{time:.3} s is beyond the end of clip {name:?}, at {duration:.3} s");
        return Err(place.error(problem));
    }
    Ok(time.min(*duration))
}
