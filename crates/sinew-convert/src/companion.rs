//! Files that a model refers to: buffers, material libraries and textures.
//!
//! A model may come from a stranger, and its output may be published. So a path in it is followed only
//! to a file of the right kind, in a folder that belongs to the model.

use std::cell::Cell;
use std::path::{Component, Path, PathBuf};

use sinew::limits;
use sinew::mesh::Texture;

use crate::Options;
use crate::error::{Fault, fault};
use crate::format::extension;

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
    /// Those that the user has named.
    searched: Vec<PathBuf>,
    stem: String,
    missed_a_texture: Cell<bool>,
}

impl Companions {
    pub fn of(model: &Path, options: &Options) -> Self {
        let folder = model.parent().filter(|folder| !folder.as_os_str().is_empty());
        let stem = model.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            folder: folder.unwrap_or(Path::new(".")).to_owned(),
            searched: options.search.clone(),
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

    /// Reads a glTF's data file. Any bytes pass for vertices, so its kind is told by its extension.
    pub fn buffer(&self, reference: &str) -> Result<Vec<u8>, Fault> {
        self.of_kind(reference, &["bin", "glbin", "glbuf"])
            .map_err(|fault| fault!("its data file {reference:?} {fault}"))
    }

    /// Reads a file whose extension, with links followed, is one of `extensions`.
    pub fn of_kind(&self, reference: &str, extensions: &[&str]) -> Result<Vec<u8>, Fault> {
        let path = self.choose(&[reference], &[])?;
        if !extensions.contains(&&*extension(&real(&path))) {
            return Err(fault!("does not end in .{}; rename it", extensions[0]));
        }
        read_file(&path)
    }

    /// Reads an OBJ's material library. An `.mtl` may be anywhere, since models share them and it
    /// gives only the materials that the model names.
    pub fn library(&self, reference: &str) -> Result<Vec<u8>, Fault> {
        match self.follow(reference).filter(|path| extension(&real(path)) == "mtl") {
            Some(path) => read_file(&path),
            None => read_file(&self.choose(&[reference], &[])?),
        }
    }

    /// Reads an image: at its relative path, or by its file name beside the model or in a folder
    /// named `textures`, since exporters often write a path on the author's machine.
    pub fn texture(&self, reference: &str) -> Result<Texture, Fault> {
        self.find_texture(reference)
            .map_err(|fault| fault!("texture {reference:?} {fault}"))
            .inspect_err(|_| self.missed_a_texture.set(true))
    }

    pub fn missed_a_texture(&self) -> bool {
        self.missed_a_texture.get()
    }

    fn find_texture(&self, reference: &str) -> Result<Texture, Fault> {
        const SHARED: [&str; 3] = ["textures", "../textures", "../../textures"];
        let name = file_name(reference);
        let [below, beside, above] = SHARED.map(|folder| format!("{folder}/{name}"));
        let shared = SHARED.iter().filter_map(|folder| follow(&self.folder, folder));
        // A link of that name, as an archive can hold, could lead anywhere.
        let path = self.choose(
            &[reference, name, &below, &beside, &above],
            &Vec::from_iter(shared.filter(|own| !own.is_symlink())),
        )?;
        let bytes = read_file(&path)?;
        match image_type(&bytes) {
            // Much that is no image passes for TGA.
            Some(kind) if kind != "image/x-tga" || extension(&real(&path)) == "tga" => {
                Ok(Texture::new(name, bytes))
            }
            _ => Err(fault!("is not a known kind of image; save it as PNG")),
        }
    }

    /// The first file at one of these relative `places`, or else in a searched folder, that is in or below
    /// the model's folder, a searched one or a `further` one, with links followed.
    fn choose(&self, places: &[&str], further: &[PathBuf]) -> Result<PathBuf, Fault> {
        let names = [places[0], file_name(places[0])];
        let searched = self.searched.iter().flat_map(|folder| names.map(|name| (folder, name)));
        let all = places.iter().map(|&place| (&self.folder, place)).chain(searched);
        let found =
            all.filter_map(|(folder, place)| follow(folder, place)).filter(|own| own.is_file());
        let found: Vec<_> = found.collect();
        if found.is_empty() {
            return Err(fault!(
                "is missing; put it beside the model, or name its folder with --search"
            ));
        }
        let folders = [&self.folder].into_iter().chain(&self.searched).chain(further);
        let folders: Vec<_> = folders.filter_map(|folder| folder.canonicalize().ok()).collect();
        let belongs = |path: &PathBuf| {
            path.canonicalize().is_ok_and(|path| folders.iter().any(|own| path.starts_with(own)))
        };
        // If the very file that the model names is there, only a copy of it may stand in.
        let named = self.follow(places[0]);
        let is_meant =
            |path: &PathBuf| named.as_ref().is_none_or(|own| own == path || are_alike(own, path));
        found.into_iter().find(|own| belongs(own) && is_meant(own)).ok_or_else(|| {
            fault!("is outside the model's folder; move it there, or name its folder with --search")
        })
    }

    fn follow(&self, reference: &str) -> Option<PathBuf> {
        follow(&self.folder, reference).filter(|path| path.is_file())
    }
}

fn are_alike(a: &Path, b: &Path) -> bool {
    let size = |path: &Path| path.metadata().ok().map(|own| own.len());
    size(a) == size(b) && read_file(a).is_ok_and(|a| read_file(b).is_ok_and(|b| a == b))
}

/// With links followed.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// What is at a relative path, with either slash and in any case, as on Windows.
fn follow(folder: &Path, reference: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for component in Path::new(&reference.replace('\\', "/")).components() {
        match component {
            Component::Prefix(_) | Component::RootDir => return None,
            Component::Normal(name) if !path.join(name).exists() => {
                let wanted = name.to_string_lossy().to_lowercase();
                let entries = path.read_dir().ok()?.flatten().map(|entry| entry.file_name());
                path.push(entries.filter(|e| e.to_string_lossy().to_lowercase() == wanted).min()?);
            }
            _ => path.push(component),
        }
    }
    Some(path)
}
