#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod animator;
pub mod attachments;
pub mod codes;
pub mod layers;
mod loader;
mod machine;
mod numbers;
mod runner;
mod runtime;

#[doc(no_inline)]
pub use bedrock_anim::{
    BlendMode, Clip, Easing, Effect, EffectKind, Emitter, Sample, geometry::Geometry,
};
#[doc(no_inline)]
pub use bedrock_json::{Diagnostic, Diagnostics, Source};
#[doc(no_inline)]
pub use molang::time::{Seconds, Ticks};
pub use {bedrock_anim as anim, bedrock_anim::glam, bedrock_json as json, molang};

pub use self::loader::Loader;
pub use self::machine::{
    Controller, ControllerStatus, Entry, State, TakenTransition, Transition, TransitionLimit,
};
pub use self::runner::{Runner, RunnerBuilder, SavedRunner};
pub use self::runtime::RuntimeAnimation;

/// What `blockrig` needs to play all this in its own update. Like every hidden method, it is outside
/// the stability promise, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::attachments::file_cache::AttachmentFiles;
    pub use crate::attachments::load::AttachmentReader;
    pub use crate::attachments::mount::Anchor;
    pub use crate::attachments::mounted::MountedAttachment;
    pub use crate::attachments::saved_bearer::SavedBearer;
    pub use crate::attachments::state::{AttachmentState, SavedAttachmentState};
    pub use crate::layers::clips::LayerClips;
    pub use crate::machine::{Animation, Player, Playlist, SavedPlayer};
    pub use crate::runtime::{RuntimeControllers, RuntimeScope, SavedRuntime};
}
