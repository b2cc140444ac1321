//! The hero's asset: a humanoid with the demo character's takes and its attack. A game would keep this recipe in its
//! assets folder, and load that.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_sinew::sinew::Asset;
use sinew_convert::{Disk, Files, Options};

const RECIPE: &str = r#"
model = MODEL
sources = [{ file = "attack.glb", retarget = true }]
clips = { Strike = "DemoAttack" }
matching.Locomotion.takes = ["takes.glb"]
"#;

pub fn convert(model: Option<PathBuf>) -> Result<Asset> {
    let mannequin = sinew_mannequin::unarmed();
    let attack = Asset::builder(mannequin.skeleton())
        .clip(mannequin.clip("Attack")?.with_name("DemoAttack"));
    let model = model.unwrap_or("mannequin.glb".into());
    let made = [
        ("hero.toml", RECIPE.replace("MODEL", &toml_string(&model)).into_bytes()),
        ("mannequin.glb", glb(&mannequin)?),
        ("attack.glb", glb(&attack.build()?)?),
        ("takes.glb", glb(&sinew_mannequin::takes())?),
    ];
    let files = |path: &Path| match made.iter().find(|(name, _)| path == Path::new(name)) {
        Some((_, bytes)) => Ok(bytes.clone()),
        None => Disk.read(path),
    };
    let conversion = sinew_convert::convert_from(&files, "hero.toml", &Options::default(), |_| {})?;
    conversion.warnings().iter().for_each(|warning| warn!("{warning}"));
    Ok(conversion.asset().clone())
}

fn glb(asset: &Asset) -> Result<Vec<u8>> {
    let encoded = sinew_convert::encode(asset, "asset.glb")?;
    Ok(encoded.files().flat_map(|(_, bytes)| bytes).copied().collect())
}

/// With every letter escaped, so that no name can be taken for TOML.
fn toml_string(path: &Path) -> String {
    let escaped = path
        .to_string_lossy()
        .chars()
        .map(|letter| format!("\\U{:08X}", u32::from(letter)))
        .collect::<String>();
    format!("\"{escaped}\"")
}
