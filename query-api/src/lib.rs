#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bindings;
mod catalog;
mod clocks;
mod defaults;
mod error;
mod info;
pub mod query;
mod registry;
mod table;

pub use bindings::Bindings;
pub use catalog::{BONE_PIVOT, Catalog};
pub use clocks::{ATTACK_TICKS, Clocks, GRAZE_TICKS, ROAR_TICKS, TICKS_PER_SECOND};
pub use defaults::declare_game_defaults;
pub use error::RegisterError;
pub use info::{Arity, Info, Kind, Origin, Query};
pub use registry::{Ask, Registry};
