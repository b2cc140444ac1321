//! Stands in for `BBMOD.dll`, with which a game converts models as it runs. Every export gives a double.

#![allow(non_snake_case, reason = "games look for the library by this name")]
#![allow(unsafe_code, reason = "this is a C interface")]

mod convert;
mod direct3d;
mod settings;
