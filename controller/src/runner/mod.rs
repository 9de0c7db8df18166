//! A controller on its own, with no pack or entity around it.

mod builder;
mod run;

pub use builder::RunnerBuilder;
pub use run::{Runner, SavedRunner};
