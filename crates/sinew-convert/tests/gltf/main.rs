//! Reading and writing glTF, on files that the tests make.

mod accessors;
mod animation;
mod compression;
mod containers;
mod damage;
mod fixture;
mod materials;
mod pipeline;
mod posed;
mod rigs;
mod scenes;
mod surfaces;
mod vrm;
mod writing;
