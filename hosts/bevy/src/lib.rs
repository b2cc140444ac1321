//! Sinew's skeletal animation in Bevy. The manual's page on Bevy goes through all of it.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_sinew::prelude::*;
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((Character(assets.load("hero.sinew")), Playing::looping("Walk")));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, SinewPlugin::default())).add_systems(Startup, spawn).run();
//! ```

mod advance;
mod asset;
mod character;
mod controller;
#[cfg(feature = "convert")]
mod convert;
mod detail;
mod events;
mod feet;
mod ik;
mod joints;
mod loader;
mod matching;
#[cfg(feature = "render")]
mod model;
mod player;
mod playing;
mod plugin;
mod poses;
#[cfg(feature = "convert")]
mod processor;
mod reapply;
#[cfg(feature = "render")]
mod render;
mod socket;
mod solver;
mod springs;
mod start;
mod steps;
mod transform;

pub use advance::ManualRootMotion;
pub use asset::CharacterAsset;
pub use character::{Character, CharacterReady};
pub use controller::{Controller, Inputs};
pub use detail::FixedDetail;
pub use events::{ClipEvent, StateEvent};
pub use feet::{Feet, GroundQuery};
pub use ik::IkTarget;
pub use joints::DriveJoints;
pub use loader::CharacterLoader;
pub use matching::{Leader, Matching, Steering};
pub use player::SinewPlayer;
pub use playing::Playing;
pub use plugin::SinewPlugin;
#[cfg(feature = "convert")]
pub use processor::CharacterProcessor;
#[cfg(feature = "render")]
pub use render::CharacterMesh;
/// The runtime, whose vectors are Bevy's.
pub use sinew;
pub use socket::Socket;
pub use solver::IkSolver;
pub use springs::Springs;
pub use steps::SinewSystems;

/// All that most games need. No name in it is also in Bevy's prelude.
pub mod prelude {
    pub use sinew::Play;
    pub use sinew::ik::Ground;
    pub use sinew::player::{Detail, EventKind};
    pub use sinew::rig::Side;

    #[cfg(feature = "render")]
    pub use crate::CharacterMesh;
    pub use crate::{
        Character, CharacterAsset, CharacterReady, ClipEvent, Controller, DriveJoints, Feet,
        FixedDetail, GroundQuery, IkSolver, IkTarget, Inputs, Leader, ManualRootMotion, Matching,
        Playing, SinewPlayer, SinewPlugin, SinewSystems, Socket, Springs, StateEvent, Steering,
    };
}
