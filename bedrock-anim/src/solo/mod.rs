//! One entity, with all that it needs to be posed.

mod player;
mod puppet;
mod sample;
mod sampler;

pub use self::player::ClipPlayer;
pub use self::puppet::Puppet;
pub use self::sample::Sample;
pub use self::sampler::Sampler;
