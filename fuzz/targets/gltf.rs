//! glTF, as text or binary.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sinew_fuzz::sources::model("gltf", bytes));
