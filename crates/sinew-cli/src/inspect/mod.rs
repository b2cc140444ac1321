//! `sinew inspect`

mod clips;
mod rig;

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;
use sinew::machine::Machine;
use sinew::mesh::{self, Alpha, Topology};
use sinew::{Asset, Skeleton};
use sinew_convert::Gait;

use crate::console::{self, Console, printable, table};
use crate::source::Source;
use crate::{numbers, summary, warnings};
use clips::Clip;
use rig::Rig;

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

pub fn run(args: &Args, console: Console) -> Result<()> {
    let conversion = args.source.convert(console)?;
    let asset = conversion.asset();
    let report =
        Report { warnings: warnings::to_json(conversion.warnings()), ..Report::new(asset)? };
    if args.json {
        return console::print_json(&report);
    }
    let summary = summary::describe(asset, &args.source.file)?;
    console::print(|out| {
        write!(out, "{summary}")?;
        write_tree(out, asset.skeleton())?;
        report.write_tables(out)
    })
}

/// Lengths are in metres, times in seconds and sizes in bytes; items name others by index.
#[derive(Serialize)]
struct Report<'a> {
    height: f32,
    joints: Vec<Joint<'a>>,
    meshes: Vec<Mesh<'a>>,
    materials: Vec<Material<'a>>,
    textures: Vec<Texture<'a>>,
    morphs: Vec<Morph<'a>>,
    rig: Rig<'a>,
    clips: Vec<Clip<'a>>,
    masks: Vec<&'a str>,
    controllers: Vec<Controller<'a>>,
    warnings: Vec<warnings::Json<'a>>,
}

#[derive(Serialize)]
struct Joint<'a> {
    name: &'a str,
    parent: Option<usize>,
}

#[derive(Serialize)]
struct Mesh<'a> {
    name: &'a str,
    vertices: usize,
    topology: &'static str,
    primitives: usize,
    influences: usize,
    material: Option<usize>,
    /// At rest.
    visible: bool,
}

#[derive(Serialize)]
struct Material<'a> {
    name: &'a str,
    base_color: [f32; 4],
    base_color_texture: Option<usize>,
    alpha: &'static str,
    double_sided: bool,
}

#[derive(Serialize)]
struct Texture<'a> {
    name: &'a str,
    size: usize,
}

#[derive(Serialize)]
struct Morph<'a> {
    name: &'a str,
    weight: f32,
}

#[derive(Serialize)]
struct Controller<'a> {
    name: &'a str,
    layers: Vec<&'a str>,
    flags: Vec<&'a str>,
    triggers: Vec<&'a str>,
    floats: Vec<&'a str>,
}

impl<'a> Controller<'a> {
    fn new(machine: &'a Machine) -> Self {
        let definition = machine.definition();
        Self {
            name: machine.name(),
            layers: definition.layers.iter().map(|layer| layer.name.as_str()).collect(),
            flags: definition.flags.iter().map(String::as_str).collect(),
            triggers: definition.triggers.iter().map(|trigger| trigger.name.as_str()).collect(),
            floats: definition.floats.iter().map(|float| float.name.as_str()).collect(),
        }
    }
}

impl<'a> Mesh<'a> {
    fn new(mesh: &'a mesh::Mesh) -> Self {
        let geometry = mesh.geometry();
        let vertices = geometry.positions.len();
        let influences = (0..vertices).map(|vertex| mesh.binding().influences(vertex).count());
        Self {
            name: mesh.name(),
            vertices,
            topology: match geometry.topology {
                Topology::Lines => "lines",
                Topology::Points => "points",
                _ => "triangles",
            },
            primitives: geometry.indices.len() / geometry.topology.corners(),
            influences: influences.max().unwrap_or(0),
            material: mesh.material(),
            visible: mesh.is_visible_at_rest(),
        }
    }
}

impl<'a> Material<'a> {
    fn new(material: &'a mesh::Material) -> Self {
        Self {
            name: &material.name,
            base_color: material.base_color,
            base_color_texture: material.base_color_texture.map(|slot| slot.texture),
            alpha: match material.alpha {
                Alpha::Mask(_) => "mask",
                Alpha::Blend => "blend",
                _ => "opaque",
            },
            double_sided: material.double_sided,
        }
    }
}

impl<'a> Report<'a> {
    fn new(asset: &'a Asset) -> Result<Self> {
        let skeleton = asset.skeleton();
        let joints = skeleton.joints().map(|joint| Joint {
            name: skeleton.name(joint),
            parent: skeleton.parent(joint).map(|parent| parent.index()),
        });
        let textures = asset.textures().iter();
        let morphs = asset.morphs().iter();
        Ok(Self {
            height: summary::height(asset)?,
            joints: joints.collect(),
            meshes: asset.meshes().iter().map(Mesh::new).collect(),
            materials: asset.materials().iter().map(Material::new).collect(),
            textures: textures.map(|t| Texture { name: &t.name, size: t.bytes.len() }).collect(),
            morphs: morphs.map(|morph| Morph { name: &morph.name, weight: morph.weight }).collect(),
            rig: Rig::new(asset),
            clips: asset
                .clips()
                .iter()
                .zip(Gait::of_all(asset)?)
                .map(|(clip, gait)| Clip::new(clip, gait, asset.rig().forward))
                .collect(),
            masks: asset.masks().map(|(name, _)| name).collect(),
            controllers: asset.machines().iter().map(Controller::new).collect(),
            warnings: Vec::new(),
        })
    }

    fn write_tables(&self, out: &mut dyn Write) -> io::Result<()> {
        let meshes = self.meshes.iter().map(|mesh| {
            [
                mesh.name.into(),
                mesh.vertices.to_string(),
                format!("{} {}", mesh.primitives, mesh.topology),
                mesh.influences.to_string(),
                mesh.material.map_or("-", |index| self.materials[index].name).into(),
                if mesh.visible { "shown" } else { "hidden" }.into(),
            ]
        });
        table(out, ["Mesh", "Vertices", "Draws", "Influences", "Material", "At rest"], meshes)?;
        let materials = self.materials.iter().map(|material| {
            [
                material.name.into(),
                material.base_color.map(|channel| format!("{channel:.2}")).join(" "),
                material.alpha.into(),
                material.base_color_texture.map_or("-", |index| self.textures[index].name).into(),
            ]
        });
        table(out, ["Material", "Base colour", "Alpha", "Texture"], materials)?;
        let textures = self.textures.iter().map(|t| [t.name.into(), numbers::bytes(t.size)]);
        table(out, ["Texture", "Size"], textures)?;
        let morphs = self.morphs.iter().map(|m| [m.name.into(), format!("{:.2}", m.weight)]);
        table(out, ["Morph", "Weight"], morphs)?;
        self.rig.write_tables(out)?;
        clips::write_tables(out, &self.clips)?;
        table(out, ["Mask"], self.masks.iter().map(|&name| [name.into()]))?;
        let controllers = self.controllers.iter().map(|controller| {
            let Controller { name, layers, flags, triggers, floats } = controller;
            let lists = [&vec![*name], layers, flags, triggers, floats];
            lists.map(|names| if names.is_empty() { "-".into() } else { names.join(", ") })
        });
        table(out, ["Controller", "Layers", "Flags", "Triggers", "Floats"], controllers)
    }
}

fn write_tree(out: &mut dyn Write, skeleton: &Skeleton) -> io::Result<()> {
    /// Deeper joints show their depth as a number, so that a rope's listing stays narrow.
    const DEEPEST: usize = 32;
    let (mut pending, mut children) = (Vec::new(), vec![Vec::new(); skeleton.len()]);
    for joint in skeleton.joints().rev() {
        match skeleton.parent(joint) {
            Some(parent) => children[parent.index()].push(joint),
            None => pending.push((joint, 0)),
        }
    }
    writeln!(out, "\nJoints")?;
    while let Some((joint, depth)) = pending.pop() {
        let indent = "  ".repeat(depth.min(DEEPEST) + 1);
        let number = if depth > DEEPEST { format!("[{depth}] ") } else { String::new() };
        writeln!(out, "{indent}{number}{}", printable(skeleton.name(joint)))?;
        pending.extend(children[joint.index()].iter().map(|&child| (child, depth + 1)));
    }
    Ok(())
}
