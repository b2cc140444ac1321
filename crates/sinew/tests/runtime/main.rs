//! The runtime through its public API. The modules mirror the crate's.

mod clip;
mod controller;
mod curve;
mod file;
mod fixtures;
mod ik;
mod levels;
mod math;
mod player;
mod pose;
mod random;
mod skin;
