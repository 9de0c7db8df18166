//! A controller on its own, with no pack or entity around it.

mod builder;
mod run;
// TRANSITIONAL: use Runner::builder
mod transitional;

pub use builder::RunnerBuilder;
pub use run::Runner;
