//! What the game derives from where an entity is and how it faces.
//!
//! An update goes through the files in this order. `path` finds the ticks that are due, and where
//! each of them sees the entity. `gait` runs a tick, and `script` the mob's own rule after it.
//! `outputs` turns the result into the queries and variables that some program reads.

mod bindings;
mod columns;
mod gait;
mod input;
mod outputs;
mod path;
mod rule;
mod saved;
mod script;
mod state;

pub use bindings::MotionBindings;
pub use input::{Motion, MotionEvent};
pub(crate) use outputs::HAS_VIEW_CONSTANTS;
pub use rule::{BodyRule, MotionRule};
pub use saved::SavedMotion;
pub use state::MotionState;
