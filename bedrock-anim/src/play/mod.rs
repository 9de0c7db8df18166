//! One update of any number of entities: clocks advance, and clips are stacked on poses.

mod clock;
mod context;
mod fired;
mod playhead;
mod sampling;

pub use self::clock::ClockColumn;
pub use self::context::UpdateContext;
pub use self::fired::Fired;
pub use self::playhead::{Playhead, SavedPlayhead, Step};
pub use self::sampling::Sampling;
