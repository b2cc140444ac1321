//! What a folder has that the viewer can open.

use std::io;
use std::path::{Path, PathBuf};

use super::request::has_extension;

#[derive(Default)]
pub struct Folder {
    pub path: PathBuf,
    /// Folders first, then files, each by name.
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub path: PathBuf,
    pub name: String,
    pub is_folder: bool,
}

impl Folder {
    pub fn read(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let entries = path.read_dir()?.flatten().map(|entry| Entry {
            name: entry.file_name().display().to_string(),
            is_folder: entry.path().is_dir(),
            path: entry.path(),
        });
        let mut entries: Vec<_> = entries.filter(Entry::is_offered).collect();
        entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
        Ok(Self { path, entries })
    }

    /// The entries whose names have this text, in either case.
    pub fn matching(&self, text: &str) -> impl Iterator<Item = &Entry> {
        let text = text.to_lowercase();
        self.entries.iter().filter(move |entry| entry.name.to_lowercase().contains(&text))
    }

    /// The text as a path from here if that exists, or else the first entry that matches.
    pub fn find(&self, text: &str) -> PathBuf {
        let path = self.path.join(text);
        let entry = self.matching(text).next().filter(|_| !path.exists());
        entry.map_or(path, |entry| entry.path.clone())
    }
}

impl Entry {
    fn is_offered(&self) -> bool {
        let is_text = ["toml", "fsm"].iter().any(|wanted| has_extension(&self.path, wanted));
        !self.name.starts_with('.')
            && (self.is_folder || is_text || sinew_convert::is_readable(&self.path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Scratch;

    #[test]
    fn folders_come_first_and_other_files_are_left_out() {
        let scratch = Scratch::new("folder");
        for name in ["B.FBX", "a.toml", "notes.docx", ".hidden.glb"] {
            scratch.write(name, "");
        }
        std::fs::create_dir(scratch.0.join("z")).unwrap();
        let entries = Folder::read(&scratch.0).unwrap().entries;
        assert_eq!(
            entries.iter().map(|own| &own.name).collect::<Vec<_>>(),
            ["z", "a.toml", "B.FBX"]
        );
    }
}
