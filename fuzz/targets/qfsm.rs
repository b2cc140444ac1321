//! QFSM's diagrams.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sinew_fuzz::sources::controller("fsm", bytes));
