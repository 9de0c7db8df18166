#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod channel;
mod clip;
pub mod codes;
mod easing;
mod effect;
pub mod geometry;
mod link;
pub mod mesh;
mod play;
mod pose;
mod project;
pub mod read;
mod sampler;
mod space;

pub use channel::Channel;
pub use clip::{AnimatedBone, Clip, LoopMode, Track};
pub use easing::{Easing, Easings};
pub use effect::{Effect, EffectKind};
pub use glam;
pub use link::{ClipId, Cue, EffectId, Formula, Library, Linker, SkeletonId};
pub use play::{Fired, Playhead, Sampling, Stage, Step};
pub use pose::{
    BlendMode, BonePose, Channels, Crossfade, FadeSide, Pose, RotationPath, Scratch, Skeleton,
};
pub use project::Project;
pub use sampler::{Sample, Sampler};
