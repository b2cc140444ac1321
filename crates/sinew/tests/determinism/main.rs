//! Every instruction set on every platform gives one stored hash for a scripted scene.

mod scene;

use std::process::ExitCode;

use sinew::InstructionSet;

/// It changes only with the arithmetic or the file format, and then on all platforms together.
const HASH: u32 = 0x1251_99ca;

/// Guards against a run that passes on the scalar twin alone.
const EXPECTED: InstructionSet = if cfg!(target_arch = "aarch64") {
    InstructionSet::Neon
} else if cfg!(target_feature = "simd128") {
    InstructionSet::Simd128
} else if cfg!(target_arch = "x86_64") {
    InstructionSet::Sse
} else {
    InstructionSet::Scalar
};

fn main() -> ExitCode {
    if std::env::args().any(|argument| argument == "--list") {
        if !std::env::args().any(|argument| argument == "--ignored") {
            println!("the_scripted_scene_gives_the_stored_hash: test");
        }
        return ExitCode::SUCCESS;
    }
    assert!(InstructionSet::available().any(|set| set == EXPECTED));
    let (mut passed, mut failed) = (0, 0);
    for set in InstructionSet::available() {
        let hash = set.select().and_then(|()| scene::hash()).expect("the scene plays");
        println!("{}: {hash:#010x}, stored {HASH:#010x}", set.name());
        *(if hash == HASH { &mut passed } else { &mut failed }) += 1;
    }
    println!("{passed} passed, {failed} failed");
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
