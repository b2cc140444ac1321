//! Which joint each channel of an [`Animation`] moves.

use glam::{Mat4, Vec3};

use super::{ClipBuilder, JointChannels};
use crate::curve::{Animation, Channel, Handle, Key, Wrap};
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
    // A float named like a part of a joint is a slip if there is such a joint, and else a curve.
    let is_float = animation.channel::<f32>(name).is_ok();
    let part = part_of(name).filter(|(joint, _)| !is_float || skeleton.joint(joint).is_ok());
    if let Some((joint, part)) = part {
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
    // Handles at both ends choose the way round, so a loop's last stretch needs a key to end on.
    let (first, last) = (&matrices.keys()[0], &matrices.keys()[matrices.keys().len() - 1]);
    let closing = match (matrices.wrap(), first.handles().and(last.handles())) {
        (Wrap::Loop(period), Some(_)) => Some(first.clone().delayed(period.seconds())),
        _ => None,
    };
    let closing = closing.filter(|_| matrices.end() - matrices.start() < matrices.duration());
    let keys = matrices.keys().iter().chain(&closing).scan(
        Transform::from_scale(signs),
        |previous, key| {
            *previous = near(key.value(), *previous);
            let mut own = Key::new(key.time(), *previous);
            if let Some([left, right]) =
                key.handles().map(|all| all.map(|h| Handle::new(h.time, near(h.value, *previous))))
            {
                own = own.bezier(left, right);
            }
            Some(own.with_interpolation(key.interpolation()))
        },
    );
    let channel = Channel::new(keys)?;
    let wrap = match closing {
        Some(_) => Wrap::Loop(channel.end() - channel.start()),
        None => matrices.wrap(),
    };
    channel.with_wrap(wrap)
}
