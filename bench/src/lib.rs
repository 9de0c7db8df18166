//! What the benchmarks here share with that of the Bevy plugin.
#![expect(missing_docs, reason = "it is not published")]

pub mod skeleton;
pub mod timing;
