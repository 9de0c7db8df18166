#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod clip;
pub mod codes;
mod easing;
mod effect;
pub mod geometry;
mod link;
pub mod mesh;
mod playhead;
mod pose;
mod project;
pub mod read;
mod sampler;
mod stage;

pub use clip::{AnimatedBone, Clip, LoopMode, Track};
pub use easing::{Easing, Easings};
pub use effect::{Effect, EffectKind};
pub use glam;
pub use link::{ClipId, Cue, EffectId, Formula, Library, Linker, SkeletonId};
pub use playhead::{Playhead, Step};
pub use pose::{
    BlendMode, BonePose, Channel, Channels, Crossfade, FadeSide, Pose, RotationPath, Skeleton,
};
pub use project::Project;
pub use sampler::{Sample, Sampler};
pub use stage::{Fired, Sampling, Scratch, Stage};
