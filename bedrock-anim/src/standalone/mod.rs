//! One entity, with all that it needs to be posed.

mod player;
mod sample;
mod sampler;
mod single_entity;

pub use self::player::ClipPlayer;
pub use self::sample::Sample;
pub use self::sampler::Sampler;
pub use self::single_entity::SingleEntity;
