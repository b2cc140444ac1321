//! What the converter can be asked to do.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use sinew::mesh::Binding;
use sinew::{Asset, Controller};
use sinew_convert::{Cause, Files, Progress, Warning};

use crate::files::Inputs;
use crate::host;
use crate::settings::Settings;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Deserialize)]
struct Job {
    files: Inputs,
    task: Task,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Task {
    Convert {
        model: PathBuf,
        clips: Vec<PathBuf>,
        controller: Vec<PathBuf>,
        settings: Value,
    },
    Encode {
        asset: PathBuf,
        name: PathBuf,
    },
    Draw {
        asset: PathBuf,
    },
    /// Tells the files that have a role of their own from side files.
    Sort {
        names: Vec<PathBuf>,
    },
}

pub fn run(length: usize) -> Result<Value> {
    let Job { files, task } = serde_json::from_slice(&host::read(0, length)?)?;
    let load = |path: &Path| -> Result<Asset> { Ok(Asset::from_bytes(&files.read(path)?)?) };
    match task {
        Task::Convert { model, clips, controller, settings } => {
            convert(&files, &model, &clips, &controller, &serde_json::from_value(settings)?)
        }
        Task::Encode { asset, name } => encode(&load(&asset)?, &name),
        Task::Draw { asset } => {
            Ok(load(&asset)?.machines().iter().map(sinew_machine::to_svg).collect())
        }
        Task::Sort { names } => names.iter().map(|name| role(&files, name)).collect(),
    }
}

fn convert(
    files: &Inputs,
    model: &Path,
    clips: &[PathBuf],
    controller: &[PathBuf],
    settings: &Settings,
) -> Result<Value> {
    let conversion = sinew_convert::convert_from(files, model, &settings.options(clips), report)?;
    let mut warnings = Vec::from_iter(conversion.warnings().iter().map(describe));
    let mut asset = conversion.asset().clone();
    if !controller.is_empty() {
        asset = attach(&asset, files, controller, settings, &mut warnings)?;
    }
    host::write(&asset.to_bytes()?);
    Ok(json!({ "warnings": warnings, "summary": summary(&asset) }))
}

fn summary(asset: &Asset) -> Value {
    let vertices = |is_skinned: bool| -> usize {
        let meshes = asset.meshes().iter();
        let meshes =
            meshes.filter(|mesh| is_skinned != matches!(mesh.binding(), Binding::Rigid(_)));
        meshes.map(|mesh| mesh.geometry().positions.len()).sum()
    };
    json!({ "skinnedVertices": vertices(true), "rigidVertices": vertices(false), "clips": asset.clips().len() })
}

/// A browser has no folders to search.
pub fn for_browser(message: &str) -> String {
    message.replace(&Cause::MissingFile.cure(), "choose or drop it together with the model")
}

fn report(Progress { stage, item, done, total, .. }: Progress<'_>) {
    host::send(
        &json!({ "progress": { "stage": stage, "item": item, "done": done, "total": total } }),
    );
}

/// The controller goes first, in place of any of its name.
fn attach(
    asset: &Asset,
    files: &Inputs,
    sources: &[PathBuf],
    settings: &Settings,
    warnings: &mut Vec<Value>,
) -> Result<Asset> {
    let source = sinew_machine::load_with(sources, &|path| files.read(path))?;
    let found = source.check(Some(asset));
    if found.has_errors() || settings.is_strict() && !found.is_empty() {
        return Err(found.into());
    }
    let machine = source.machine();
    Controller::new(asset, machine)?;
    warnings.extend(found.iter().map(|lint| {
        let message = format!("{}:{}: {}", lint.file.display(), lint.line, lint.message);
        json!({ "file": lint.file, "item": "controller", "name": machine.name(), "cause": "lint", "message": message })
    }));
    let others = asset.machines().iter().filter(|other| other.name() != machine.name());
    Ok(asset.to_builder().set_machines([machine].into_iter().chain(others).cloned()).build()?)
}

fn encode(asset: &Asset, name: &Path) -> Result<Value> {
    let encoded = sinew_convert::encode(asset, name)?;
    encoded.files().for_each(|(_, bytes)| host::write(bytes));
    let names = Vec::from_iter(encoded.files().map(|(name, _)| name));
    let warnings = Vec::from_iter(encoded.warnings().iter().map(describe));
    Ok(json!({ "names": names, "warnings": warnings }))
}

fn role(files: &Inputs, name: &Path) -> Result<Value> {
    let extension = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Ok(json!(match &*extension {
        "toml" if sinew_convert::names_a_model(&files.read(name)?) => "recipe",
        "toml" | "fsm" => "controller",
        "bvh" | "bbanim" | "vrma" => "clips",
        _ if sinew_convert::is_readable(name) => "model",
        _ => "side",
    }))
}

fn describe(warning: &Warning) -> Value {
    json!({
        "file": warning.file,
        "item": <&str>::from(warning.item),
        "name": warning.name,
        "cause": <&str>::from(&warning.cause),
        "message": for_browser(&warning.to_string()),
    })
}
