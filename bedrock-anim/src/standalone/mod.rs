//! The players that work by themselves, for one entity and with no pack.

mod clocks;
mod player;
mod sample;
mod sampler;
mod single_entity;

pub use self::clocks::Laps;
pub use self::player::{ClipPlayer, SavedClipPlayer};
pub use self::sample::Sample;
pub use self::sampler::Sampler;
pub use self::single_entity::{SavedEntity, SingleEntity};
