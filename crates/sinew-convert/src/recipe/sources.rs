//! A recipe's `sources`.

use std::path::PathBuf;

use sinew_machine::settings::{Table, Text, Value};

use super::{Result, entries, positive};
use crate::Up;
use crate::anatomy::Role;
use crate::clips::Further;
use crate::retarget::{Corrections, Retargeting};

const KEYS: &[&str] = &["file", "scale", "up", "ignore", "retarget"];
const RETARGET_KEYS: &[&str] = &["reference", "plant-feet", "roles", "map"];

/// `file` gives the path that a value names.
pub(super) fn read_all(
    root: &Table,
    file: &dyn Fn(&Value) -> Result<PathBuf>,
) -> Result<Vec<Further>> {
    let model_roles = roles(root)?;
    let source = |value: &Value| {
        if value.as_table().is_none() {
            return Ok(Further::new(file(value)?, None));
        }
        let own = value.table_of(&[KEYS, RETARGET_KEYS])?;
        let retarget = own.read("retarget", Value::switch)?;
        let needing = RETARGET_KEYS.iter().find_map(|key| Some((key, own.get(key)?)));
        if let (None, Some((key, value))) = (retarget, needing) {
            return Err(value
                .place
                .error(format!("{key} is for retargeting; add retarget = true")));
        }
        let map =
            entries(own, "map")?.iter().map(|(joint, from)| Ok((joint.clone(), from.text()?)));
        let retargeting = Retargeting {
            reference: own.read("reference", file)?,
            plant_feet: own.read("plant-feet", Value::switch)?.unwrap_or(true),
            corrections: Corrections {
                roles: [roles(own)?, model_roles.clone()],
                map: map.collect::<Result<_>>()?,
            },
        };
        Ok(Further {
            file: file(own.require("file", &value.place)?)?,
            up: own.read("up", up)?,
            scale: own.read("scale", positive)?,
            ignored: own.items("ignore").iter().map(Value::text).collect::<Result<_>>()?,
            retargeting: retarget.unwrap_or(false).then_some(retargeting),
        })
    };
    root.items("sources").iter().map(source).collect()
}

pub(super) fn up(value: &Value) -> Result<Up> {
    value.choice("axis", &[("y", Up::Y), ("z", Up::Z), ("Y", Up::Y), ("Z", Up::Z)])
}

pub(super) fn roles(table: &Table) -> Result<Vec<(Role, Text)>> {
    let (all, names): (Vec<_>, Vec<_>) = Role::all().map(|role| (role, role.to_string())).unzip();
    let role = |(name, joint): &(Text, Value)| {
        Ok((all[name.find("role", names.iter().map(String::as_str))?], joint.text()?))
    };
    entries(table, "roles")?.iter().map(role).collect()
}
