//! Layers: clip players that the host drives from code, stacked on one skeleton.
//!
//! This is the model of AzureLib's animation controllers. A length is a number of ticks of 1/20 s,
//! or a `Duration`.
//!
//! A [`LayerPlayer`] plays a [`LayerStack`] by itself, and each entity of the `blockrig` crate has
//! one over its controllers. A server needs this crate alone to make and send a [`Command`].

mod builder;
mod callbacks;
pub(crate) mod clips;
pub mod codes;
mod command;
mod layer;
mod mask;
mod mode;
mod output;
mod player;
mod reset;
mod saved;
mod sequence;
mod stack;
mod together;

pub use builder::{LayerBuilder, LayerConfig};
pub use callbacks::{Handlers, Keyframe, KeyframeCallbacks};
pub use command::{Command, LayerChoice};
pub use layer::Layer;
pub use mask::BoneMask;
pub use mode::{PlayMode, StageMode};
pub use player::{LayerPlayer, LayerPlayerBuilder, SavedLayerPlayer};
pub use saved::SavedLayers;
pub use stack::LayerStack;
