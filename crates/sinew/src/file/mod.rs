//! The `.sinew` file, as `docs/file-format.md` specifies it.

mod checksum;
mod clip;
mod container;
mod curve;
mod disk;
mod machine;
mod matching;
mod mesh;
mod motion;
mod rig;
mod skeleton;
mod version1;
pub(crate) mod wire;

pub(crate) use checksum::checksum;
use container::{Section, Tag};
pub use disk::StagedFile;
pub(crate) use disk::load;
use wire::{BoxedError, Reader, Wire};

use crate::machine::Machine;
use crate::matching::Database;
use crate::mesh::{Material, Mesh, Morph, Texture};
use crate::pose::Mask;
use crate::rig::Rig;
use crate::skin::Skin;
use crate::{Clip, Error, Result, Skeleton, Time, limits};

const SKELETON: Tag = *b"SKEL";
const SKIN: Tag = *b"SKIN";
const MORPH: Tag = *b"MRPH";
const TEXTURE: Tag = *b"TEXR";
const MATERIAL: Tag = *b"MATL";
const MESH: Tag = *b"MESH";
const HIDDEN: Tag = *b"HIDE";
const LOOP_START: Tag = *b"LOOP";
const RANGES: Tag = *b"RNGE";
const MACHINE: Tag = *b"CTRL";
const MACHINE_EXTRAS: Tag = *b"CTRX";
const DATABASE: Tag = *b"MTCH";
const STRIDE: Tag = *b"GAIT";
const MASK: Tag = *b"MASK";
const CLIP: Tag = *b"CLIP";

/// What a file holds. Each part is sound in itself; an asset checks that they fit together.
#[derive(Clone, Debug)]
pub(crate) struct Contents {
    /// With the skeleton.
    pub skin: Skin,
    pub morphs: Vec<Morph>,
    pub textures: Vec<Texture>,
    pub materials: Vec<Material>,
    pub meshes: Vec<Mesh>,
    pub clips: Vec<Clip>,
    pub masks: Vec<(String, Mask)>,
    pub machines: Vec<Machine>,
    pub databases: Vec<Database>,
    pub rig: Rig,
}

impl Contents {
    pub fn new(skeleton: &Skeleton) -> Self {
        Self {
            skin: Skin::of_checked(skeleton, &[]),
            morphs: Vec::new(),
            textures: Vec::new(),
            materials: Vec::new(),
            meshes: Vec::new(),
            clips: Vec::new(),
            masks: Vec::new(),
            machines: Vec::new(),
            databases: Vec::new(),
            rig: Rig::default(),
        }
    }
}

pub(crate) fn write(contents: &Contents) -> Result<Vec<u8>> {
    let mut file = container::Builder::new();
    file.section(SKELETON, |out| contents.skin.skeleton().put(out));
    file.section(SKIN, |out| skeleton::put_skin(&contents.skin, out));
    contents.morphs.iter().for_each(|morph| file.section(MORPH, |out| morph.put(out)));
    contents.textures.iter().for_each(|texture| file.section(TEXTURE, |out| texture.put(out)));
    contents.materials.iter().for_each(|material| file.section(MATERIAL, |out| material.put(out)));
    for mesh in &contents.meshes {
        file.section(MESH, |out| mesh.put(out));
        if !mesh.is_visible_at_rest() {
            file.section(HIDDEN, |_| {});
        }
    }
    rig::write(&contents.rig, &mut file);
    for clip in &contents.clips {
        let clip = &clip.with_own_frames()?;
        file.section(CLIP, |out| clip::put(clip, out));
        if clip.loop_start() != Time::ZERO {
            file.section(LOOP_START, |out| clip.loop_start().put(out));
        }
        if !clip.ranges().is_empty() {
            file.section(RANGES, |out| clip::put_ranges(clip, out));
        }
        clip.stride().iter().for_each(|stride| file.section(STRIDE, |out| stride.put(out)));
    }
    contents
        .databases
        .iter()
        .for_each(|database| file.section(DATABASE, |out| matching::put(database, out)));
    let skeleton = contents.skin.skeleton();
    contents
        .masks
        .iter()
        .for_each(|own| file.section(MASK, |out| skeleton::put_mask(own, skeleton, out)));
    for definition in contents.machines.iter().map(Machine::definition) {
        file.section(MACHINE, |out| definition.put(out));
        if machine::has_extras(definition) {
            file.section(MACHINE_EXTRAS, |out| machine::put_extras(definition, out));
        }
    }
    file.finish()
}

pub(crate) fn read(bytes: &[u8]) -> Result<Contents> {
    let (version, sections) = container::sections(bytes)?;
    let mut contents = Contents::new(&Skeleton::builder().build()?);
    for (index, section) in sections.iter().enumerate() {
        read_section(section, index, version, &mut contents).map_err(|cause| {
            let cause = Error::from(cause);
            Error::Format(format!("section {index} ({}): {cause}", section.tag.escape_ascii()))
        })?;
    }
    Ok(contents)
}

fn read_section(
    section: &Section<'_>,
    index: usize,
    version: u32,
    contents: &mut Contents,
) -> wire::Result<()> {
    let input = &mut Reader::new(section.payload);
    match section.tag {
        SKELETON if index == 0 => *contents = Contents::new(&input.get()?),
        SKIN if index == 1 => contents.skin = skeleton::get_skin(input, contents.skin.skeleton())?,
        SKELETON | SKIN => return Err(out_of_place()),
        MORPH => contents.morphs.push(input.get()?),
        TEXTURE => contents.textures.push(input.get()?),
        MATERIAL => contents.materials.push(input.get()?),
        MESH => contents.meshes.push(input.get()?),
        HIDDEN => {
            let mesh = contents.meshes.pop().ok_or_else(out_of_place)?;
            contents.meshes.push(mesh.with_visible_at_rest(false));
        }
        LOOP_START => {
            let clip = contents.clips.last_mut().ok_or_else(out_of_place)?;
            *clip = clip.with_loop_start(input.get()?)?;
        }
        STRIDE => {
            let clip = contents.clips.last_mut().ok_or_else(out_of_place)?;
            *clip = clip.with_stride(input.get()?)?;
        }
        DATABASE => contents.databases.push(matching::get(input, &contents.clips)?),
        MASK => contents.masks.push(skeleton::get_mask(input, contents.skin.skeleton())?),
        RANGES => {
            let clip = contents.clips.last_mut().ok_or_else(out_of_place)?;
            *clip = clip::get_ranges(input, clip)?;
        }
        MACHINE => contents.machines.push(Machine::new(input.get()?)?),
        MACHINE_EXTRAS => {
            let machine = contents.machines.last_mut().ok_or_else(out_of_place)?;
            *machine = Machine::new(machine::get_extras(input, machine.definition().clone())?)?;
        }
        CLIP => {
            // Even an empty clip takes memory for every joint.
            let slots = (contents.clips.len() + 1).saturating_mul(contents.skin.skeleton().len());
            limits::check("clips times joints", slots, limits::CLIP_JOINTS)?;
            contents.clips.push(clip::get(input, &contents.skin, version)?);
        }
        tag if rig::read(tag, input, &mut contents.rig)? => {}
        _ if section.optional => return Ok(()),
        _ => return Err(Error::Format("it is of a kind that needs a newer Sinew".into()).into()),
    }
    input.finish()
}

fn out_of_place() -> BoxedError {
    Error::Format("it is out of place".into()).into()
}
