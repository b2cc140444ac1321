//! One material of an `.mtl` file.

use std::collections::BTreeMap;

use super::map;
use super::statement::{Statement, escape};
use crate::error::Fault;

/// Statements that tune Phong shading, for which our materials have no place. Nearly every file
/// has them, so they get no warning.
const PHONG: [&str; 8] = ["ka", "ks", "ni", "tf", "illum", "sharpness", "km", "map_aat"];
/// Layers that Blender writes even where they are off.
const LAYERS: [&str; 5] = ["ps", "pc", "pcr", "aniso", "anisor"];
/// Each map's keyword, and ufbx's for it.
const MAPS: [(&str, &str); 10] = [
    ("map_kd", "map_Kd"),
    ("map_ke", "map_Ke"),
    ("map_d", "map_d"),
    ("map_pr", "map_Pr"),
    ("map_pm", "map_Pm"),
    ("norm", "norm"),
    ("map_norm", "norm"),
    ("map_kn", "norm"),
    ("bump", "bump"),
    ("map_bump", "bump"),
];

/// Statements as ufbx reads them, by keyword.
#[derive(Clone, Default)]
pub(super) struct Material(BTreeMap<&'static str, String>);

impl Material {
    /// Gives whether the statement is of a known kind. `locate` turns an image's path into one
    /// from the model's folder.
    pub fn set(
        &mut self,
        statement: &Statement,
        locate: &dyn Fn(&str) -> String,
    ) -> Result<bool, Fault> {
        let number = || statement.numbers(1).map(|numbers| numbers[0]);
        let keyword = &*statement.keyword;
        match keyword {
            "kd" => self.state("Kd", color(statement)?),
            "ke" => self.state("Ke", color(statement)?),
            "d" => self.state("d", number()?.to_string()),
            "pr" => self.state("Pr", number()?.to_string()),
            "pm" => self.state("Pm", number()?.to_string()),
            "tr" => self.imply("d", 1.0 - number()?),
            // The inverse of how Blender writes roughness.
            "ns" => self.imply("Pr", 1.0 - (number()? / 1000.0).clamp(0.0, 1.0).sqrt()),
            _ if LAYERS.contains(&keyword) => return Ok(keyword == "pcr" || number()? == 0.0),
            _ => match MAPS.iter().find(|map| map.0 == keyword) {
                Some((_, map)) => self.state(map, map::rewrite(statement, locate)?),
                None => return Ok(PHONG.contains(&keyword) || keyword.starts_with('#')),
            },
        }
        Ok(true)
    }

    fn state(&mut self, keyword: &'static str, value: String) {
        self.0.insert(keyword, value);
    }

    /// Sets a value unless the file states it directly.
    fn imply(&mut self, keyword: &'static str, value: f32) {
        self.0.entry(keyword).or_insert_with(|| value.to_string());
    }

    pub fn text(&self, name: &str) -> String {
        let statements = self.0.iter().map(|(keyword, value)| format!("{keyword} {value}\n"));
        format!("newmtl {}\n{}", escape(name), statements.collect::<String>())
    }
}

/// One number alone is a grey.
fn color(statement: &Statement) -> Result<String, Fault> {
    let numbers = statement.numbers(1)?;
    let [r, g, b] = super::vertices::padded(&numbers, numbers[0]);
    Ok(format!("{r} {g} {b}"))
}
