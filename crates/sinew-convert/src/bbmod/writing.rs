//! From a source or an asset to BBMOD's files.

use std::path::Path;

use sinew::glam::Mat3;
use sinew::{Asset, JointId};

use super::{Flags, Normals, Settings};
use crate::character::Role;
use crate::clips::Entry;
use crate::conversion::{finish, gather};
use crate::error::Fault;
use crate::format::Format;
use crate::scene::{Scene, Space};
use crate::{Encoded, Error, Options};

/// Converts the model at `input` for a `.bbmod` at `output`. The result has all the warnings.
///
/// # Errors
/// As for [`convert`](crate::convert) and [`encode`](crate::encode).
pub fn convert(
    input: impl AsRef<Path>,
    output: impl AsRef<Path>,
    flags: &Flags,
) -> Result<Encoded, Error> {
    let (input, output, mut settings) = (input.as_ref(), output.as_ref(), flags.settings.clone());
    let options = Options {
        clip_files: flags.clip_files.clone(),
        make_normals: flags.normals != Normals::None,
        ..Options::default()
    };
    let mut kept = Space::default();
    let adjust = &mut |scene: &mut Scene, format, role| {
        if role == Role::Model {
            kept = kept_space(scene, format, flags);
            prepare(scene, flags);
        }
        scene.space.metres_per_unit /= kept.metres_per_unit;
        scene.space.axes = kept.axes.transpose() * scene.space.axes;
    };
    let mut character = gather(input, &options, adjust, &mut |_| {})?;
    settings.attributes.bones &= !flags.flatten;
    if !settings.attributes.bones {
        character.clips.clear();
    }
    if flags.drop_still_nodes || flags.flatten {
        settings.joints = Some(character.clips.iter().flat_map(keyed_joints).collect());
    }
    // Materials whose textures were not found look alike, but are not.
    settings.merge_materials &= !character.warnings.iter().any(|own| own.contains("texture"));
    if character.model.meshes().is_empty() && !character.clips.is_empty() {
        character.warnings.push(format!(
            "it has no mesh, so its clips fit no other file's model; convert the model with --clips={}",
            input.display()
        ));
    }
    let finished = finish(character, &options, &mut |_| {});
    let (asset, warnings) = finished.map_err(|fault| Error::new(input, fault))?;
    let mut encoded =
        export(&asset, output, &settings).map_err(|fault| Error::new(input, fault))?;
    encoded.warnings.splice(..0, warnings);
    Ok(encoded)
}

/// In metres, for BBMOD's stock shaders.
pub(crate) fn encode(asset: &Asset, path: &Path) -> Result<Encoded, Fault> {
    let mut encoded = export(asset, path, &Settings::default())?;
    let geometries = || asset.meshes().iter().map(|mesh| mesh.geometry());
    let colored = geometries().any(|own| own.colors.iter().any(|&color| color != [1.0; 4]));
    let second = geometries().any(|own| !own.uvs[1].is_empty());
    for (dropped, what, flag) in
        [(colored, "vertex colours", "-dc"), (second, "second UVs", "-duv2")]
    {
        encoded.warnings.extend(dropped.then(|| {
            format!(
                "{what} are left out, as by BBMOD's default; `sinew bbmod {flag}=false` keeps them"
            )
        }));
    }
    Ok(encoded)
}

fn export(asset: &Asset, path: &Path, settings: &Settings) -> Result<Encoded, Fault> {
    let export = sinew_bbmod::export(asset, path, settings)?;
    let files = export.files.into_iter().map(|file| (file.path, file.bytes)).collect();
    Ok(Encoded { files, warnings: export.warnings })
}

/// The part of a file's space that BBMOD's converter does not convert.
fn kept_space(scene: &Scene, format: Format, flags: &Flags) -> Space {
    Space {
        metres_per_unit: if flags.apply_unit { 1.0 } else { scene.space.metres_per_unit },
        axes: if format == Format::Fbx { scene.space.axes } else { Mat3::IDENTITY },
    }
}

fn prepare(scene: &mut Scene, flags: &Flags) {
    scene.unit_unknown = false;
    for mesh in &mut scene.meshes {
        mesh.smooth = flags.normals == Normals::Smooth;
        if mesh.made_normals {
            mesh.geometry.normals.clear();
        }
    }
    for (index, take) in scene.takes.iter_mut().enumerate().filter(|(_, take)| take.name.is_empty())
    {
        take.name = format!("anim{index}");
    }
    // So it is in all that Blender exports to FBX.
    let unit = scene.space.metres_per_unit;
    let mut tops = scene.nodes.iter().filter(|node| node.parent.is_none());
    let undone = tops.any(|node| (node.transform.scale * unit - 1.0).abs().max_element() < 1e-3);
    if undone && (unit - 1.0).abs() > 1e-2 && !flags.apply_unit {
        scene.warnings.push(format!(
            "its top nodes have a scale of {:.0}, which is baked in where BBMOD's converter drops it; \
             -as=true gives the size that that does",
            1.0 / unit
        ));
    }
}

fn keyed_joints(entry: &Entry) -> Vec<JointId> {
    match entry {
        Entry::Draft(draft) => draft.joints.iter().map(|own| own.joint).collect(),
        Entry::Finished(clip) => clip.skeleton().joints().collect(),
    }
}
