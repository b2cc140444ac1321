//! Gives the viewer's build the demo character's takes, which are made in code.

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn give(bytes: *const u8, length: usize);
}

#[unsafe(no_mangle)]
extern "C" fn run() {
    let bytes = sinew_mannequin::takes().to_bytes().expect("the takes are within the limits");
    give(bytes.as_ptr(), bytes.len());
}
