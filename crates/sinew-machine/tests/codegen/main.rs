//! Generated code, compiled and run. Needs `g++` (or `CXX`), `rustc` and `clippy-driver`.

mod agreement;
mod machines;
mod macros;
mod mixing;
mod pages;
mod programs;
mod script;
mod tables;
mod weights;
