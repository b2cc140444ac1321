//! Which joint each channel of an [`Animation`] moves.

use glam::{Mat4, Vec3};

use super::{ClipBuilder, JointChannels};
use crate::curve::{Animation, Channel, Handle, Key};
use crate::{Error, Result, Skeleton, Transform};

pub(super) fn bind(
    builder: ClipBuilder,
    animation: &Animation,
    skeleton: &Skeleton,
) -> Result<ClipBuilder> {
    // Whole joints go first, so that a channel for one part wins over them.
    let mut names: Vec<_> = animation.channel_names().collect();
    names.sort_by_key(|name| part_of(name).is_some());
    let builder = builder.duration(animation.end().seconds());
    names
        .into_iter()
        .try_fold(builder, |builder, name| bind_channel(builder, animation, name, skeleton))
}

fn part_of(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('.').filter(|(_, part)| ["translation", "rotation", "scale"].contains(part))
}

fn bind_channel(
    builder: ClipBuilder,
    animation: &Animation,
    name: &str,
    skeleton: &Skeleton,
) -> Result<ClipBuilder> {
    if let Some((joint, part)) = part_of(name) {
        let joint = skeleton.joint(joint)?;
        return Ok(match part {
            "translation" => builder.translation(joint, animation.channel(name)?.clone()),
            "rotation" => builder.rotation(joint, animation.channel(name)?.clone()),
            _ => builder.scale(joint, animation.channel(name)?.clone()),
        });
    }
    if let Ok(curve) = animation.channel::<f32>(name) {
        return Ok(builder.curve(name, curve.clone()));
    }
    if let Ok(whole) = animation.channel::<Transform>(name) {
        return Ok(builder.joint(JointChannels::split(skeleton.joint(name)?, whole)?));
    }
    if let Ok(matrices) = animation.channel::<Mat4>(name) {
        let joint = skeleton.joint(name)?;
        return Ok(builder.joint(JointChannels::split(
            joint,
            &decompose(matrices, skeleton.rest(joint).scale)?,
        )?));
    }
    Err(Error::Invalid(format!(
        "channel {name:?} does not say what it moves; name it \"{name}.translation\", \"{name}.rotation\" or \"{name}.scale\""
    )))
}

/// Each key is spelled as near as can be to the one before, so that it interpolates as the matrices do.
fn decompose(matrices: &Channel<Mat4>, signs: Vec3) -> Result<Channel<Transform>> {
    let near = |matrix: Mat4, other: Transform| {
        let own = Transform::from_matrix(matrix).with_signs_of(other.scale);
        Transform { rotation: crate::math::quat::toward(own.rotation, other.rotation), ..own }
    };
    let keys = matrices.keys().iter().scan(Transform::from_scale(signs), |previous, key| {
        *previous = near(key.value(), *previous);
        let mut own = Key::new(key.time(), *previous);
        if let Some([left, right]) =
            key.handles().map(|all| all.map(|h| Handle::new(h.time, near(h.value, *previous))))
        {
            own = own.bezier(left, right);
        }
        Some(own.with_interpolation(key.interpolation()))
    });
    Channel::new(keys)?.with_wrap(matrices.wrap())
}
