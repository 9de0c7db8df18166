//! One update of any number of entities: clocks advance, and clips are stacked on poses.

mod context;
mod fired;
mod playhead;
mod sampling;

pub use self::context::UpdateContext;
pub(crate) use self::context::elapsed;
pub use self::fired::Fired;
pub use self::playhead::{Playhead, Step};
pub use self::sampling::Sampling;
