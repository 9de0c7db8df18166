//! The pieces that every stored format is made of.
//!
//! Their `serde` forms never change. A text format gets what any reader of JSON keeps exactly. A
//! binary one gets a float's bits in reverse order, so that a round number is a short varint.

#[cfg(feature = "serde")]
mod forms;
#[cfg(feature = "serde")]
mod value;

use std::ops::Deref;

use rand_pcg::Pcg32;

use crate::time::Seconds;

/// A value that keeps its bits in any format. Unlike a float, it equals only the same bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exact<T>(pub T);

/// As an [`Exact`], but reading refuses a number that is not finite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Finite(pub f32);

/// The reading of a clock. Reading refuses one that is negative or not finite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Time(pub Seconds);

/// A list that can be neither written nor read with more than `MAX` items.
#[derive(Clone, Debug, PartialEq)]
pub struct List<T, const MAX: usize>(pub Vec<T>);

/// The position of a PCG-XSH-RR 64/32 generator.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Random {
    state: Exact<u64>,
    stream: Exact<u64>,
}

impl Random {
    /// Where a generator is.
    pub fn new(generator: &Pcg32) -> Self {
        Self { state: Exact(generator.state()), stream: Exact(generator.stream()) }
    }

    /// One that goes on from there.
    pub fn generator(self) -> Pcg32 {
        Pcg32::from_state(self.state.0, self.stream.0)
    }
}

impl PartialEq for Exact<f32> {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl PartialEq for Exact<f64> {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl PartialEq for Exact<u64> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T, const MAX: usize> Default for List<T, MAX> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T, const MAX: usize> Deref for List<T, MAX> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const MAX: usize> FromIterator<T> for List<T, MAX> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(Vec::from_iter(items))
    }
}
