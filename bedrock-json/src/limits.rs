//! What is refused for its size.

/// The size of the largest file that is read, in bytes.
pub const MAX_FILE_SIZE: usize = 64 << 20;

/// How deep arrays and objects may nest.
pub const MAX_NESTING: usize = 256;
