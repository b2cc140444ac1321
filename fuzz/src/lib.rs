//! Each target reads its input, and goes on to use whatever loads. A panic or a hang is a fault.

mod play;
#[path = "../../crates/sinew/tests/runtime/random.rs"]
pub mod random;
pub mod sources;
pub mod stored;
