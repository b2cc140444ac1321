//! A rig's part of the report.

use std::io::{self, Write};

use serde::Serialize;
use sinew::Asset;

use crate::console::table;

/// Joints are named.
#[derive(Serialize)]
pub struct Rig<'a> {
    forward: [f32; 3],
    /// Pairs of a role and its joint.
    roles: Vec<(String, &'a str)>,
    springs: Vec<&'a str>,
    colliders: Vec<&'a str>,
    constraints: Vec<&'a str>,
    expressions: Vec<&'a str>,
    has_gaze: bool,
    bodies: Vec<&'a str>,
    takes: Vec<Take<'a>>,
}

/// A stretch that a matching database uses, in seconds.
#[derive(Serialize)]
struct Take<'a> {
    database: &'a str,
    clip: &'a str,
    start: f64,
    end: f64,
    tags: &'a [String],
}

impl<'a> Rig<'a> {
    pub fn new(asset: &'a Asset) -> Self {
        let rig = asset.rig();
        let name = |joint| asset.skeleton().name(joint);
        let takes = asset.databases().iter().flat_map(|database| {
            database.spans().map(|(clip, span, tags)| Take {
                database: database.name(),
                clip: clip.name(),
                start: span.start.seconds(),
                end: span.end.seconds(),
                tags,
            })
        });
        Self {
            takes: takes.collect(),
            bodies: rig.bodies.iter().map(|body| name(body.joint)).collect(),
            forward: rig.forward.into(),
            roles: rig.roles.iter().map(|&(role, joint)| (role.to_string(), name(joint))).collect(),
            springs: rig.springs.iter().map(|spring| name(spring.joint)).collect(),
            colliders: rig.colliders.iter().map(|collider| name(collider.joint)).collect(),
            constraints: rig.constraints.iter().map(|constraint| name(constraint.joint)).collect(),
            expressions: rig
                .expressions
                .iter()
                .map(|expression| expression.name.as_str())
                .collect(),
            has_gaze: rig.gaze.is_some(),
        }
    }

    pub fn write_tables(&self, out: &mut dyn Write) -> io::Result<()> {
        table(
            out,
            ["Role", "Joint"],
            self.roles.iter().map(|(role, joint)| [role.clone(), (*joint).into()]),
        )?;
        let lists = [
            ("springs", &self.springs),
            ("colliders", &self.colliders),
            ("constraints", &self.constraints),
            ("expressions", &self.expressions),
            ("ragdoll", &self.bodies),
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        let forward = (self.forward != [0.0, 0.0, 1.0])
            .then(|| ["forward".into(), format!("{:?}", self.forward)]);
        let gaze = self.has_gaze.then(|| ["gaze".into(), "yes".into()]);
        let rows =
            forward.into_iter().chain(lists.map(|(kind, names)| [kind.into(), names.join(", ")]));
        table(out, ["Rig", ""], rows.chain(gaze))?;
        let takes =
            self.takes.chunk_by(|a, b| (a.database, a.clip) == (b.database, b.clip)).map(|same| {
                let spans = Vec::from_iter(
                    same.iter().map(|take| format!("{:.1}-{:.1}", take.start, take.end)),
                );
                [
                    same[0].database.into(),
                    same[0].clip.into(),
                    same[0].tags.join(", "),
                    spans.join(", "),
                ]
            });
        table(out, ["Database", "Take", "Tags", "Seconds that are matched"], takes)
    }
}
