//! Expressions and the gaze.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use sinew::glam::Vec3;
use sinew::limits;
use sinew::rig::{self, Gaze, GazeRange, Rig, Suppression};

use super::{File, Vector0x, bones};
use crate::error::{Fault, fault, listed};
use crate::read::gltf::schema::{Link, objects};
use crate::warning::{Cause, Item, Warning};

/// VRM 0.x's presets that 1.0 has renamed.
const RENAMED: [(&str, &str); 14] = [
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

objects! {
    Expressions {
        preset: BTreeMap<String, Expression>,
        custom: BTreeMap<String, Expression>,
    }
    // It has the fields of both versions, as do those below.
    Expression {
        name: String,
        preset_name: String,
        is_binary: bool,
        #[serde(alias = "binds")]
        morph_target_binds: Vec<Bind>,
        #[serde(alias = "materialValues")]
        material_color_binds: Vec<IgnoredAny>,
        texture_transform_binds: Vec<IgnoredAny>,
        override_mouth: String,
        override_blink: String,
        override_look_at: String,
    }
    Bind {
        node: Link,
        mesh: Link,
        index: Link,
        weight: f32,
    }
    LookAt {
        #[serde(rename = "type", alias = "lookAtTypeName")]
        kind: Option<String>,
        offset_from_head_bone: Option<[f32; 3]>,
        first_person_bone_offset: Option<Vector0x>,
        #[serde(alias = "lookAtHorizontalInner")]
        range_map_horizontal_inner: RangeMap,
        #[serde(alias = "lookAtHorizontalOuter")]
        range_map_horizontal_outer: RangeMap,
        #[serde(alias = "lookAtVerticalDown")]
        range_map_vertical_down: RangeMap,
        #[serde(alias = "lookAtVerticalUp")]
        range_map_vertical_up: RangeMap,
    }
    RangeMap {
        #[serde(alias = "xRange")]
        input_max_value: Option<f32>,
        #[serde(alias = "yRange")]
        output_scale: Option<f32>,
    }
}

pub(super) fn read_expressions(
    file: &File<'_>,
    rig: &mut Rig,
    warnings: &mut Vec<Warning>,
) -> Result<(), Fault> {
    let all: Vec<_> = match file.get::<Expressions>("VRMC_vrm/expressions")? {
        Some(all) => all.preset.into_iter().chain(all.custom).collect(),
        None => {
            let groups: Vec<Expression> =
                file.get("VRM/blendShapeMaster/blendShapeGroups")?.unwrap_or_default();
            groups.into_iter().map(|group| (name_0x(&group), group)).collect()
        }
    };
    limits::check("expressions", all.len(), limits::EXPRESSIONS)?;
    for (name, expression) in &all {
        let binds = expression.morph_target_binds.iter().map(|bind| morphs(file, bind));
        let binds =
            binds.collect::<Result<Vec<_>, _>>().map_err(|fault| fault!("{name:?}: {fault}"))?;
        let mut made = rig::Expression::new(name, binds.concat());
        made.is_binary = expression.is_binary;
        made.suppresses =
            [&expression.override_mouth, &expression.override_blink, &expression.override_look_at]
                .map(|name| suppression(name));
        rig.expressions.push(made);
    }
    let has_looks = |(_, it): &&(String, Expression)| {
        !(it.material_color_binds.is_empty() && it.texture_transform_binds.is_empty())
    };
    let lost = listed(all.iter().filter(has_looks).map(|(name, _)| name.as_str()));
    if !lost.is_empty() {
        let loss = format!("what the expressions {lost} do to colours and textures is left out");
        warnings.push(Cause::Unsupported(loss).about(Item::Material, ""));
    }
    Ok(())
}

fn name_0x(group: &Expression) -> String {
    let preset = group.preset_name.to_lowercase();
    match RENAMED.iter().find(|(old, _)| *old == preset) {
        Some((_, new)) => new.to_string(),
        None if preset.is_empty() || preset == "unknown" => group.name.clone(),
        None => preset,
    }
}

fn suppression(name: &str) -> Suppression {
    match name {
        "block" => Suppression::Block,
        "blend" => Suppression::Blend,
        _ => Suppression::None,
    }
}

/// VRM 0.x names a mesh, for all nodes that hold it, and counts in percent.
fn morphs(file: &File<'_>, bind: &Bind) -> Result<Vec<(usize, f32)>, Fault> {
    let nodes = &file.document.nodes;
    let (holders, weight): (Vec<_>, _) = match bind.mesh.0 {
        Some(mesh) => (
            (0..nodes.len()).filter(|&node| nodes[node].mesh.0 == Some(mesh)).collect(),
            bind.weight / 100.0,
        ),
        None => (
            bind.node.find("node", nodes)?.map(|(node, _)| node).into_iter().collect(),
            bind.weight,
        ),
    };
    let Some(index) = bind.index.0 else { return Ok(Vec::new()) };
    let shown = holders.into_iter().filter(|&node| file.places[node].shown);
    let morph = |node: usize| {
        let morph = file.morphs[node].clone().nth(index);
        morph
            .map(|morph| (morph, weight))
            .ok_or_else(|| fault!("node {node} has no morph target {index}"))
    };
    shown.map(morph).collect()
}

pub(super) fn read_gaze(file: &File<'_>, rig: &mut Rig, _: &mut Vec<Warning>) -> Result<(), Fault> {
    let look_at: Option<LookAt> = file.get("VRMC_vrm/lookAt")?.or(file.get("VRM/firstPerson")?);
    let Some(look_at) = look_at else { return Ok(()) };
    let joints = bones::by_name(file)?;
    let Some(&head) = joints.get("head") else { return Ok(()) };
    let turns_eyes = look_at.kind.as_ref().is_none_or(|kind| kind.eq_ignore_ascii_case("bone"));
    let eyes = ["leftEye", "rightEye"].map(|name| joints.get(name).copied().filter(|_| turns_eyes));
    if turns_eyes && eyes == [None; 2] {
        return Ok(());
    }
    let range = |map: &RangeMap| GazeRange {
        input: map.input_max_value.unwrap_or(90.0).abs().to_radians(),
        output: if turns_eyes {
            map.output_scale.unwrap_or(10.0).to_radians()
        } else {
            map.output_scale.unwrap_or(1.0)
        },
    };
    let origin = look_at
        .offset_from_head_bone
        .map(Vec3::from)
        .or(look_at.first_person_bone_offset.map(|it| it.offset()));
    rig.gaze = Some(Gaze {
        head,
        origin: origin.unwrap_or(Vec3::Y * 0.06),
        eyes,
        inward: range(&look_at.range_map_horizontal_inner),
        outward: range(&look_at.range_map_horizontal_outer),
        down: range(&look_at.range_map_vertical_down),
        up: range(&look_at.range_map_vertical_up),
    });
    Ok(())
}
