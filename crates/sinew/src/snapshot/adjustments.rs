//! Overrides, goals, and what stages remember.

use super::{Pass, check_count};
use crate::Skeleton;
use crate::adjust::{
    Adjustments, AttachedSolver, AttachedStage, Override, StateReader, StateWriter,
};
use crate::error::ensure;
use crate::file::wire::{Reader, Result, Wire, Writer, put_each, put_str, wire_struct};
use crate::ik::Goal;
use crate::math::Mat3x4;

wire_struct!(Goal { position, pole, rotation, weight });
wire_struct!(Override { joint, translation, rotation, scale, turn });

pub(super) fn put(adjustments: &Adjustments, skeleton: &Skeleton, out: &mut Writer) {
    put_each(out, adjustments.overrides.0.iter(), |entry, out| {
        put_str(skeleton.name(entry.joint), out);
        entry.put(out);
    });
    put_each(out, adjustments.solvers().iter(), |attached, out| attached.goals.put(out));
    put_each(out, adjustments.stages().iter(), put_stage);
    if !adjustments.stages().is_empty() {
        adjustments.place().put(out);
    }
}

fn put_stage(attached: &AttachedStage, out: &mut Writer) {
    0_u32.put(out);
    let start = out.len();
    attached.stage.save(&mut StateWriter(out));
    let length = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&length.to_le_bytes());
}

pub(super) fn get(
    input: &mut Reader<'_>,
    adjustments: &mut Adjustments,
    skeleton: &Skeleton,
    pass: Pass,
) -> Result<()> {
    if pass == Pass::Apply {
        adjustments.overrides.0.clear();
    }
    for _ in 0..input.get::<u32>()? {
        let entry = get_override(input, skeleton)?;
        if pass == Pass::Apply {
            adjustments.overrides.set(entry);
        }
    }
    check_count(input, adjustments.solvers().len(), "IK solvers")?;
    adjustments.solvers_mut().iter_mut().try_for_each(|solver| get_goals(input, solver, pass))?;
    get_stages(input, adjustments, pass)
}

fn get_override(input: &mut Reader<'_>, skeleton: &Skeleton) -> Result<Override> {
    let name = input.str()?;
    let mut entry: Override = input.get()?;
    if skeleton.joint_at(entry.joint.index()).is_none_or(|joint| skeleton.name(joint) != name) {
        entry.joint = skeleton.joint(name)?;
    }
    ensure!(entry.is_sound(), "the snapshot has an override that is not finite");
    Ok(entry)
}

fn get_goals(input: &mut Reader<'_>, attached: &mut AttachedSolver, pass: Pass) -> Result<()> {
    let count = input.get()?;
    if count > 0 {
        attached.solver.check_count(count)?;
    }
    attached.goals.retain(|_| pass == Pass::Check);
    for _ in 0..count {
        let goal: Goal = input.get()?;
        goal.check()?;
        attached.goals.extend((pass == Pass::Apply).then_some(goal));
    }
    Ok(())
}

/// A snapshot with none, from before they were added, sets them back to how they were added.
fn get_stages(input: &mut Reader<'_>, adjustments: &mut Adjustments, pass: Pass) -> Result<()> {
    let found: usize = input.get()?;
    let wanted = adjustments.stages().len();
    ensure!(
        found == 0 || found == wanted,
        "the snapshot has {found} stages, but this character has {wanted}"
    );
    for (index, AttachedStage { stage, first_state }) in
        adjustments.stages_mut().iter_mut().enumerate()
    {
        let state = if found == 0 { &first_state[..] } else { input.bytes()? };
        ensure!(
            state.len() == first_state.len(),
            "stage {index} has other fields than the snapshot's"
        );
        if pass == Pass::Apply {
            stage.restore(&mut StateReader(Reader::new(state)));
        }
    }
    if found > 0 {
        let place: Mat3x4 = input.get()?;
        ensure!(place.inverse().is_some(), "the snapshot has a place that is flat or not finite");
        if pass == Pass::Apply {
            adjustments.in_model_space_mut().place = place;
        }
    }
    Ok(())
}
