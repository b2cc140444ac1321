//! Packs the extension for GameMaker's IDE: `package OUTPUT.yymps LIBRARY…`, with the library for Windows, for Linux or both.

mod archive;
mod project;

use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    let paths = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [output, libraries @ ..] = &paths[..] else {
        return Err("give the package's name, and then its libraries".into());
    };
    if output.extension().is_none_or(|extension| extension != "yymps") {
        return Err(format!("{}: a package's name ends in .yymps", output.display()).into());
    }
    std::fs::write(output, archive::pack(libraries)?)?;
    println!("Wrote {}", output.display());
    Ok(())
}
