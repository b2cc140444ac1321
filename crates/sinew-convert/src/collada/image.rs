//! Images, in files or embedded.

use percent_encoding::percent_decode_str;
use sinew::mesh::Texture;

use super::xml::{Element, Read};
use crate::companion::{Companions, image_type};
use crate::error::{Fault, fault};
use crate::gltf::decode_data;

pub(super) fn read(image: Element<'_>, companions: &Companions) -> Result<Texture, Fault> {
    let start = image.at(&["init_from"]).or_else(|| largest_level(image));
    let embedded = |bytes: Option<Vec<u8>>| {
        let bytes = bytes.filter(|bytes| image_type(bytes).is_some());
        let unknown = || fault!("{} is not a known kind of image; embed it as PNG", image.label());
        Ok(Texture::new(image.name(), bytes.ok_or_else(unknown)?))
    };
    if let Some(data) = image.at(&["data"]).or_else(|| start?.at(&["hex"])) {
        return embedded(from_hex(data));
    }
    let link = start.map(|start| start.at(&["ref"]).unwrap_or(start));
    let uri = link.map(Read::content).filter(|uri| !uri.is_empty());
    let uri = uri.ok_or_else(|| fault!("{} names no file", image.label()))?;
    if uri.starts_with("data:") {
        return embedded(decode_data(uri).ok());
    }
    let path = without_scheme(uri);
    // Some exporters write a plain path, in which a percent sign is only that.
    (companions.texture(&percent_decode_str(path).decode_utf8_lossy()))
        .or_else(|fault| companions.texture(path).map_err(|_| fault))
}

/// Version 1.5 can also put an image together from its mip levels.
fn largest_level(image: Element<'_>) -> Option<Element<'_>> {
    let mut levels = image.at(&["create_2d"])?.all("init_from");
    levels.find(|level| level.attribute("mip_index").is_none_or(|index| index.trim() == "0"))
}

/// Exporters put `file://` before relative paths too.
fn without_scheme(uri: &str) -> &str {
    match uri.split_at_checked("file:".len()) {
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file:") => {
            path.strip_prefix("//").unwrap_or(path)
        }
        _ => uri,
    }
}

fn from_hex(data: Element<'_>) -> Option<Vec<u8>> {
    let digits = data.words().flat_map(str::chars).map(|digit| Some(digit.to_digit(16)? as u8));
    let digits: Vec<_> = digits.collect::<Option<_>>()?;
    Some(digits.as_chunks().0.iter().map(|[high, low]| high * 16 + low).collect())
}
