//! What the other crates of blockrig build on. This module, and every method that the documentation
//! hides, is outside the stability promise: any release may change it.
//!
//! A [`Reader`] turns JSON into definitions. A [`Linker`] compiles clips into a [`Library`], which
//! any number of entities share, and a [`BoundSkeleton`] binds them to one geometry. An
//! [`UpdateContext`] is one update, in which a [`Playhead`] advances and clips are stacked on a
//! pose. Given a width, as in `Playhead<32>`, they work on that many entities
//! in SIMD lanes, with the same bits as alone.

pub use crate::clip::includes::{IncludedFrom, Inclusion};
pub use crate::easing::SavedEasing;
pub use crate::geometry::limits::{MAX_BASES, MAX_BONE_DEPTH, MAX_BONES, MAX_CUBES};
pub use crate::link::{
    BoundSkeleton, ClipCache, CompiledClip, CompiledScript, CompiledValue, EffectId, Library,
    Linker, UpdateLimit,
};
pub use crate::losses::Losses;
pub use crate::play::{
    ClockColumn, ClockSettings, EffectQueue, Fired, Pass, Playhead, ReversiblePlayhead, Sampling,
    SavedPlayhead, SavedReversiblePlayhead, Step, UpdateContext,
};
pub use crate::pose::{
    ChannelMask, Crossfade, FadeSide, RotationPath, SavedEdits, SavedPose, Scratch, SkinMap,
};
pub use crate::project::ProjectScope;
pub use crate::read::{
    Defined, Faulty, Inspector, ReadOptions, Reader, Script, SpannedExpression, parse_file,
    seconds, time_hint,
};
pub use crate::space::{made_finite, rotation_matrix};
pub use crate::standalone::{SavedEntity, SingleEntity};
