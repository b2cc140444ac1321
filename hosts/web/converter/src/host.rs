//! What the page does for the converter.

use std::io;

use serde_json::Value;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Fills the memory with one of the job's inputs.
    fn read_input(index: usize, into: *mut u8);
    safe fn write_output(bytes: *const u8, length: usize);
    safe fn send_message(json: *const u8, length: usize);
}

/// Input 0 is the job, and its files follow. `length` is what the page has said that it has.
pub fn read(index: usize, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length)?;
    bytes.resize(length, 0);
    // SAFETY: the page writes as many bytes as it has said.
    unsafe { read_input(index, bytes.as_mut_ptr()) };
    Ok(bytes)
}

/// Adds a file to the outputs.
pub fn write(bytes: &[u8]) {
    write_output(bytes.as_ptr(), bytes.len());
}

pub fn send(message: &Value) {
    let json = message.to_string();
    send_message(json.as_ptr(), json.len());
}
