//! The names of the files beside a model.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::folder::stem;

/// In bytes, which leaves room for a number and an extension in any file system's 255.
const LONGEST: usize = 230;
/// Windows takes these for devices, with any extension.
const DEVICES: [&str; 6] = ["CON", "CONIN$", "CONOUT$", "PRN", "AUX", "NUL"];
/// And these with one digit, which may be a superscript.
const PORTS: [&str; 2] = ["COM", "LPT"];

pub(super) struct Names {
    pub model: PathBuf,
    prefix: String,
    /// [Without case](fold_case).
    taken: HashSet<String>,
    pub warnings: Vec<String>,
}

impl Names {
    pub fn new(model: &Path, prefix: bool) -> Self {
        let prefix = if prefix { format!("{}_", stem(model)) } else { String::new() };
        Self { model: model.to_owned(), prefix, taken: HashSet::new(), warnings: Vec::new() }
    }

    /// Without the words that exporters add, as BBMOD's converter names it.
    pub fn clip(&mut self, name: &str, index: usize) -> PathBuf {
        let name = ["Armature", "mixamo.com"].into_iter().fold(name.to_owned(), without);
        // A clip that was read from a `.bbanim` has the prefix already.
        match name.strip_prefix(&self.prefix).unwrap_or(&name) {
            "" => self.claim(&format!("anim{index}"), "bbanim"),
            name => self.claim(name, "bbanim"),
        }
    }

    /// Keeps a file that is there already from being claimed.
    pub fn reserve(&mut self, file: &str) {
        self.taken.insert(fold_case(file));
    }

    /// A path in the model's folder that no other file has.
    pub fn claim(&mut self, name: &str, extension: &str) -> PathBuf {
        let wanted = plain(&format!("{}{name}", self.prefix));
        let mut file = format!("{wanted}.{extension}");
        let mut count = 1;
        while !self.taken.insert(fold_case(&file)) {
            count += 1;
            file = format!("{wanted}_{count}.{extension}");
        }
        if count > 1 {
            self.warnings.push(format!("the name {wanted:?} is taken, so one file is {file:?}"));
        }
        self.model.with_file_name(file)
    }
}

/// A name that is one ordinary file's on every system.
pub(super) fn plain(name: &str) -> String {
    let safe = |c: char| if c.is_control() || r#"<>:"/\|?*"#.contains(c) { '_' } else { c };
    let mut name: String = name.chars().map(safe).collect();
    name.truncate(name.floor_char_boundary(LONGEST));
    let first = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let without_digit = first.strip_suffix(|c| matches!(c, '0'..='9' | '¹' | '²' | '³'));
    let is_port = without_digit.is_some_and(|port| PORTS.contains(&port));
    let is_device = is_port || DEVICES.contains(&first.as_str());
    if is_device || first.is_empty() { format!("_{name}") } else { name }
}

/// The same for names that Windows or macOS takes for one. Windows compares capitals, and some have
/// two small letters, as Σ has.
pub(super) fn fold_case(name: &str) -> String {
    name.to_lowercase().to_uppercase()
}

/// Deletes each `word`, with one `|` directly before it and one directly after.
fn without(name: String, word: &str) -> String {
    let parts: Vec<_> = name.split(word).collect();
    let trimmed = parts.iter().enumerate().map(|(index, &part)| {
        let part = part.strip_prefix('|').filter(|_| index > 0).unwrap_or(part);
        part.strip_suffix('|').filter(|_| index + 1 < parts.len()).unwrap_or(part)
    });
    trimmed.collect()
}
