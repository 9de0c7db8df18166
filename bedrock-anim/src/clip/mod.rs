//! Clips as files define them, before they meet a skeleton.

pub(crate) mod bezier;
mod definition;
pub(crate) mod includes;
mod lints;
mod read;
pub(crate) mod read_track;
pub(crate) mod segment;
mod slerp;
mod track;

pub use self::definition::{AnimatedBone, Clip, LoopMode};
pub(crate) use self::definition::{Definition, Event};
pub use self::track::Track;
pub(crate) use self::track::{Component, Curve, Key, KeyEasing, Side};
