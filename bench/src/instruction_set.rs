//! Which SIMD instructions the libraries run on.

use std::fmt;

use fearless_simd::{Level, Simd, dispatch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    Avx512,
    Avx2,
    /// One with vectors of 128 bits or none, such as SSE or Neon.
    Narrower,
}

impl InstructionSet {
    /// It is found by a dispatch, so it follows any build flag that turns a set off.
    pub fn in_use() -> Self {
        fn vector_bytes<S: Simd>(_: S) -> usize {
            size_of::<S::f32s>()
        }
        match dispatch!(Level::new(), simd => vector_bytes(simd)) {
            64 => Self::Avx512,
            32 => Self::Avx2,
            _ => Self::Narrower,
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Avx512 => "AVX-512",
            Self::Avx2 => "AVX2",
            Self::Narrower => "narrower than AVX2",
        })
    }
}
