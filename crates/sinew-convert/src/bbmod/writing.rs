//! From a source or an asset to BBMOD's files.

use std::collections::HashSet;
use std::path::Path;

use sinew::glam::Mat3;
use sinew::pose::{ModelPose, Pose};
use sinew::{Asset, JointId, Time};
use sinew_bbmod::{Export, Motion};

use super::{Flags, Normals, Settings};
use crate::character::{Character, Role};
use crate::clips::{Draft, Entry};
use crate::conversion::Job;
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
    let mut options = Options {
        clip_files: flags.clip_files.clone(),
        search: flags.search.clone(),
        make_normals: flags.normals != Normals::None,
        ..Options::default()
    };
    let (mut kept, mut skin_nodes, mut lacks_textures) = (Space::default(), HashSet::new(), false);
    let adjust = &mut |scene: &mut Scene, format, role| {
        if role == Role::Model {
            (kept, skin_nodes) = (kept_space(scene, format, flags), names_in_skins(scene));
            lacks_textures = scene.lacks_textures;
            prepare(scene, format, flags);
        }
        scene.space.metres_per_unit /= kept.metres_per_unit;
        scene.space.axes = kept.axes.transpose() * scene.space.axes;
    };
    let mut job = Job::open(input, &mut options)?;
    let Character { model, mut clips, mut warnings, .. } =
        job.gather(&options, adjust, &mut |_| {})?;
    settings.attributes.bones &= !flags.flatten;
    if !settings.attributes.bones {
        clips.clear();
        skin_nodes.clear();
    }
    if flags.drop_still_nodes || flags.flatten {
        let skeleton = model.skeleton();
        let named = skeleton.joints().filter(|&joint| skin_nodes.contains(skeleton.name(joint)));
        settings.joints = Some(clips.iter().flat_map(keyed_joints).chain(named).collect());
    }
    // Materials whose textures were not found look alike, but are not.
    settings.merge_materials &= !lacks_textures;
    if model.meshes().is_empty() && !clips.is_empty() {
        warnings.push(format!(
            "it has no mesh, so its clips fit no other file's model; convert the model with --clips={}",
            input.display()
        ));
    }
    let encoded = export_entries(&model, clips, output, &settings);
    let mut encoded = encoded.map_err(|fault| Error::new(input, fault))?;
    encoded.warnings.splice(..0, warnings);
    Ok(Encoded { inputs: job.inputs, ..encoded })
}

/// In metres, for BBMOD's stock shaders.
pub(crate) fn encode(asset: &Asset, path: &Path) -> Result<Encoded, Fault> {
    let mut encoded = from_export(sinew_bbmod::export(asset, path, &Settings::default())?);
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

/// Drafts are baked from their own keys, which is faster and nearer than through a clip.
fn export_entries(
    model: &Asset,
    entries: Vec<Entry>,
    path: &Path,
    settings: &Settings,
) -> Result<Encoded, Fault> {
    let (mut clips, mut drafts) = (Vec::new(), Vec::new());
    for entry in entries {
        match entry {
            Entry::Finished(clip) => clips.push(clip),
            Entry::Draft(draft) => drafts.push(draft),
        }
    }
    let motions: Vec<_> = drafts.iter().map(|draft| draft as &dyn Motion).collect();
    let asset = model.to_builder().set_clips(clips).build()?;
    Ok(from_export(sinew_bbmod::export_with(&asset, &motions, path, settings)?))
}

fn from_export(export: Export) -> Encoded {
    let files = export.files.into_iter().map(|file| (file.path, file.bytes)).collect();
    Encoded { files, warnings: export.warnings, inputs: Vec::new() }
}

impl Motion for Draft {
    fn name(&self) -> &str {
        &self.name
    }

    fn end(&self) -> Time {
        Time::from_seconds(self.duration.clamp(0.0, 1e9)).unwrap_or_default()
    }

    fn markers(&self) -> Vec<(&str, Time)> {
        let markers = self.markers.iter();
        markers.filter_map(|(name, at)| Some((&**name, Time::from_seconds(*at).ok()?))).collect()
    }

    fn sample(&self, time: Time, scratch: &mut Pose, model: &mut ModelPose) -> sinew::Result<()> {
        self.pose(time, scratch);
        scratch.to_model(model)
    }
}

/// The nodes that skins list, with weights or without, and those that hold skinned meshes.
fn names_in_skins(scene: &Scene) -> HashSet<String> {
    let skins = scene.meshes.iter().filter_map(|mesh| Some((mesh.node, mesh.skin.as_ref()?)));
    let nodes = skins.flat_map(|(node, skin)| skin.bones.iter().map(|own| own.node).chain([node]));
    nodes.map(|node| scene.nodes[node].name.clone()).collect()
}

/// The part of a file's space that BBMOD's converter does not convert.
fn kept_space(scene: &Scene, format: Format, flags: &Flags) -> Space {
    Space {
        metres_per_unit: if flags.apply_unit { 1.0 } else { scene.space.metres_per_unit },
        axes: if format == Format::Fbx { scene.space.axes } else { Mat3::IDENTITY },
    }
}

fn prepare(scene: &mut Scene, format: Format, flags: &Flags) {
    scene.unit_unknown = false;
    for mesh in &mut scene.meshes {
        if matches!(format, Format::Obj | Format::Fbx) {
            // The reader has made them linear, and BBMOD takes the file's own numbers.
            let channels = mesh.geometry.colors.iter_mut().flat_map(|color| &mut color[..3]);
            channels.for_each(|own| *own = to_srgb(*own));
        }
        mesh.smooth = flags.normals == Normals::Smooth;
        if mesh.made_normals {
            mesh.geometry.normals.clear();
        }
    }
    for (index, take) in scene.takes.iter_mut().enumerate().filter(|(_, take)| take.name.is_empty())
    {
        take.name =
            if format == Format::Collada { "animation".into() } else { format!("anim{index}") };
    }
    scene.warnings.extend(size_warning(scene, flags));
}

/// A scale of 100 is on all that Blender exports to FBX.
fn size_warning(scene: &Scene, flags: &Flags) -> Option<String> {
    let above = |node: usize| std::iter::successors(Some(node), |&own| scene.nodes[own].parent);
    let node = scene.meshes.iter().max_by_key(|mesh| mesh.geometry.positions.len())?.node;
    let scales = above(node).take(scene.nodes.len()).map(|own| scene.nodes[own].transform.scale);
    let scale = scales.map(|own| own.abs().max_element()).product::<f32>();
    let is_unit = (scale * scene.space.metres_per_unit - 1.0).abs() < 1e-3 && !flags.apply_unit;
    let advice = if is_unit { "; -as=true gives BBMOD's size" } else { "" };
    (scale > 0.0 && !(0.9..1.1).contains(&scale)).then(|| {
        format!(
            "its nodes' scale of {scale:.4} is baked in, where BBMOD's converter drops it{advice}"
        )
    })
}

fn keyed_joints(entry: &Entry) -> Vec<JointId> {
    match entry {
        Entry::Draft(draft) => draft.joints.iter().map(|own| own.joint).collect(),
        Entry::Finished(clip) => clip.skeleton().joints().collect(),
    }
}

fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
