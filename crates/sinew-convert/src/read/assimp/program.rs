//! Runs `assimp export`, within a time limit.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, absolute};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::log::Log;
use crate::error::{Fault, fault};

const ADVICE: &str = "export it as glTF or FBX from the program that made it";
/// A longer limit would overflow the clock.
const LONGEST_WAIT: Duration = Duration::from_secs(30 * 86_400);

/// Converts `model` to the file `glb` in the same folder, and writes a log beside that.
pub(super) fn export(
    program: &Path,
    model: &Path,
    glb: &Path,
    limit: Duration,
) -> Result<Log, Fault> {
    // A pipe would stall the program once it is full.
    let log_path = glb.with_extension("log");
    let output = File::create(&log_path)
        .map_err(|error| fault!("Assimp's log cannot be written to a temporary folder: {error}"))?;
    let child = start(program, model, glb, output).map_err(|error| not_started(program, &error))?;
    let status = finish(child, limit)?;
    let log = Log::read(&log_path);
    let outcome = match status.code() {
        Some(0) if glb.is_file() => return Ok(log),
        Some(0) => "wrote nothing".to_owned(),
        // Windows reports a crash as a status with its top bit set.
        Some(1..) => "cannot convert it".to_owned(),
        _ => format!("crashed on it ({status})"),
    };
    Err(match log.reason() {
        Some(reason) => fault!("Assimp {outcome}: {reason}; {ADVICE}"),
        None => fault!("Assimp {outcome}; {ADVICE}"),
    })
}

fn start(program: &Path, model: &Path, glb: &Path, output: File) -> io::Result<Child> {
    let is_on_path = program.parent() == Some(Path::new(""));
    // The folder's own path may have letters that do not reach Assimp on Windows, as a user's name does.
    // With `./`, a name cannot be taken for an option.
    let local = |file: &Path| Path::new(".").join(file.file_name().unwrap_or_default());
    Command::new(if is_on_path { program.to_owned() } else { absolute(program)? })
        .current_dir(model.with_file_name(""))
        .arg("export")
        .args([local(model), local(glb)])
        .args(["-fglb2", "--triangulate", "--gen-uvcoords", "--show-log"])
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output)
        .spawn()
}

fn finish(mut child: Child, limit: Duration) -> Result<ExitStatus, Fault> {
    let fault = match child.wait_timeout(limit.min(LONGEST_WAIT)) {
        Ok(Some(status)) => return Ok(status),
        Ok(None) => {
            fault!("Assimp was stopped at its time limit of {limit:?}; raise that, or {ADVICE}")
        }
        Err(error) => fault!("waiting for Assimp failed: {error}"),
    };
    // These fail only if the child has ended meanwhile.
    let _ = child.kill();
    let _ = child.wait();
    Err(fault)
}

fn not_started(program: &Path, error: &io::Error) -> Fault {
    let program = program.display();
    if error.kind() != ErrorKind::NotFound {
        return fault!("this format needs the program \"{program}\", which cannot be run: {error}");
    }
    fault!(
        "this format needs the program \"{program}\", which was not found; install it with \
         `sudo apt install assimp-utils` on Debian and Ubuntu, with `brew install assimp` on macOS, \
         or on Windows with `vcpkg install assimp[tools]` or from \
         https://github.com/assimp/assimp/releases, and put it on the PATH"
    )
}
