//! Layers: clip players that the host drives from code, stacked on one skeleton.
//!
//! This is the model of AzureLib's animation controllers. Lengths are in ticks of 1/20 s.

mod builder;
mod callbacks;
pub mod codes;
#[cfg(feature = "serde")]
mod command;
mod imprint;
mod layer;
mod mask;
mod repertoire;
mod rest;
mod sequence;
mod stack;

pub use builder::{LayerBuilder, LayerConfig};
pub use callbacks::{Handlers, Keyframe, KeyframeCallbacks};
#[cfg(feature = "serde")]
pub use command::Command;
pub use layer::Layer;
pub use mask::BoneMask;
pub use repertoire::Repertoire;
pub use sequence::PlayMode;
pub use stack::LayerStack;
