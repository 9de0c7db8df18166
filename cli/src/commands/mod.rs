//! One module for each command.

pub mod check;
pub mod codes;
pub mod eval;
pub mod list;
pub mod play;
pub mod sample;
