//! The converter in WebAssembly. An instance does one job, which `src/convert/job.ts` hands it as JSON.

mod files;
mod host;
mod job;
mod libc;
mod settings;

use serde_json::json;

/// Reads the job, does it, and sends its files and its result or its error.
#[unsafe(no_mangle)]
extern "C" fn run(length: usize) {
    std::panic::set_hook(Box::new(|panic| {
        host::send(&json!({ "error": format!("a fault in Sinew: {panic}") }));
    }));
    let outcome = job::run(length)
        .unwrap_or_else(|failure| json!({ "error": job::for_browser(&failure.to_string()) }));
    host::send(&outcome);
}
