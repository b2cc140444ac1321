//! Sinew for C, C++ and whatever can call C. `include/sinew.h` is generated from this crate, and opens with
//! the rules of ownership and threads; `docs/c.md` tells how to install and use it.

#![allow(unsafe_code, reason = "this is the C interface")]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "an exported function only passes its pointers to `arguments`, under the header's rules"
)]

// In the order of the header.
pub mod status;

pub mod plain;

pub mod time;

pub mod instruction_set;

pub mod asset;

pub mod skeleton;

pub mod mesh;

pub mod material;

pub mod clip;

pub mod clip_editing;

pub mod bounds;

pub mod animation;

pub mod animator;

pub mod character;

pub mod layer;

pub mod player;

pub mod controller;

pub mod machine;

pub mod transitions;

pub mod stepper;

pub mod overrides;

pub mod ik;

pub mod ground;

pub mod feet;

pub mod rig;

pub mod springs;

pub mod matching;

pub mod database;

pub mod warping;

pub mod ragdoll;

pub mod frame;

pub mod pose_exchange;

pub mod mask;

pub mod pose;

pub mod model_pose;

pub mod palette;

pub mod ik_body;

pub mod solving;

pub mod own_stage;

pub mod stage_calls;

pub mod plan;

pub mod nodes;

pub mod skinning;

pub mod crowd;

pub mod crowd_results;

pub mod destination;

pub mod snapshot;

mod arguments;
mod inputs;
mod own_plan;
mod stages;
