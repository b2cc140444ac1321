//! Reading and checking controllers' sources.

mod check;
mod expressions;
mod files;
mod logic;
mod qfsm;
mod toml;
mod write;
