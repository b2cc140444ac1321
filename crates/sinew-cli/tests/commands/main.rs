//! The `sinew` program, run as a user runs it.

mod bad_input;
mod convert;
mod demo;
mod desk;
mod inspect;
mod pose;
mod render;
