//! Retargets real clips with no written map, and measures the result by joints that are named here.
//!
//! `cargo run --release --example check_retarget -- CORPUS [-v]`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sinew::glam::Vec3;
use sinew::pose::{ModelPose, Pose};
use sinew::{Asset, Clip, Time};
use sinew_convert::{Options, convert};

/// A file, the way that it faces along Z, and its left arm's three joints and its left leg's four.
struct Rig(&'static str, f32, [&'static str; 7]);

const MIXAMO: [&str; 7] =
    ["LeftArm", "LeftForeArm", "LeftHand", "LeftUpLeg", "LeftLeg", "LeftFoot", "LeftToeBase"];
const KNIGHT: Rig = Rig(
    "gltf/kaykit-adventurers/Knight.glb",
    1.0,
    ["upperarm.l", "lowerarm.l", "wrist.l", "upperleg.l", "lowerleg.l", "foot.l", "toes.l"],
);
const UAL: Rig = Rig(
    "gltf/quaternius-ual/AnimationLibrary_Godot_Standard.gltf",
    1.0,
    [
        "DEF-upper_arm.L",
        "DEF-forearm.L",
        "DEF-hand.L",
        "DEF-thigh.L",
        "DEF-shin.L",
        "DEF-foot.L",
        "DEF-toe.L",
    ],
);
const CMU: Rig = Rig("bvh/cmu-via-assimp/01_01.bvh", 1.0, MIXAMO);
const CMU_LONG: Rig = Rig("bvh/cmu-via-assimp/01_03.bvh", 1.0, MIXAMO);
const CAPTURE: Rig = Rig("bvh/pymo/AV_8Walk_Meredith_HVHA_Rep1.bvh", 1.0, MIXAMO);
const PAB: Rig = Rig(
    "fbx/ozz-pab/walk.fbx",
    1.0,
    ["LeftArm", "LeftForeArm", "Lefthand", "LeftUpLeg", "LeftLeg", "LeftFoot", "LeftFootThumb1"],
);
const VRM: Rig = Rig(
    "gltf/vrm-cryptovoxels/cryptovoxels.vrm",
    -1.0,
    ["Left arm", "Left elbow", "Left wrist", "Left leg", "Left knee", "Left ankle", "Left toe"],
);
const MANNEQUIN: Rig = Rig(
    concat!(env!("CARGO_MANIFEST_DIR"), "/../sinew-mannequin/assets/mannequin.glb"),
    1.0,
    ["UpperArm.L", "Forearm.L", "Hand.L", "Thigh.L", "Shin.L", "Foot.L", "Toe.L"],
);

/// In degrees.
const AIM: f32 = 5.0;
/// As a share of the model's height.
const FEET: f32 = 0.01;

/// For each frame, the left side's seven joints and the right side's.
type Frames = Vec<[[Vec3; 7]; 2]>;

fn main() -> Result<()> {
    let corpus = PathBuf::from(std::env::args_os().nth(1).context("give the corpus's folder")?);
    let pairs = [
        (UAL, KNIGHT),
        (KNIGHT, UAL),
        (CMU, KNIGHT),
        (CMU, UAL),
        (CMU_LONG, KNIGHT),
        (CMU_LONG, UAL),
        (CAPTURE, KNIGHT),
        (CAPTURE, VRM),
        (UAL, MANNEQUIN),
        (PAB, MANNEQUIN),
        (PAB, VRM),
    ];
    let mut failed = 0;
    for (source, target) in &pairs {
        let [aim, slide, sink] = measure(&corpus, source, target)?;
        let holds = aim <= AIM && slide <= FEET && sink <= FEET;
        failed += usize::from(!holds);
        let [from, to] =
            [source, target].map(|rig| Path::new(rig.0).file_name().unwrap_or_default().display());
        let (verdict, slide, sink) =
            (if holds { "ok  " } else { "FAIL" }, slide * 100.0, sink * 100.0);
        println!("{verdict} {from} on {to}: limbs {aim:.2}°, slide {slide:.2} %, sink {sink:.2} %");
    }
    ensure!(failed == 0, "{failed} of {} pairs miss", pairs.len());
    Ok(())
}

/// The worst of all clips: a limb's angle before feet are planted, and then their slide and sink.
fn measure(corpus: &Path, source: &Rig, target: &Rig) -> Result<[f32; 3]> {
    let load = |rig: &Rig, options: &Options| {
        Ok::<_, anyhow::Error>(convert(corpus.join(rig.0), options)?.asset().clone())
    };
    let (own, model) = (load(source, &Options::default())?, load(target, &Options::default())?);
    let options = Options::default().clip_file(corpus.join(source.0)).retarget(true).pack(true);
    let (bare, planted) =
        (load(target, &options.clone().plant_feet(false))?, load(target, &options)?);
    let heights =
        model.meshes().iter().flat_map(|mesh| &mesh.geometry().positions).map(|own| own[1]);
    let height = heights.fold(0.0, f32::max);
    let rest = places(&ModelPose::new(model.skeleton()), target)?;
    let mut worst = [0.0_f32; 3];
    for ((clip, bare), planted) in own.clips().iter().zip(bare.clips()).zip(planted.clips()) {
        let from = frames(clip, clip, source)?;
        let floor = floor(&own, &from, source)?;
        let [slide, sink] = feet(&from, &frames(planted, clip, target)?, floor, &rest, clip);
        let found = [aim(&from, &frames(bare, clip, target)?), slide / height, sink / height];
        if std::env::args().any(|word| word == "-v")
            && (found[0] > AIM || found[1].max(found[2]) > FEET)
        {
            println!("     {}: {found:.3?}", clip.name());
        }
        worst = [0, 1, 2].map(|at| worst[at].max(found[at]));
    }
    Ok(worst)
}

/// As if the rig faced +Z.
fn places(pose: &ModelPose, Rig(_, facing, names): &Rig) -> Result<[[Vec3; 7]; 2]> {
    let mut places = [[Vec3::ZERO; 7]; 2];
    for (index, left) in names.iter().enumerate() {
        let right = left
            .replace("Lefthand", "LeftHand")
            .replace("Left", "Right")
            .replace(".l", ".r")
            .replace(".L", ".R");
        for (side, name) in places.iter_mut().zip([left, &*right]) {
            side[index] = pose.joint(pose.skeleton().joint(name)?).translation()
                * Vec3::new(*facing, 1.0, *facing);
        }
    }
    Ok(places)
}

fn frames(clip: &Clip, timing: &Clip, rig: &Rig) -> Result<Frames> {
    let (mut pose, mut model) = (Pose::new(clip.skeleton()), ModelPose::new(clip.skeleton()));
    let frame = |time: Time| {
        clip.sample_model_at(time, &mut pose, &mut model)?;
        places(&model, rig)
    };
    timing.frame_times().map(frame).collect()
}

fn aim(source: &Frames, target: &Frames) -> f32 {
    let sides = source.as_flattened().iter().zip(target.as_flattened());
    let angles = sides.flat_map(|(a, b)| {
        [0, 1, 3, 4].map(|at| (a[at + 1] - a[at]).angle_between(b[at + 1] - b[at]))
    });
    angles.fold(0.0, f32::max).to_degrees()
}

/// The heights of a standing ankle and ball: at rest for a model, and else the lower quartile.
fn floor(asset: &Asset, frames: &Frames, rig: &Rig) -> Result<[f32; 2]> {
    let rest = places(&ModelPose::new(asset.skeleton()), rig)?;
    Ok([5, 6].map(|joint| {
        let mut heights: Vec<_> = frames.as_flattened().iter().map(|side| side[joint].y).collect();
        heights.sort_by(f32::total_cmp);
        if asset.meshes().is_empty() { heights[heights.len() / 4] } else { rest[0][joint].y }
    }))
}

/// A foot is planted on its lower joint while that is within 2 % of a leg from the floor, and keeps one
/// speed for a tenth of a second. That is 0, or the ground's in a walk or a run on the spot; the
/// target's ground goes by its legs. A foot that skates in the source's other clips is not planted.
fn feet(
    source: &Frames,
    target: &Frames,
    floor: [f32; 2],
    rest: &[[Vec3; 7]; 2],
    clip: &Clip,
) -> [f32; 2] {
    let leg = |side: &[Vec3; 7]| side[3].distance(side[4]) + side[4].distance(side[5]);
    let (length, span) = (leg(&source[0][0]), (clip.frame_rate() / 10.0).ceil() as usize);
    let goes =
        ["Walk", "Run", "Jog", "Sprint", "Fwd"].iter().any(|word| clip.name().contains(word));
    let on_the_spot =
        goes && source[source.len() - 1][0][3].distance(source[0][0][3]) < length * 0.1;
    let (mut slide, mut sink) = (0.0_f32, 0.0_f32);
    for (side, point) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let height = |frame: usize, point: usize| source[frame][side][5 + point].y - floor[point];
        let [from, to] = [source, target]
            .map(|frames| Vec::from_iter(frames.iter().map(|own| own[side][5 + point])));
        let is_down = |frame| {
            height(frame, point).abs() < length * 0.02
                && height(frame, point) <= height(frame, 1 - point) + length * 0.005
        };
        let step = |frame: usize| (from[frame.max(1)] - from[frame.max(1) - 1]) * clip.frame_rate();
        let is_steady = |start: usize, frame| {
            let ground = if on_the_spot && step(start).length() > length * 0.5 {
                step(start)
            } else {
                Vec3::ZERO
            };
            step(frame).distance(ground) < length * 0.15 + ground.length() * 0.1
        };
        let mut start = 0;
        while start + span < from.len() {
            let run = (start..from.len())
                .take_while(|&frame| is_down(frame) && is_steady(start, frame))
                .count();
            for frame in (start..start + run).filter(|_| run > span) {
                let moved =
                    (to[frame] - to[start]) - (from[frame] - from[start]) * leg(&rest[0]) / length;
                slide = slide.max(moved.x.hypot(moved.z));
                sink = sink.max(rest[side][5 + point].y - to[frame].y);
            }
            start += run.max(1);
        }
    }
    [slide, sink]
}
