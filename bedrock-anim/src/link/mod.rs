//! Linking: clips meet skeletons and a Molang compiler, and every name becomes an index.

mod bind;
mod compiled;
mod evaluator;
mod ids;
mod keyed;
mod library;
mod linker;
mod merged;
mod sample;

pub use self::compiled::{CompiledScript, CompiledValue};
pub(crate) use self::evaluator::Evaluator;
pub use self::ids::{ClipId, EffectId, SkeletonId};
pub use self::library::Library;
pub(crate) use self::library::LinkedClip;
pub use self::linker::Linker;
pub(crate) use self::sample::{SampleOutput, SampleRequest};
