//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use sinew_convert::Up;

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
      --retarget        Fit the clip files' motion to FILE's rig
      --scale <FACTOR>  Multiply every length, after the file's units have become metres
      --up <y|z>        The axis that points up in FILE [default: what FILE says]
  -h, --help            Print help
  -V, --version         Print version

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
        let text = argument.to_string_lossy();
        let (name, attached) = text.split_once('=').unzip();
        let mut value =
            || attached.map(OsString::from).or_else(|| arguments.next()).unwrap_or_default();
        match name.unwrap_or(&text) {
            "-h" | "--help" => return Ok(Command::Help),
            "-V" | "--version" => return Ok(Command::Version),
            "--retarget" if attached.is_none() => request.retarget = true,
            "--scale" => request.scale = Some(factor(&value().to_string_lossy())?),
            "--up" => request.up = Some(axis(&value().to_string_lossy())?),
            "--" => files.extend(arguments.by_ref().map(PathBuf::from)),
            other if other.starts_with('-') => return Err(format!("there is no option {text}")),
            _ => files.push(PathBuf::from(&argument)),
        }
    }
    Ok(Command::View(Request { scale: request.scale, up: request.up, ..request.opening(files) }))
}

fn factor(text: &str) -> Result<f32, String> {
    let number = text.parse().ok().filter(|&own: &f32| own.is_finite() && own > 0.0);
    number.ok_or_else(|| format!("--scale needs a number above 0, not {text:?}"))
}

fn axis(text: &str) -> Result<Up, String> {
    match text {
        "y" | "Y" => Ok(Up::Y),
        "z" | "Z" => Ok(Up::Z),
        _ => Err(format!("--up needs y or z, not {text:?}")),
    }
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
            scale: Some(0.5),
            up: Some(Up::Z),
        };
        let line = "legs.fsm --scale 0.5 hero.fbx --up=z --retarget -- -walk.bvh";
        assert_eq!(parsed(line), Ok(Command::View(expected)));
    }

    #[test]
    fn a_mistake_names_its_option() {
        for (line, option) in
            [("a.fbx --loop", "--loop"), ("--scale -1", "--scale"), ("--up", "--up")]
        {
            assert!(parsed(line).unwrap_err().contains(option));
        }
    }
}
