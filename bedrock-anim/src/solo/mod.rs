//! One entity, with all that it needs to be posed.

mod playback;
mod puppet;
mod sample;
mod sampler;

pub use self::playback::Playback;
pub use self::sample::Sample;
pub use self::sampler::Sampler;
