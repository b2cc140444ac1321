//! Reading and checking controllers' sources.

mod check;
mod expressions;
mod files;
mod logic;
mod nesting;
mod qfsm;
mod rollback;
mod toml;
mod write;
