//! Clips.

use std::sync::Arc;

use glam::Vec3;

use super::motion;
use super::wire::{
    Reader, Result, Wire, Writer, put_each, put_str, wire_as, wire_enum, wire_struct,
};
use crate::clip::body::{Body, InModel, Shear};
use crate::clip::grid::Grid;
use crate::clip::palettes::Palettes;
use crate::clip::root_track::RootTrack;
use crate::clip::{Accuracy, Curve, Level, Markers, Shared, Stride};
use crate::curve::Channel;
use crate::error::ensure;
use crate::math::Mat3x4;
use crate::skin::{Skin, Skinning};
use crate::{Clip, Error, JointId, Skeleton, Time, sort};

wire_enum!(Skinning, "palette format", { Linear = 0, DualQuat = 1 });
wire_enum!(Level, "level", { ParentSpace = 0, ModelSpace = 1, ShaderReady = 2 });
wire_struct!(Accuracy { at_frames, tolerance, between_frames, between_tolerance, model_size });
wire_as!(
    RootTrack as (JointId, Channel<Vec3>, Channel<f32>),
    |root| (root.joint, root.translation.clone(), root.yaw.clone()),
    |(joint, translation, yaw)| RootTrack::new(joint, translation, yaw)
);
wire_struct!(Stride { velocity, stances });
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

pub(super) fn get(input: &mut Reader<'_>, skin: &Skin, version: u32) -> Result<Clip> {
    let skeleton = skin.skeleton().clone();
    let (name, fingerprint, accuracy): (String, u64, Accuracy) = input.get()?;
    if fingerprint != skeleton.fingerprint() {
        return Err(Error::WrongSkeleton { item: format!("clip {name:?}") }.into());
    }
    let grid = Grid::new(input.get()?, input.get()?)?;
    grid.check_size(skeleton.len())?;
    let body = Arc::new(get_body(input, skin, grid, version)?);
    let mut curves = input.list(|input| Ok(Curve::new(input.get()?, input.get()?)))?;
    sort::by_key(&mut curves, Curve::id);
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
        stride: None,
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
        Body::Parent(motion) => motion::put(motion, skeleton, out),
        Body::Retargeted(_) => unreachable!("a clip gets frames of its own before it is written"),
        Body::Model(motion, InModel { shears, carried }) => {
            motion::put(motion, skeleton, out);
            shears.put(out);
            put_each(out, carried.iter(), |&lane, out| {
                skeleton.layout().joints[usize::from(lane)].put(out)
            });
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

fn get_body(input: &mut Reader<'_>, skin: &Skin, grid: Grid, version: u32) -> Result<Body> {
    let skeleton = skin.skeleton();
    Ok(match input.get()? {
        Level::ParentSpace => Body::Parent(motion::get(input, skeleton, grid, version)?),
        Level::ModelSpace => {
            let (motion, shears) =
                (motion::get(input, skeleton, grid, version)?, input.get::<Vec<Shear>>()?);
            shears.iter().try_for_each(|shear| skeleton.check_joint(shear.joint))?;
            let carried = if version == 1 { Vec::new() } else { get_carried(input, skeleton)? };
            Body::Model(motion, InModel { shears, carried })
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

/// As lanes, in rising order.
fn get_carried(input: &mut Reader<'_>, skeleton: &Skeleton) -> Result<Vec<u16>> {
    let mut is_carried = vec![false; skeleton.len()];
    for joint in input.get::<Vec<JointId>>()? {
        skeleton.check_joint(joint)?;
        is_carried[skeleton.layout().lane(joint)] = true;
    }
    let is_closed =
        skeleton.layout().still_subtrees(is_carried.iter().map(|is| !is).collect()) == is_carried;
    ensure!(is_closed, "a joint in model space is below one in parent space");
    Ok((0..skeleton.len() as u16).filter(|&lane| is_carried[usize::from(lane)]).collect())
}
