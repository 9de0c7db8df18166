//! How a layer plays one stage of a sequence.

use bedrock_anim::{Clip, LoopMode};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// What a clip does at its end, when a layer plays it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
// It is stored in commands, by name or by position, so variants are only ever added at the end.
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum PlayMode {
    /// What its file says.
    #[default]
    AsAuthored,
    /// It hands over to the next clip, or else the layer stops.
    PlayOnce,
    /// It starts over, for ever.
    Loop,
    /// It keeps its final pose.
    HoldOnLastFrame,
    /// It plays as often as the layer's repeat count says, or else its `repeat_times`, with no
    /// transition between. Then it hands over.
    RepeatXTimes,
    /// It turns about at each end, for ever.
    PingPong,
    /// It holds at the layer's freeze tick, or else at its `freeze_at`, or else where it starts.
    FreezeOnFrame,
}

/// A [`PlayMode`], and perhaps a direction that wins over the layer's.
///
/// ```
/// use bedrock_controller::layers::{Command, PlayMode};
///
/// let stages = [("open", PlayMode::PlayOnce.reversed()), ("idle", PlayMode::Loop.into())];
/// let shut = Command::new().play_sequence("door", &stages);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct StageMode {
    pub(super) mode: PlayMode,
    pub(super) reverse: Option<bool>,
}

impl PlayMode {
    /// This mode from the clip's end to its start, whatever the layer's direction.
    pub fn reversed(self) -> StageMode {
        StageMode { mode: self, reverse: Some(true) }
    }

    /// This mode from the clip's start to its end, whatever the layer's direction.
    pub fn forwards(self) -> StageMode {
        StageMode { mode: self, reverse: Some(false) }
    }

    pub(super) fn for_clip(self, clip: &Clip) -> LoopMode {
        match self {
            Self::AsAuthored => clip.loop_mode(),
            Self::PlayOnce => LoopMode::Once,
            Self::Loop => LoopMode::Loop,
            Self::HoldOnLastFrame => LoopMode::Hold,
            Self::RepeatXTimes => LoopMode::RepeatXTimes,
            Self::PingPong => LoopMode::PingPong,
            Self::FreezeOnFrame => LoopMode::FreezeOnFrame,
        }
    }
}

impl From<PlayMode> for StageMode {
    /// This mode in the layer's direction.
    fn from(mode: PlayMode) -> Self {
        Self { mode, reverse: None }
    }
}
