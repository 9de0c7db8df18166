//! The module behind `blockrig`. Its doc comments become those of the TypeScript declarations.

mod controllers;
mod crowd;
mod diagnostic;
mod draw_list;
mod files;
mod frame;
mod inputs;
mod instance;
mod pack;
mod plain;
mod rig;
mod run;
mod sampler;
mod supply;
