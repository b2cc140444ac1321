//! An asset in a few lines.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use sinew::machine::Machine;
use sinew::matching::Tags;
use sinew::{Asset, Buffers, Player, Skinning};
use sinew_convert::JointMap;

use crate::console::{printable, table};
use crate::numbers::{self, count};
use crate::pose;

/// How tall the rest pose is: by its visible meshes, or without any by its joints. Lone joints, such as
/// cameras, do not count.
pub fn height(asset: &Asset) -> Result<f32> {
    let (player, mut buffers) = (Player::new(asset), Buffers::new(asset, Skinning::Linear));
    let frame = player.evaluate(&mut buffers);
    let mut heights: Vec<f32> = pose::vertices(asset, &frame)?.iter().map(|p| p[1]).collect();
    if heights.is_empty() {
        let skeleton = asset.skeleton();
        let links = skeleton.joints().filter_map(|joint| Some([skeleton.parent(joint)?, joint]));
        heights.extend(links.flatten().map(|joint| frame.joint(joint).translation().y));
    }
    let extreme = |pick: fn(f32, f32) -> f32| heights.iter().copied().reduce(pick).unwrap_or(0.0);
    Ok(extreme(f32::max) - extreme(f32::min))
}

/// The file's name and size, then the asset's main figures.
pub fn describe(asset: &Asset, file: &Path) -> Result<String> {
    let mut text = printable(&file.display().to_string());
    if let Ok(metadata) = file.metadata() {
        text += &format!(" ({})", numbers::bytes(metadata.len() as usize));
    }
    text += &format!("\n  height   {}\n", numbers::length(height(asset)?));
    text += &format!("  joints   {}\n", asset.skeleton().len());
    text += &format!("  meshes   {}\n", meshes(asset));
    text += &format!("  clips    {}\n", clips(asset));
    if !asset.clips().is_empty() {
        let accuracies = asset.clips().iter().map(|clip| clip.accuracy());
        let at = accuracies.clone().map(|error| error.at_frames).fold(0.0, f32::max);
        let between = accuracies.map(|error| error.between_frames).fold(0.0, f32::max);
        let [at, between] = [at, between].map(numbers::length);
        text += &format!("  error    at most {at} at frames, {between} between them\n");
    }
    for database in asset.databases() {
        let seconds: f64 =
            database.spans().map(|(_, span, _)| (span.end - span.start).seconds()).sum();
        let speed = database.top_speed(Tags::NONE);
        text += &format!(
            "  matches  {} with {seconds:.0} s of takes, up to {speed:.1} m/s\n",
            printable(database.name())
        );
    }
    for machine in asset.machines() {
        text += &format!("  control  {}\n", controller(machine));
    }
    Ok(text)
}

/// A table for each retargeting. Files with the map of the one before are only named.
pub fn maps(maps: &[JointMap]) -> Result<String> {
    let mut out = Vec::new();
    for same in maps.chunk_by(|a, b| a.pairs == b.pairs) {
        let files: Vec<_> =
            same.iter().map(|map| printable(&map.file.display().to_string())).collect();
        write!(out, "Retargeted {}", files.join(", "))?;
        let rows = same[0]
            .pairs
            .iter()
            .map(|own| [own.role.clone(), own.source.clone(), own.target.clone()]);
        table(&mut out, ["Role", "Source joint", "Model joint"], rows)?;
        writeln!(out)?;
    }
    Ok(String::from_utf8(out)?)
}

/// A controller's name and main figures.
pub fn controller(machine: &Machine) -> String {
    let definition = machine.definition();
    let layers = definition.layers.iter();
    let inputs = definition.flags.len() + definition.triggers.len() + definition.floats.len();
    format!(
        "{} with {}, {}, {}, {}",
        printable(machine.name()),
        count(layers.len(), "layer", "layers"),
        count(layers.clone().map(|layer| layer.states.len()).sum(), "state", "states"),
        count(layers.map(|layer| layer.transitions.len()).sum(), "transition", "transitions"),
        count(inputs, "input", "inputs"),
    )
}

fn meshes(asset: &Asset) -> String {
    if asset.meshes().is_empty() {
        return "none".into();
    }
    let vertices = asset.meshes().iter().map(|mesh| mesh.geometry().positions.len()).sum();
    format!(
        "{} with {}, {}, {}",
        asset.meshes().len(),
        count(vertices, "vertex", "vertices"),
        count(asset.materials().len(), "material", "materials"),
        count(asset.textures().len(), "texture", "textures"),
    )
}

fn clips(asset: &Asset) -> String {
    let clips = asset.clips();
    if clips.is_empty() {
        return "none".into();
    }
    let seconds: f32 = clips.iter().map(|clip| clip.duration()).sum();
    let size = numbers::bytes(clips.iter().map(|clip| clip.size_in_bytes()).sum());
    format!("{} with {seconds:.2} s, {size} in memory", clips.len())
}
