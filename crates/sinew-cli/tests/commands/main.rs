//! The `sinew` program, run as a user runs it.

mod bad_input;
mod bbmod;
mod bbmod_looks;
mod bbmod_nodes;
mod bench;
mod controller;
mod convert;
mod demo;
mod desk;
mod folders;
mod help;
mod ik;
mod inspect;
mod levels;
mod limits;
mod matching;
mod overwriting;
mod paths;
mod portability;
mod pose;
mod render;
mod shader;
mod windows;
