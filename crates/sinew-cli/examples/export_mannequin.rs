//! Writes the mannequin's `.glb`, which is committed so that a fresh clone has a file to convert.

fn main() -> Result<(), sinew_convert::Error> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../sinew-mannequin/assets/mannequin.glb");
    for warning in sinew_convert::write(&sinew_mannequin::asset(), path)? {
        eprintln!("warning: {warning}");
    }
    println!("Wrote {path}");
    Ok(())
}
