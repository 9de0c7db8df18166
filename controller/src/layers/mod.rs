//! Layers: clip players that the host drives from code, stacked on one skeleton.
//!
//! This is the model of AzureLib's animation controllers. Lengths are in ticks of 1/20 s.
//!
//! Each entity of the `blockrig` crate has a [`LayerStack`], and updates it. A server needs this crate
//! alone to make and send a [`Command`].

mod builder;
mod callbacks;
pub(crate) mod clips;
pub mod codes;
mod command;
mod layer;
mod mask;
mod output;
mod reset;
mod sequence;
mod stack;

pub use builder::{LayerBuilder, LayerConfig};
pub use callbacks::{Handlers, Keyframe, KeyframeCallbacks};
pub use command::Command;
pub use layer::Layer;
pub use mask::BoneMask;
pub use sequence::PlayMode;
pub use stack::LayerStack;
