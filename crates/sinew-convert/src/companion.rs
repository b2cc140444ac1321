//! Files that a model refers to: buffers, material libraries and textures.

use std::cell::Cell;
use std::path::{Component, Path, PathBuf};

use sinew::limits;
use sinew::mesh::Texture;

use crate::error::{Fault, fault};

/// Reads a whole regular file, within the size limit.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Fault> {
    let unreadable = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => fault!("no such file"),
        _ => fault!("cannot be read: {error}"),
    };
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(fault!("is not a file"));
    }
    let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limits::check("bytes", size, limits::FILE_BYTES)?;
    std::fs::read(path).map_err(unreadable)
}

/// The media type of an image, if it is of a kind that models use and that starts with a signature.
pub(crate) fn image_type(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xff, 0xd8, 0xff, ..] => "image/jpeg",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
        [0xab, b'K', b'T', b'X', ..] => "image/ktx2",
        [b'D', b'D', b'S', b' ', ..] => "image/vnd-ms.dds",
        [b'G', b'I', b'F', b'8', ..] => "image/gif",
        [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => "image/tiff",
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => "image/bmp",
        // TGA has no signature: these are its colour map flag and image kinds.
        [_, 0 | 1, 1..=3 | 9..=11, ..] if bytes.len() > 18 => "image/x-tga",
        _ => return None,
    })
}

/// The last part of a path with either slash.
pub(crate) fn file_name(reference: &str) -> &str {
    reference.rsplit(['/', '\\']).next().unwrap_or(reference)
}

/// Finds the files that one model refers to.
pub(crate) struct Companions {
    folder: PathBuf,
    stem: String,
    missed_a_texture: Cell<bool>,
}

impl Companions {
    pub fn of(model: &Path) -> Self {
        let folder = model.parent().filter(|folder| !folder.as_os_str().is_empty());
        let stem = model.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            folder: folder.unwrap_or(Path::new(".")).to_owned(),
            stem,
            missed_a_texture: Cell::new(false),
        }
    }

    /// The model's own file name, without its extension.
    pub fn stem(&self) -> &str {
        &self.stem
    }

    /// Whether there is a file at this relative path.
    pub fn has(&self, reference: &str) -> bool {
        self.follow(reference).is_some()
    }

    /// Reads a data file, which must be in the model's folder or below it: any bytes pass for
    /// vertices, so a path that leads elsewhere could copy an unrelated file into the output.
    pub fn buffer(&self, reference: &str) -> Result<Vec<u8>, Fault> {
        let path = self.follow(reference).ok_or_else(|| {
            fault!("its data file {reference:?} is missing; put it beside the model")
        })?;
        if !self.admits(&path, &[]) {
            return Err(fault!(
                "its data file {reference:?} is outside the model's folder; move it there"
            ));
        }
        read_file(&path).map_err(|fault| fault!("its data file {reference:?}: {fault}"))
    }

    /// Reads an OBJ's material library.
    pub fn library(&self, reference: &str) -> Result<Vec<u8>, Fault> {
        let path =
            self.follow(reference).ok_or_else(|| fault!("is missing; put it beside the model"))?;
        if !self.admits(&path, &["mtl"]) {
            return Err(fault!("is outside the model's folder and not an .mtl; move it there"));
        }
        read_file(&path)
    }

    /// Reads an image: at its relative path, or by its file name beside the model or in a folder
    /// named `textures`, since exporters often write a path on the author's machine.
    pub fn texture(&self, reference: &str) -> Result<Texture, Fault> {
        self.find_texture(reference).inspect_err(|_| self.missed_a_texture.set(true))
    }

    pub fn missed_a_texture(&self) -> bool {
        self.missed_a_texture.get()
    }

    fn find_texture(&self, reference: &str) -> Result<Texture, Fault> {
        let name = file_name(reference);
        let places = [reference, name, &format!("textures/{name}"), &format!("../textures/{name}")];
        let path = places
            .into_iter()
            .find_map(|place| self.follow(place))
            .ok_or_else(|| fault!("texture {reference:?} is missing; put it beside the model"))?;
        let bytes = read_file(&path).map_err(|fault| fault!("texture {reference:?}: {fault}"))?;
        match image_type(&bytes) {
            // Much that is no image passes for TGA.
            Some(kind) if kind != "image/x-tga" || self.admits(&path, &["tga"]) => {
                Ok(Texture::new(name, bytes))
            }
            _ => Err(fault!("texture {reference:?} is not a known kind of image; save it as PNG")),
        }
    }

    /// Whether a file, with links followed, is in or below the model's folder, or else has one of
    /// the `extensions`.
    fn admits(&self, path: &Path, extensions: &[&str]) -> bool {
        let (Ok(path), Ok(folder)) = (path.canonicalize(), self.folder.canonicalize()) else {
            return false;
        };
        let extension = path.extension().unwrap_or_default();
        path.starts_with(folder) || extensions.iter().any(|e| extension.eq_ignore_ascii_case(e))
    }

    /// The file at a relative path, with either slash and in any case, as on Windows.
    fn follow(&self, reference: &str) -> Option<PathBuf> {
        let mut path = self.folder.clone();
        for component in Path::new(&reference.replace('\\', "/")).components() {
            match component {
                Component::Prefix(_) | Component::RootDir => return None,
                Component::Normal(name) if !path.join(name).exists() => {
                    let wanted = name.to_string_lossy().to_lowercase();
                    let entries = path.read_dir().ok()?.flatten().map(|entry| entry.file_name());
                    path.push(
                        entries.filter(|e| e.to_string_lossy().to_lowercase() == wanted).min()?,
                    );
                }
                _ => path.push(component),
            }
        }
        path.is_file().then_some(path)
    }
}
