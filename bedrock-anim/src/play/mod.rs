//! One update of any number of entities: clocks advance, and clips are stacked on poses.

mod clock;
mod context;

mod playhead;
mod queue;
mod sampling;

pub use self::clock::ClockColumn;
pub use self::context::UpdateContext;
pub use self::playhead::{Playhead, SavedPlayhead, Step};
pub use self::queue::{EffectQueue, Fired};
pub use self::sampling::Sampling;
