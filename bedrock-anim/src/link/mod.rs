//! Linking: a clip's Molang is compiled once, and the result is bound to each skeleton that plays it.

mod address;
mod bind;
mod cache;
mod clip;
mod code;
mod evaluator;
mod keyed;
mod keys;
mod library;
mod limits;
mod linker;
mod merged;
mod sample;
mod skeleton;
mod sweep;
mod values;

pub use self::cache::ClipCache;
pub(crate) use self::clip::ClipData;
pub use self::clip::CompiledClip;
pub(crate) use self::code::{ClipEvent, ClipValue};
pub(crate) use self::evaluator::Evaluator;
pub use self::library::Library;
pub use self::limits::UpdateLimit;
pub use self::linker::Linker;
pub(crate) use self::sample::{SampleOutput, SampleRequest};
pub use self::skeleton::BoundSkeleton;
pub use self::values::{CompiledScript, CompiledValue, EffectId};
