//! `VRMC_node_constraint`.

use sinew::glam::Vec3;
use sinew::limits;
use sinew::rig::{Constraint, ConstraintKind, Rig};

use super::{File, parse};
use crate::error::{Fault, fault};
use crate::read::gltf::schema::{Link, objects};
use crate::warning::Warning;

objects! {
    Kinds {
        roll: Option<Settings>,
        aim: Option<Settings>,
        rotation: Option<Settings>,
    }
    Settings {
        source: Link,
        #[serde(alias = "rollAxis", alias = "aimAxis")]
        axis: String,
        weight: Option<f32>,
    }
}

pub(super) fn read(file: &File<'_>, rig: &mut Rig, _: &mut Vec<Warning>) -> Result<(), Fault> {
    let mut all = Vec::new();
    for (index, node) in file.document.nodes.iter().enumerate() {
        let (kind, settings) = match parse(&node.extensions.constraint["constraint"])? {
            Some(Kinds { roll: Some(roll), .. }) => (ConstraintKind::Roll(axis(&roll.axis)?), roll),
            Some(Kinds { aim: Some(aim), .. }) => (ConstraintKind::Aim(axis(&aim.axis)?), aim),
            Some(Kinds { rotation: Some(rotation), .. }) => (ConstraintKind::Rotation, rotation),
            _ => continue,
        };
        let weight = settings.weight.unwrap_or(1.0).clamp(0.0, 1.0);
        let joints = file.joint(Link(Some(index)))?.zip(file.joint(settings.source)?);
        all.extend(joints.map(|(joint, source)| Constraint { joint, source, kind, weight }));
    }
    limits::check("constraints", all.len(), limits::CONSTRAINTS)?;
    rig.constraints = in_order(file, all)?;
    Ok(())
}

fn axis(name: &str) -> Result<Vec3, Fault> {
    let letter = name.trim_start_matches("Positive").trim_start_matches("Negative");
    let index = ["X", "Y", "Z"].iter().position(|&axis| axis == letter);
    let axis = Vec3::AXES[index.ok_or_else(|| fault!("{name:?} is no axis"))?];
    Ok(if name.starts_with("Negative") { -axis } else { axis })
}

/// Each after those that turn a joint that it reads.
fn in_order(file: &File<'_>, mut waiting: Vec<Constraint>) -> Result<Vec<Constraint>, Fault> {
    let mut is_waiting = vec![false; file.nodes.len()];
    waiting.iter().for_each(|constraint| is_waiting[constraint.joint.index()] = true);
    let mut ordered = Vec::new();
    while let Some(first) = waiting.first().copied() {
        let before = ordered.len();
        ordered.extend(waiting.extract_if(
            ..,
            |&mut Constraint { joint, source, kind, .. }| {
                let is_aim = matches!(kind, ConstraintKind::Aim(_));
                let above =
                    file.lineage(joint).chain(file.lineage(source)).filter(|&above| above != joint);
                let mut read = above.take(if is_aim { usize::MAX } else { 0 }).chain([source]);
                is_waiting[joint.index()] = read.any(|other| is_waiting[other.index()]);
                !is_waiting[joint.index()]
            },
        ));
        if ordered.len() == before {
            return Err(fault!(
                "that of node {:?} depends on a circle of them",
                file.node(first.joint).name
            ));
        }
    }
    Ok(ordered)
}
