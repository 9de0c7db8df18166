//! The bounds that keep parsing and compiling within a small stack.

/// The longest text, in bytes.
pub const MAX_LENGTH: usize = 256 * 1024;
/// The deepest tree. Each operator of a chain such as `1 + 1 + 1` is one level.
pub const MAX_DEPTH: usize = 512;
/// The most arguments in one call.
pub const MAX_ARGUMENTS: usize = 256;
/// The most dotted segments in one name.
pub const MAX_SEGMENTS: usize = 64;
