//! Clips. A file holds them track by track, whatever their layout in memory.

use std::sync::Arc;

use glam::Quat;

use super::put_each;
use super::wire::{Reader, Wire, Writer, wire_enum, wire_struct};
use crate::clip::grid::Grid;
use crate::clip::motion::Motion;
use crate::clip::{Accuracy, Curve, JointChannels, Shared};
use crate::error::ensure;
use crate::kernel::sample::{Packed, Track, Tracks, Width};
use crate::math::quat;
use crate::skin::Skin;
use crate::{Clip, Error, JointId, Result, Skeleton, limits};

wire_enum!(Width, "track width", { Constant = 0, Half = 2, Full = 3 });
wire_struct!(Accuracy { at_frames, tolerance, between_frames, between_tolerance });
wire_struct!(JointChannels { joint, translation, rotation, scale });

pub(super) fn put(clip: &Clip, out: &mut Writer) {
    let Shared { name, skeleton, motion, curves, accuracy } = &*clip.0;
    (name.clone(), skeleton.fingerprint(), *accuracy).put(out);
    put_motion(motion, skeleton, out);
    put_each(out, curves.iter(), |curve, out| {
        curve.name().to_owned().put(out);
        curve.channel().put(out);
    });
}

pub(super) fn get(input: &mut Reader<'_>, skin: &Skin) -> Result<Clip> {
    let skeleton = skin.skeleton().clone();
    let (name, fingerprint, accuracy): (String, u64, Accuracy) = input.get()?;
    if fingerprint != skeleton.fingerprint() {
        return Err(Error::WrongSkeleton { item: format!("clip {name:?}") });
    }
    let motion = Arc::new(get_motion(input, &skeleton)?);
    let mut curves = input.list(|input| Ok(Curve::new(input.get()?, input.get()?)))?;
    curves.sort_by_key(|curve| curve.id);
    Ok(Clip(Arc::new(Shared { name, skeleton, motion, curves: curves.into(), accuracy })))
}

fn put_motion(motion: &Motion, skeleton: &Skeleton, out: &mut Writer) {
    (motion.grid.rate(), motion.grid.end()).put(out);
    let tracks = motion.packed.unpack();
    put_tracks(&tracks.rotation, skeleton, out);
    put_tracks(&tracks.translation, skeleton, out);
    put_tracks(&tracks.scale, skeleton, out);
    motion.stepped.put(out);
}

fn get_motion(input: &mut Reader<'_>, skeleton: &Skeleton) -> Result<Motion> {
    let grid = Grid::new(input.get()?, input.get()?)?;
    limits::check("joint frames", grid.len().saturating_mul(skeleton.len()), limits::JOINT_FRAMES)?;
    let tracks = Tracks {
        rotation: get_tracks(input, skeleton, grid)?,
        translation: get_tracks(input, skeleton, grid)?,
        scale: get_tracks(input, skeleton, grid)?,
    };
    ensure!(tracks.rotation.iter().all(holds_rotations), "a rotation track holds no rotations");
    let stepped: Vec<JointChannels> = input.get()?;
    stepped.iter().try_for_each(|channels| skeleton.check_joint(channels.joint))?;
    Ok(Motion { grid, packed: Packed::new(&tracks, grid.len(), &skeleton.layout().rest), stepped })
}

fn put_tracks<const N: usize>(tracks: &[Track<N>], skeleton: &Skeleton, out: &mut Writer) {
    put_each(out, tracks.iter(), |track, out| {
        (skeleton.layout().joints[track.lane], track.width, track.base).put(out);
        if track.width != Width::Constant {
            track.step.put(out);
        }
        for value in track.frames.as_flattened() {
            out.extend_from_slice(&value.to_le_bytes()[..track.width.bytes()]);
        }
    });
}

fn get_tracks<const N: usize>(
    input: &mut Reader<'_>,
    skeleton: &Skeleton,
    grid: Grid,
) -> Result<Vec<Track<N>>> {
    let mut previous = None;
    input.list(|input| {
        let (joint, width, base): (JointId, Width, [f32; N]) = input.get()?;
        skeleton.check_joint(joint)?;
        ensure!(previous.replace(joint) < Some(joint), "the tracks are not in order of joint");
        let mut track = Track {
            lane: skeleton.layout().lane(joint),
            width,
            base,
            step: [0.0; N],
            frames: Vec::new(),
        };
        if width != Width::Constant {
            track.step = input.get()?;
            let frames =
                input.take(grid.len() * N * width.bytes())?.chunks_exact(N * width.bytes());
            let value = |bytes: &[u8]| {
                bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
            };
            let frame = |frame: &[u8]| {
                std::array::from_fn(|i| value(&frame[i * width.bytes()..][..width.bytes()]))
            };
            track.frames = frames.map(frame).collect();
        }
        let finite = (0..N).all(|i| (base[i] + track.step[i] * width.mask() as f32).is_finite());
        ensure!(finite, "a track of joint {:?} is not finite", skeleton.name(joint));
        Ok(track)
    })
}

/// Whether each frame is near unit length and not opposite to the next, so that any mix of two can
/// be normalised.
fn holds_rotations(track: &Track<4>) -> bool {
    let at = |frame| Quat::from_array(track.value(frame));
    (0..track.frames.len().max(1)).all(|frame| {
        let (own, previous) = (at(frame), at(frame.saturating_sub(1)));
        (0.9..1.1).contains(&quat::dot(own, own)) && quat::dot(own, previous) > -0.1
    })
}
