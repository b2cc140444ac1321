//! Diagrams of a controller. A chart says what to show; DOT leaves its layout to Graphviz, and SVG
//! has one of its own.

mod chart;
mod dot;
mod layout;
mod nesting;
mod rows;
mod svg;

pub use dot::to_dot;
pub use svg::to_svg;
