//! Clips. A file holds them track by track, whatever their layout in memory.

use std::sync::Arc;

use glam::Quat;

use super::wire::{Reader, Wire, Writer, put_each, put_str, wire_enum, wire_struct};
use crate::clip::body::{Body, Shear};
use crate::clip::grid::Grid;
use crate::clip::motion::Motion;
use crate::clip::palettes::Palettes;
use crate::clip::root_motion::RootTrack;
use crate::clip::{Accuracy, Curve, JointChannels, Level, Markers, Shared};
use crate::error::ensure;
use crate::kernel::frames::Packed;
use crate::kernel::track::{LEAST_STEP, MOST_BITS, Track, Tracks, get_bits, largest, put_bits};
use crate::math::{Mat3x4, quat};
use crate::skin::{Skin, Skinning};
use crate::{Clip, Error, JointId, Result, Skeleton, Time};

wire_enum!(Skinning, "palette format", { Linear = 0, DualQuat = 1 });
wire_enum!(Level, "level", { ParentSpace = 0, ModelSpace = 1, ShaderReady = 2 });
wire_struct!(Accuracy { at_frames, tolerance, between_frames, between_tolerance, model_size });
wire_struct!(JointChannels { joint, translation, rotation, scale });
wire_struct!(RootTrack { joint, translation, yaw });
wire_struct!(Shear { joint, channel });

pub(super) fn put(clip: &Clip, out: &mut Writer) {
    let Shared {
        name, skeleton, end, body, curves, markers, root, fades, looping, accuracy, ..
    } = &*clip.0;
    (name.clone(), skeleton.fingerprint(), *accuracy).put(out);
    (body.grid().rate(), *end, body.level()).put(out);
    put_body(body, skeleton, out);
    put_each(out, curves.iter(), |curve, out| {
        curve.name().to_owned().put(out);
        curve.channel().put(out);
    });
    put_each(out, markers.points().iter(), |marker, out| {
        put_str(marker.name(), out);
        marker.exact_time().put(out);
    });
    (root.as_deref().cloned(), *fades, *looping).put(out);
}

pub(super) fn get(input: &mut Reader<'_>, skin: &Skin) -> Result<Clip> {
    let skeleton = skin.skeleton().clone();
    let (name, fingerprint, accuracy): (String, u64, Accuracy) = input.get()?;
    if fingerprint != skeleton.fingerprint() {
        return Err(Error::WrongSkeleton { item: format!("clip {name:?}") });
    }
    let grid = Grid::new(input.get()?, input.get()?)?;
    grid.check_size(skeleton.len())?;
    let body = Arc::new(get_body(input, skin, grid)?);
    let mut curves = input.list(|input| Ok(Curve::new(input.get()?, input.get()?)))?;
    curves.sort_by_key(Curve::id);
    let mut markers = Markers::default();
    markers.add_points(input.get::<Vec<(String, Time)>>()?, grid.end())?;
    let root: Option<RootTrack> = input.get()?;
    let fades: (Time, Time) = input.get()?;
    let looping = input.get()?;
    root.iter().try_for_each(|root| skeleton.check_joint(root.joint))?;
    ensure!(fades.0.min(fades.1) >= Time::ZERO, "a default fade is negative");
    let (end, curves, root) = (grid.end(), curves.into(), root.map(Arc::new));
    Ok(Clip(Arc::new(Shared {
        name,
        skeleton,
        end,
        body,
        spares: Default::default(),
        curves,
        markers,
        root,
        fades,
        looping,
        loop_start: Time::ZERO,
        accuracy,
    })))
}

pub(super) fn put_ranges(clip: &Clip, out: &mut Writer) {
    put_each(out, clip.ranges().iter(), |range, out| {
        put_str(range.name(), out);
        [range.start(), range.end()].put(out);
    });
}

/// The clip with the ranges that are read.
pub(super) fn get_ranges(input: &mut Reader<'_>, clip: &Clip) -> Result<Clip> {
    let mut markers = clip.0.markers.clone();
    for (name, span) in input.get::<Vec<(String, [Time; 2])>>()? {
        markers.add_range(name, span, clip.end())?;
    }
    Ok(clip.with_markers(markers))
}

fn put_body(body: &Body, skeleton: &Skeleton, out: &mut Writer) {
    match body {
        Body::Parent(motion) => put_motion(motion, skeleton, out),
        Body::Model(motion, shears) => {
            put_motion(motion, skeleton, out);
            shears.put(out);
        }
        // The palettes follow from the joints, to the bit, so loading makes them again.
        Body::Palettes(palettes) => {
            palettes.skinning.put(out);
            for model in (0..palettes.grid.len()).map(|frame| palettes.model(frame)) {
                skeleton
                    .joints()
                    .for_each(|joint| Mat3x4::from(model[skeleton.layout().slot(joint)]).put(out));
            }
        }
    }
}

fn get_body(input: &mut Reader<'_>, skin: &Skin, grid: Grid) -> Result<Body> {
    let skeleton = skin.skeleton();
    Ok(match input.get()? {
        Level::ParentSpace => Body::Parent(get_motion(input, skeleton, grid)?),
        Level::ModelSpace => {
            let (motion, shears) = (get_motion(input, skeleton, grid)?, input.get::<Vec<Shear>>()?);
            shears.iter().try_for_each(|shear| skeleton.check_joint(shear.joint))?;
            Body::Model(motion, shears)
        }
        Level::ShaderReady => {
            Body::Palettes(Palettes::new(grid, skin, input.get()?, |_, slots| {
                skeleton.joints().try_for_each(|joint| {
                    let matrix: Mat3x4 = input.get()?;
                    ensure!(matrix.is_finite(), "joint {:?} is not finite", skeleton.name(joint));
                    slots[skeleton.layout().slot(joint)] = matrix.into();
                    Ok(())
                })
            })?)
        }
    })
}

fn put_motion(motion: &Motion, skeleton: &Skeleton, out: &mut Writer) {
    let tracks = motion.packed.unpack();
    put_tracks(&tracks.rotation, skeleton, out);
    put_tracks(&tracks.translation, skeleton, out);
    put_tracks(&tracks.scale, skeleton, out);
    motion.stepped.put(out);
}

fn get_motion(input: &mut Reader<'_>, skeleton: &Skeleton, grid: Grid) -> Result<Motion> {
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
        (skeleton.layout().joints[track.lane], track.bits, track.base).put(out);
        if track.moves() {
            track.step.put(out);
            let (mut bit, end) =
                (out.len() * 8, out.len() + frame_bytes(track, track.frames.len()));
            out.resize(end + 4, 0);
            for (&value, bits) in
                track.frames.as_flattened().iter().zip(track.bits.into_iter().cycle())
            {
                put_bits(out, bit, value);
                bit += usize::from(bits);
            }
            out.truncate(end);
        }
    });
}

fn frame_bytes<const N: usize>(track: &Track<N>, frames: usize) -> usize {
    (frames * track.bits.into_iter().map(usize::from).sum::<usize>()).div_ceil(8)
}

fn get_tracks<const N: usize>(
    input: &mut Reader<'_>,
    skeleton: &Skeleton,
    grid: Grid,
) -> Result<Vec<Track<N>>> {
    let mut previous = None;
    input.list(|input| {
        let (joint, bits, base): (JointId, [u8; N], [f32; N]) = input.get()?;
        skeleton.check_joint(joint)?;
        ensure!(previous.replace(joint) < Some(joint), "the tracks are not in order of joint");
        ensure!(
            bits.iter().all(|&bits| bits <= MOST_BITS),
            "a track has more than {MOST_BITS} bits"
        );
        let mut track = Track { bits, ..Track::constant(skeleton.layout().lane(joint), base) };
        if track.moves() {
            track.step = input.get()?;
            let sound = |i: usize| {
                if bits[i] == 0 { track.step[i] == 0.0 } else { track.step[i] >= LEAST_STEP }
            };
            ensure!((0..N).all(sound), "a track has a step that does not fit its bits");
            let (bytes, mut bit) = (input.take(frame_bytes(&track, grid.len()))?, 0);
            let mut next = |bits: u8| {
                bit += usize::from(bits);
                get_bits(bytes, bit - usize::from(bits), bits)
            };
            track.frames = (0..grid.len()).map(|_| bits.map(&mut next)).collect();
        }
        let finite =
            (0..N).all(|i| (base[i] + track.step[i] * largest(bits[i]) as f32).is_finite());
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
