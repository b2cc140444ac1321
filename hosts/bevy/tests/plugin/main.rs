//! The plugin in whole apps. Only `pictures` needs a GPU, and none needs a window.

mod adjusting;
mod changing;
mod faults;
mod game;
mod loading;
mod log;
#[path = "../../examples/support/offscreen.rs"]
mod offscreen;
#[rustfmt::skip]
#[allow(unused, reason = "the manual's examples are only compiled")]
mod pages;
mod pictures;
mod playing;
mod scenes;
mod views;
