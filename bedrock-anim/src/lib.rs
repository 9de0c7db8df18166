#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod channel;
mod clip;
pub mod codes;
mod command;
pub mod diagnose;
mod easing;
mod effect;
pub mod geometry;
pub mod hit;
#[doc(hidden)]
pub mod internal;
mod link;
mod loader;
mod losses;
pub mod mesh;
mod play;
mod pose;
mod project;
mod read;
mod space;
mod standalone;

pub use bedrock_json::{self as json, Diagnostic, Diagnostics, NameMap, Place, Source};
pub use molang::time::{Seconds, Ticks};
pub use {glam, molang};

pub use self::channel::Channel;
pub use self::clip::{AnimatedBone, Clip, LoopMode, Track};
pub use self::command::Command;
pub use self::easing::{Easing, Easings};
pub use self::effect::{Effect, EffectKind, Emitter};
pub use self::geometry::Geometry;
pub use self::loader::{LoadedFile, Loader};
pub use self::mesh::Mesh;
pub use self::pose::{BlendMode, BoneBindings, BonePose, MatrixBuffer, Pose, PoseEdits, Skeleton};
#[cfg(feature = "convert")]
pub use self::project::convert::Conversion;
pub use self::project::{FrameOrder, Project, ProjectTexture, RenderMode};
pub use self::read::{Platform, Timelines};
pub use self::standalone::{ClipPlayer, Laps, Sample, Sampler, SavedClipPlayer};
