//! Clips from other files: binding, retargeting, root motion, gaits and recipes.

mod binding;
mod bodies;
mod families;
mod figures;
mod gaits;
mod meshes;
mod people;
mod recipes;
mod retargeting;
mod takes;
