//! One module for each command.

pub mod check;
pub mod codes;
pub mod completions;
pub mod convert;
pub mod eval;
pub mod export;
pub mod fmt;
pub mod graph;
pub mod list;
pub mod play;
pub mod plot;
pub mod render;
pub mod sample;
