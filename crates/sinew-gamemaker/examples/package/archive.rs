//! A local package is a zip of a small project, with a list of its files' checksums.

use std::error::Error;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;
use sinew_gamemaker::FUNCTIONS;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::project::{self, LINUX, NAME, WINDOWS};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type File = (String, Vec<u8>);

pub fn pack(libraries: &[PathBuf]) -> Result<Vec<u8>> {
    let mut files = Vec::new();
    let mut targets = Vec::new();
    for path in libraries {
        let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let target =
            [WINDOWS, LINUX].into_iter().find(|target| bytes.starts_with(target.signature));
        let export = FUNCTIONS[0].name.as_bytes();
        let is_ours = bytes.windows(export.len()).any(|window| window == export);
        let Some(target) = target.filter(|_| is_ours) else {
            let path = path.display();
            return Err(format!(
                "{path}: this is no library of the extension for Windows or Linux"
            )
            .into());
        };
        if files.iter().any(|(name, _): &File| name.ends_with(target.file)) {
            return Err(
                format!("{}: there is already a library for its system", path.display()).into()
            );
        }
        files.push((format!("extensions/{NAME}/{}", target.file), bytes));
        targets.push(target);
    }
    if targets.is_empty() {
        return Err("a package needs a library".into());
    }
    let scripts = scripts()?;
    files.push(json(project::EXTENSION, &project::extension(&targets)));
    files.push(json(
        &format!("{NAME}.yyp"),
        &project::project(scripts.iter().map(|(name, _)| &**name)),
    ));
    files.push(json(&format!("{NAME}.resource_order"), &project::order()));
    files.push(json("metadata.json", &project::metadata()));
    for (name, code) in scripts {
        files.push(json(&project::script_path(&name, "yy"), &project::script(&name)));
        files.push((project::script_path(&name, "gml"), code));
    }
    files.push(checksums(&files));

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn scripts() -> Result<Vec<File>> {
    let mut scripts = Vec::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("gml").read_dir()? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        scripts.push((name, std::fs::read(path)?));
    }
    scripts.sort();
    Ok(scripts)
}

fn json(name: &str, value: &Value) -> File {
    (name.into(), project::to_text(value).into())
}

fn checksums(files: &[File]) -> File {
    let line = |(name, bytes): &File| {
        format!("\t<file md5=\"{:X}\">{}</file>\n", md5::compute(bytes), name.replace('/', "\\"))
    };
    let lines = String::from_iter(files.iter().map(line));
    let text =
        format!("\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<files>\n{lines}</files>\n");
    ("yymanifest.xml".into(), text.into())
}
