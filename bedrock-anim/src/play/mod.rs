//! One update of any number of entities: clocks advance, and clips are stacked on poses.

mod clock;
mod context;
mod pass;
mod playhead;
mod queue;
mod reversible;
mod sampling;
mod settings;

pub use self::clock::ClockColumn;
pub use self::context::UpdateContext;
pub use self::pass::Pass;
pub use self::playhead::{Playhead, SavedPlayhead, Step};
pub use self::queue::{EffectQueue, Fired};
pub use self::reversible::{ReversiblePlayhead, SavedReversiblePlayhead};
pub use self::sampling::Sampling;
pub use self::settings::ClockSettings;
