//! The newest version of the stored commands.
//!
//! Binary formats store a variant's position and no names, so a change here needs a new version.

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use crate::layers::mode::PlayMode;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Order {
    /// `None` is every layer. That must be written out, so that a misspelt key does not mean it.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "Option::deserialize"))]
    pub layer: Option<String>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub(super) enum Action {
    SetWeight(f32),
    FadeWeight { target: f32, ticks: f32 },
    Play(Vec<Stage>),
    Stop,
    SetSpeed(f32),
    SetTransitionLength(f32),
    SetEasing(Option<String>),
    SetStartOffset(f32),
    SetFreezeTick(f32),
    SetRepeatCount(u32),
    SetReverse(bool),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Stage {
    pub clip: String,
    #[cfg_attr(feature = "serde", serde(default))]
    pub mode: PlayMode,
    pub reverse: Option<bool>,
}
