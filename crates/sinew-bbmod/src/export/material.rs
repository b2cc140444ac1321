//! A `.bbmat` file for each slot, and the textures that they name.

use std::io::Cursor;
use std::path::Path;

use image::ImageFormat;
use serde_json::{Map as Object, Value, json};
use sinew::mesh::{Alpha, Filter, Material, Texture, TextureUse, Tiling};

use super::maps::{Map, Maps, main_use};
use super::names::{Names, plain};
use super::slots::{Slot, Slots};
use super::{File, Job};
use crate::colour;
use crate::folder::stem;

/// The alpha test of a blended material. What is wholly clear must not write depth or cast shadows.
const FAINTEST: f32 = 1.0 / 256.0;

pub(super) fn files(slots: &Slots, job: &Job<'_>, names: &mut Names) -> Vec<File> {
    let mut writer = Writer { job, names, files: Vec::new(), images: Vec::new() };
    // First, so that no new file takes the name of one that is there.
    let named = job.settings.named_maps.iter().map(|(_, texture)| texture);
    for texture in job.asset.textures().iter().chain(named) {
        if extension(texture).is_some() && is_beside(texture, writer.names) {
            writer.names.reserve(&plain(&texture.name));
            writer.images.push((Map::AsItIs(texture), plain(&texture.name)));
        }
    }
    slots.all.iter().for_each(|slot| writer.add(slot));
    writer.files
}

struct Writer<'a> {
    job: &'a Job<'a>,
    names: &'a mut Names,
    files: Vec<File>,
    /// With the names of their files.
    images: Vec<(Map<'a>, String)>,
}

impl<'a> Writer<'a> {
    fn add(&mut self, Slot { material, name, fits_lightmap, .. }: &Slot) {
        let Job { asset, settings, .. } = *self.job;
        let mut maps = Maps::of(material, asset.textures(), settings);
        let is_lightmapped = *fits_lightmap && (settings.stock_formats || maps.has("Lightmap"));
        if is_lightmapped && !maps.has("BaseOpacity") {
            // Unlike the default material, that one has no texture to begin with.
            maps.slots.push(("BaseOpacity", Map::White));
        } else if !is_lightmapped && maps.has("Lightmap") {
            maps.slots.retain(|(slot, _)| *slot != "Lightmap");
            self.lose(name, "a lightmap on meshes with bones, colours or one set of UVs");
        }
        for (_, Texture { name: texture, .. }) in &maps.unused {
            self.lose(name, &format!("texture {texture:?} on another set of UVs than the others"));
        }
        let main = main_use(material, asset.textures());
        if main
            .is_some_and(|used| ![[Tiling::Repeat; 2], [Tiling::Clamp; 2]].contains(&used.tiling))
        {
            self.lose(name, "textures that are mirrored or repeat one way only; they repeat");
        }
        let image =
            |&(slot, map): &(&str, _)| Some((slot.into(), self.image(map, name, slot)?.into()));
        let textures = maps.slots.iter().filter_map(image).collect();
        let mut object = describe(material, main, is_lightmapped, textures);
        if settings.unused_properties {
            object["__Unused"] = maps.unused.iter().map(unused_property).collect();
        }
        let bytes = format!("{object:#}\n").into();
        self.files.push(File { path: self.names.claim(name, "bbmat"), bytes });
    }

    fn lose(&mut self, material: &str, what: &str) {
        self.names
            .warnings
            .push(format!("material {material:?}: a .bbmat has no place for {what}"));
    }

    /// Adds a map's file unless it has one, and gives its name.
    fn image(&mut self, map: Map<'a>, material: &str, slot: &str) -> Option<String> {
        if let Some((_, file)) = self.images.iter().find(|(known, _)| *known == map) {
            return Some(file.clone());
        }
        let texture = if let Map::AsItIs(texture) = map { Some(texture) } else { None };
        let loadable =
            texture.and_then(|texture| Some((texture.bytes.clone(), extension(texture)?)));
        let (bytes, extension) = loadable.or_else(|| Some((self.png(map)?, "png")))?;
        let name = texture.filter(|texture| !texture.name.is_empty());
        let name = name.map_or(format!("{material}_{slot}"), |it| without_extension(&it.name));
        let path = self.names.claim(&name, extension);
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.files.push(File { path, bytes });
        self.images.push((map, file.clone()));
        Some(file)
    }

    fn png(&mut self, map: Map<'_>) -> Option<Vec<u8>> {
        let warn = |Texture { name, .. }: &Texture| {
            let warning =
                format!("texture {name:?} cannot be decoded, so it is left out; save it as PNG");
            self.names.warnings.push(warning);
        };
        let mut bytes = Cursor::new(Vec::new());
        let image = map.draw().map_err(warn).ok()?;
        image.write_to(&mut bytes, ImageFormat::Png).expect("PNG holds any decoded 8-bit image");
        Some(bytes.into_inner())
    }
}

fn unused_property((role, texture): &(u8, &Texture)) -> Value {
    json!({ "Key": "$tex.file", "Semantic": role, "Index": 0, "Value": texture.name })
}

/// If it is of a kind that GameMaker loads.
fn extension(texture: &Texture) -> Option<&'static str> {
    match image::guess_format(&texture.bytes).ok()? {
        ImageFormat::Png => Some("png"),
        ImageFormat::Jpeg => Some("jpg"),
        ImageFormat::Gif => Some("gif"),
        _ => None,
    }
}

/// Blender's `Image.001` has none.
fn without_extension(name: &str) -> String {
    let name = plain(name);
    if ImageFormat::from_path(&name).is_ok() { stem(Path::new(&name)) } else { name }
}

fn is_beside(texture: &Texture, names: &Names) -> bool {
    // Windows drops these from a name's end, so no file there has such a name.
    if texture.name.ends_with(['.', ' ']) {
        return false;
    }
    let there = names.model.with_file_name(plain(&texture.name));
    let size = there.metadata().ok().filter(|found| found.is_file()).map(|found| found.len());
    size == Some(texture.bytes.len() as u64)
        && std::fs::read(&there).is_ok_and(|bytes| bytes == texture.bytes)
}

fn describe(
    material: &Material,
    main: Option<TextureUse>,
    is_lightmapped: bool,
    textures: Object<String, Value>,
) -> Value {
    let [red, green, blue, alpha] = material.base_color;
    let byte = |linear: f32| (f64::from(colour::encode(linear)) * 255_000.0).round() / 1000.0;
    let (alpha, alpha_test) = match material.alpha {
        Alpha::Mask(cutoff) => (alpha, cutoff),
        Alpha::Blend => (alpha, FAINTEST),
        _ => (1.0, 0.0),
    };
    let mut object = json!({
        "__MaterialName": format!("BBMOD_MATERIAL_DEFAULT{}", if is_lightmapped { "_LIGHTMAP" } else { "" }),
        "RenderQueue": "Default",
        "BaseOpacityMultiplier":
            {"Red": byte(red), "Green": byte(green), "Blue": byte(blue), "Alpha": alpha},
        "AlphaTest": alpha_test,
        "Shaders": {
            "Shadows": "BBMOD_SHADER_DEFAULT_DEPTH",
            "DepthOnly": "BBMOD_SHADER_DEFAULT_DEPTH",
            "Id": "BBMOD_SHADER_INSTANCE_ID",
        },
        "__Textures": textures,
    });
    if material.double_sided {
        object["Culling"] = "cull_noculling".into();
    }
    if material.alpha == Alpha::Blend {
        object["AlphaBlend"] = true.into();
    }
    if let Some(used) = main {
        object["Repeat"] = (used.tiling != [Tiling::Clamp; 2]).into();
        object["Filtering"] = (used.filter != Filter::Nearest).into();
    }
    object
}
