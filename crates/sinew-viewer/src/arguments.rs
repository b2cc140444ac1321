//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::files::Request;

pub const HELP: &str = "\
A window in which to check a model, its clips and its controller

Usage: sinew-viewer [OPTIONS] [FILE] [CLIP_FILE]... [CONTROLLER]...

Arguments:
  [FILE]           An FBX, glTF, VRM, COLLADA, BVH, OBJ, BBMOD or .sinew file, one that
                   Assimp reads, or a .toml recipe [default: the mannequin]
  [CLIP_FILE]...   Files whose clips are added, matching joints by name
  [CONTROLLER]...  A controller's .toml, or a .fsm for each layer from the bottom

Options:
      --retarget  Fit the clip files' motion to FILE's rig
  -h, --help      Print help
  -V, --version   Print version

Files are read again when they change. In the window, F1 lists the keys.
";

#[derive(Debug, PartialEq)]
pub enum Command {
    Help,
    Version,
    View(Request),
}

pub fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Command, String> {
    let (mut files, mut request) = (Vec::new(), Request::default());
    while let Some(argument) = arguments.next() {
        match &*argument.to_string_lossy() {
            "-h" | "--help" => return Ok(Command::Help),
            "-V" | "--version" => return Ok(Command::Version),
            "--retarget" => request.retarget = true,
            "--" => files.extend(arguments.by_ref().map(PathBuf::from)),
            other if other.starts_with('-') => return Err(format!("there is no option {other}")),
            _ => files.push(PathBuf::from(&argument)),
        }
    }
    Ok(Command::View(request.opening(files)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(line: &str) -> Result<Command, String> {
        parse(line.split_whitespace().map(OsString::from))
    }

    #[test]
    fn files_and_options_come_in_any_order() {
        let expected = Request {
            model: Some("hero.fbx".into()),
            clip_files: vec!["-walk.bvh".into()],
            controller: vec!["legs.fsm".into()],
            retarget: true,
        };
        let line = "legs.fsm hero.fbx --retarget -- -walk.bvh";
        assert_eq!(parsed(line), Ok(Command::View(expected)));
    }

    #[test]
    fn an_unknown_option_is_named() {
        assert!(parsed("hero.fbx --loop").unwrap_err().contains("--loop"));
    }
}
