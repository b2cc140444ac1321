//! The runtime through its public API. The modules mirror the crate's.

mod avatar;
mod clip;
mod controller;
mod crowd;
mod curve;
mod encoding;
mod file;
mod fixtures;
mod ik;
mod levels;
mod loop_start;
mod matching;
mod math;
mod mixed_crowd;
#[allow(dead_code, reason = "other test programs use the rest")]
mod performer;
mod player;
mod pose;
mod ragdoll;
#[allow(dead_code, reason = "other test programs use the rest")]
mod random;
mod rig;
mod skin;
mod springs;
mod still_joints;
mod visibility;
