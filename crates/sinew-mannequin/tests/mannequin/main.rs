//! What the mannequin's shape and motion must be, measured on its skinned vertices.

mod figure;
mod limbs;
mod locomotion;
mod motion;
mod shape;
mod sword;
mod transitions;
