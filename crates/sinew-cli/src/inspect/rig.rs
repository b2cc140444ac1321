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
}

impl<'a> Rig<'a> {
    pub fn new(asset: &'a Asset) -> Self {
        let rig = asset.rig();
        let name = |joint| asset.skeleton().name(joint);
        Self {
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
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        let forward = (self.forward != [0.0, 0.0, 1.0])
            .then(|| ["forward".into(), format!("{:?}", self.forward)]);
        let gaze = self.has_gaze.then(|| ["gaze".into(), "yes".into()]);
        let rows =
            forward.into_iter().chain(lists.map(|(kind, names)| [kind.into(), names.join(", ")]));
        table(out, ["Rig", ""], rows.chain(gaze))
    }
}
