//! Putting a blend space's clips where their planted feet say.

use glam::Vec3;

use crate::clip::Stride;
use crate::machine::{BlendSpace, Machine, Placing, Plays, Repeat};
use crate::math::quat;
use crate::{Asset, Clip, Error, Result};

/// The machine with no space that is unplaced.
pub(super) fn place(machine: &Machine, asset: &Asset) -> Result<Machine> {
    let mut states = machine.definition().layers.iter().flat_map(|layer| &layer.states);
    if !states.any(
        |state| matches!(&state.plays, Plays::Space(space) if space.placing == Placing::Pending),
    ) {
        return Ok(machine.clone());
    }
    let mut definition = machine.definition().clone();
    for state in definition.layers.iter_mut().flat_map(|layer| &mut layer.states) {
        if let Plays::Space(space @ BlendSpace { placing: Placing::Pending, .. }) = &mut state.plays
        {
            place_clips(space, state.repeat, asset)
                .map_err(|cause| cause.within("state", &state.name))?;
        }
    }
    Machine::new(definition)
}

fn place_clips(space: &mut BlendSpace, repeat: Repeat, asset: &Asset) -> Result<()> {
    let clips = space
        .points
        .iter()
        .map(|point| asset.find_clip(&point.clip))
        .collect::<Result<Vec<_>>>()?;
    let strides = clips.iter().map(|clip| stride_of(clip)).collect::<Result<Vec<_>>>()?;
    let keeps_step = space.sync.is_empty()
        && repeat == Repeat::Loop
        && strides.iter().zip(&clips).all(|(stride, clip)| {
            stride.stances.is_some() || (stride.velocity == Vec3::ZERO && clip.duration() > 0.01)
        });
    let facing_z = asset.rig().rotation_to_face(Vec3::Z);
    for ((point, clip), stride) in space.points.iter_mut().zip(clips).zip(strides) {
        let Vec3 { x, z, .. } = quat::rotate(facing_z, stride.velocity);
        point.position =
            if space.y.is_some() { [x, z] } else { [stride.velocity.length().copysign(z), 0.0] };
        let start = clip.loop_start().seconds() as f32;
        if keeps_step {
            point.sync = stride.stances.unwrap_or([start, start.midpoint(clip.duration())]).into();
        }
    }
    space.placing = if space.y.is_some() { Placing::Velocities } else { Placing::Points };
    Ok(())
}

fn stride_of(clip: &Clip) -> Result<Stride> {
    let name = clip.name();
    let lack = || {
        Error::Invalid(format!(
            "clip {name:?} is not known as a cycle with planted feet; give each clip its position"
        ))
    };
    clip.stride().ok_or_else(lack)
}
