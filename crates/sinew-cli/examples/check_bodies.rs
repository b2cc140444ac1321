//! Puts real clips on every humanoid of the corpus, and measures what their bodies do: by their skinned vertices,
//! and by what the runtime makes of the same clips as a library.
//!
//! `cargo run --release --example check_bodies -- CORPUS CAPTURE`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sinew::glam::Vec3;
use sinew::rig::{Limb, Role, Segment, Side};
use sinew::skin::Vertices;
use sinew::{Asset, Buffers, Clip, Frame, Play, Player, Skinning, Time};
use sinew_convert::{Options, convert};

const SOURCE: &str = "gltf/quaternius-ual/AnimationLibrary_Godot_Standard.gltf";
const CLIPS: [&str; 6] =
    ["Walk_Loop", "Death01", "Fixing_Kneeling", "Pistol_Reload", "Roll", "Sitting_Enter"];
/// The corpus's barbarian is left out: its hair has vertices with no weights, which stay at the origin.
const MODELS: [&str; 14] = [
    "bbmod/character-v3.0/Character.bbmod",
    "dae/thinmatrix/model.dae",
    "fbx/ozz-pab/arnaud.fbx",
    "fbx/quaternius/KnightCharacter.fbx",
    "fbx/quaternius/Robot.fbx",
    "fbx/ufbx/maya_kenney_character_7700_binary.fbx",
    "gltf/gdquest-mannequiny/mannequiny.glb",
    "gltf/kaykit-adventurers/Knight.glb",
    "gltf/kaykit-adventurers/Mage.glb",
    "gltf/kaykit-animations/manny_med_mod.gltf",
    "gltf/khronos-cesiumman/CesiumMan.glb",
    "gltf/khronos-riggedfigure/RiggedFigure.glb",
    "gltf/raylib/robot.glb",
    "gltf/vrm-cryptovoxels/cryptovoxels.vrm",
];

/// How deep the body may go into the floor, in its height.
const SINK: f32 = 0.03;
/// Between the runtime's limbs and the converter's, in degrees.
const LIBRARY: f32 = 1.0;

/// What is measured of one frame.
struct Sample {
    /// The height of the lowest vertex.
    lowest: f32,
    /// The directions of both halves of each limb, where it has them.
    limbs: Vec<Vec3>,
}

fn main() -> Result<()> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let (corpus, capture) =
        paths.next().zip(paths.next()).context("give the corpus's folder and a capture")?;
    let folder = tempfile::tempdir()?;
    let source = CLIPS.into_iter().fold(Options::default(), Options::only_clip);
    let source = convert(corpus.join(SOURCE), &source)?.asset().clone();
    let files = [folder.path().join("source.sinew"), folder.path().join("capture.sinew")];
    source.save(&files[0])?;
    convert(capture, &Options::default())?.asset().save(&files[1])?;
    let library = convert(&files[0], &Options::default().clip_file(&files[1]).library(true))?;
    let mut failed = 0;
    for name in MODELS {
        let [sink, float, jerk, apart] =
            measure(&corpus.join(name), &files, &source, library.asset())?;
        let holds = sink <= SINK && apart <= LIBRARY;
        failed += usize::from(!holds);
        let verdict = if holds { "ok  " } else { "FAIL" };
        let [sink, float] = [sink * 100.0, float * 100.0];
        println!(
            "{verdict} {name}: sinks {sink:.1} %, floats {float:.1} %, jerks {jerk:.0}°, library {apart:.2}°"
        );
    }
    ensure!(failed == 0, "{failed} of {} models miss", MODELS.len());
    Ok(())
}

/// The worst of all frames: how deep the body sinks, and how high it floats where the source touches, in its
/// height; how much farther than the source's a limb turns in 1/30 s; and how far a library's limb is off.
fn measure(path: &Path, files: &[PathBuf; 2], source: &Asset, library: &Asset) -> Result<[f32; 4]> {
    let model = convert(path, &Options::default())?.asset().clone();
    let options = Options::default().clip_file(&files[0]).retarget(true).pack(true);
    let fitted = convert(path, &options)?.asset().clone();
    let bare = convert(path, &options.clip_file(&files[1]).plant_feet(false))?.asset().clone();
    let rest = heights(
        &model,
        &Player::new(&model).evaluate(&mut Buffers::new(&model, Skinning::Linear)),
    )?;
    let floor = rest.iter().copied().fold(f32::MAX, f32::min);
    let height = rest.iter().copied().fold(f32::MIN, f32::max) - floor;
    let mut worst = [0.0_f32; 4];
    for (acted, fitted) in source.clips().iter().zip(fitted.clips()) {
        let times: Vec<_> = acted.frame_times().collect();
        let rate = acted.frame_rate();
        let [acted, found] = [samples(source, acted, &times)?, samples(&model, fitted, &times)?];
        let mut own = [0.0_f32; 3];
        for (acted, found) in acted.iter().zip(&found) {
            own[0] = own[0].max((floor - found.lowest) / height);
            own[1] = own[1].max(if acted.lowest < 0.005 {
                (found.lowest - floor) / height
            } else {
                0.0
            });
        }
        for (acted, found) in acted.windows(2).zip(found.windows(2)) {
            own[2] = own[2]
                .max((apart(&found[0], &found[1]) - apart(&acted[0], &acted[1])) * rate / 30.0);
        }
        if std::env::args().any(|word| word == "-v") {
            println!("     {}: {own:.3?}", fitted.name());
        }
        (0..3).for_each(|index| worst[index] = worst[index].max(own[index]));
    }
    let skeleton_only = model.without_meshes();
    for (converted, stored) in bare.clips().iter().zip(library.clips()) {
        let times: Vec<_> = converted.frame_times().collect();
        let pairs = samples(&skeleton_only, converted, &times)?.into_iter().zip(samples(
            &skeleton_only,
            &model.retarget(stored)?,
            &times,
        )?);
        worst[3] =
            pairs.map(|(converted, played)| apart(&converted, &played)).fold(worst[3], f32::max);
    }
    Ok(worst)
}

/// In degrees, for the limb that differs most.
fn apart(a: &Sample, b: &Sample) -> f32 {
    a.limbs
        .iter()
        .zip(&b.limbs)
        .map(|(a, b)| a.cross(*b).length().atan2(a.dot(*b)).to_degrees())
        .fold(0.0, f32::max)
}

fn samples(model: &Asset, clip: &Clip, times: &[Time]) -> Result<Vec<Sample>> {
    let mut player = Player::new(model);
    let mut buffers = Buffers::new(model, Skinning::Linear);
    player.play(clip, Play::once())?;
    let sample = |time: &Time| {
        player.seek(time.seconds())?;
        let frame = player.evaluate(&mut buffers);
        let place = |role| Some(frame.joint(model.rig().joint(role)?).translation());
        let bone = |limb, side: Side, from, to| {
            Some(place(Role::Limb(limb, side, to))? - place(Role::Limb(limb, side, from))?)
        };
        let limbs = Limb::ALL.into_iter().flat_map(|(limb, side)| {
            [
                bone(limb, side, Segment::Upper, Segment::Lower),
                bone(limb, side, Segment::Lower, Segment::End),
            ]
        });
        let lowest = heights(model, &frame)?.into_iter().fold(f32::MAX, f32::min);
        Ok(Sample { lowest, limbs: limbs.flatten().collect() })
    };
    times.iter().map(sample).collect()
}

/// Those of the body's vertices: not of scenery, a cape, or what a hand holds.
fn heights(model: &Asset, frame: &Frame<'_>) -> Result<Vec<f32>> {
    let skeleton = model.skeleton();
    let is_flesh = |joint| {
        let mut names = std::iter::successors(Some(joint), |&joint| skeleton.parent(joint))
            .map(|joint| skeleton.name(joint));
        let is_prop = names
            .clone()
            .any(|name| ["slot", "Cape", "arme", "pagne"].iter().any(|word| name.contains(word)));
        !is_prop
            && names.any(|name| {
                model.rig().roles.iter().any(|&(_, joint)| skeleton.name(joint) == name)
            })
    };
    let bones: Vec<_> = model.skin().bones().map(|bone| is_flesh(bone.joint)).collect();
    let mut vertices = Vertices::default();
    let mut heights = Vec::new();
    for mesh in model.meshes() {
        frame.skin(mesh, &mut vertices)?;
        let is_flesh =
            |index| mesh.binding().influences(index).all(|(bone, _)| bones[usize::from(bone)]);
        let flesh = vertices.positions().iter().enumerate().filter(|&(index, _)| is_flesh(index));
        heights.extend(flesh.map(|(_, position)| position[1]));
    }
    Ok(heights)
}
