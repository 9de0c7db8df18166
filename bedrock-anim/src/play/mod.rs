//! One update of any number of entities: clocks advance, and clips are stacked on poses.

mod fired;
mod playhead;
mod sampling;
mod stage;

pub use self::fired::Fired;
pub use self::playhead::{Playhead, Step};
pub use self::sampling::Sampling;
pub use self::stage::Stage;
pub(crate) use self::stage::elapsed;
