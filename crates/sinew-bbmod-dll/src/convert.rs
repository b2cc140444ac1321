//! Converting a model, or each one in a folder.

use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

use sinew_convert::Outputs;
use sinew_convert::bbmod::{self, Flags};

use crate::settings::switches;

const DONE: f64 = 0.0;
const FAILED: f64 = -1.0;
const NOT_LOADED: f64 = 1.0;
const NOT_CONVERTED: f64 = 2.0;
const NOT_SAVED: f64 = 3.0;

/// The error is the status.
type Result<T = ()> = std::result::Result<T, f64>;

/// A game has only the status, so the words go to GameMaker's output window.
fn tell(message: impl Display) {
    _ = writeln!(std::io::stderr(), "Sinew: {message}");
}

fn refuse<E: Display>(status: f64) -> impl FnOnce(E) -> f64 {
    move |error| {
        tell(error);
        status
    }
}

/// Each path is null, or a text that ends in a zero.
#[unsafe(no_mangle)]
unsafe extern "C" fn bbmod_dll_convert(input: *const c_char, output: *const c_char) -> f64 {
    let path = |text: *const c_char| {
        let text = Some(text).filter(|text| !text.is_null()).ok_or("a path is null");
        // SAFETY: by the caller's promise.
        let text = unsafe { CStr::from_ptr(text.map_err(refuse(FAILED))?) };
        text.to_str().map(Path::new).map_err(refuse(FAILED))
    };
    let outcome = std::panic::catch_unwind(|| convert_all(path(input)?, path(output)?));
    outcome.unwrap_or(Err(FAILED)).err().unwrap_or(DONE)
}

/// In a folder it goes on after a failure, and gives the first.
fn convert_all(input: &Path, output: &Path) -> Result {
    let mut flags = switches().to_flags().map_err(refuse(NOT_CONVERTED))?;
    // BBMOD makes no tangents without normals.
    flags.settings.attributes.tangents &= flags.settings.attributes.normals;
    if !input.is_dir() {
        return convert(input, output, &flags, &mut Outputs::default());
    }
    need_folder(output)?;
    flags.settings.prefix_log = true;
    let models = models_in(input).map_err(refuse(NOT_LOADED))?;
    // It refuses a file that another model of the folder has written.
    let mut outputs = Outputs::default();
    outputs.spare(&models);
    let outcomes =
        Vec::from_iter(models.iter().map(|model| convert(model, output, &flags, &mut outputs)));
    outcomes.into_iter().collect()
}

/// What a conversion has written is no model to convert.
fn models_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries = folder.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        sinew_convert::is_readable(path) && extension != "bbmod" && extension != "bbanim"
    });
    paths.sort();
    Ok(paths)
}

fn convert(input: &Path, output: &Path, flags: &Flags, outputs: &mut Outputs) -> Result {
    let inside = input.file_name().filter(|_| output.is_dir()).map(|name| output.join(name));
    let model = inside.as_deref().unwrap_or(output).with_extension("bbmod");
    need_folder(
        model.parent().filter(|&folder| folder != Path::new("")).unwrap_or(Path::new(".")),
    )?;
    let encoded = bbmod::convert(input, model, flags).map_err(refuse(NOT_LOADED))?;
    let plan = outputs.plan([&encoded]).map_err(refuse(NOT_SAVED))?;
    encoded.warnings().iter().chain(plan.warnings()).for_each(tell);
    plan.write().map_err(refuse(NOT_SAVED))
}

fn need_folder(folder: &Path) -> Result {
    if folder.is_dir() {
        return Ok(());
    }
    Err(refuse(NOT_SAVED)(format!("{}: there is no such folder", folder.display())))
}
