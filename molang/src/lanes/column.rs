//! One number for each lane.

use std::ops::{Deref, DerefMut};

/// Whether any of the first `N` lanes passes `test`. All are tested, so that the loop vectorises.
#[inline(always)]
pub(crate) fn any_lane<const N: usize>(test: impl Fn(usize) -> bool) -> bool {
    let mut any = false;
    for lane in 0..N {
        any |= test(lane);
    }
    any
}

/// The column whose lanes are `value(lane)`. Unlike `array::from_fn` this is sure to be inlined,
/// and so to use the caller's instruction set.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "counted loops vectorise")]
pub fn column<const N: usize>(value: impl Fn(usize) -> f32) -> [f32; N] {
    let mut column = [0.0; N];
    for lane in 0..N {
        column[lane] = value(lane);
    }
    column
}

/// A growable row of columns. Wide ones start on a cache line, so no vector load straddles two.
#[derive(Debug, Default)]
pub struct Columns<const N: usize> {
    numbers: Vec<f32>,
    padding: usize,
}

impl<const N: usize> Columns<N> {
    const SLACK: usize = if N == 1 { 0 } else { 15 };

    /// `count` columns of zeros.
    pub fn new(count: usize) -> Self {
        let mut numbers = vec![0.0; count * N + Self::SLACK];
        let padding = numbers.as_ptr().align_offset(64).min(Self::SLACK);
        numbers.truncate(padding + count * N);
        Self { numbers, padding }
    }

    /// The first `count` columns. If there are fewer, all are replaced by enough zeros.
    #[inline]
    pub fn scratch(&mut self, count: usize) -> &mut [[f32; N]] {
        if self.len() < count {
            *self = Self::new(count);
        }
        &mut self[..count]
    }
}

impl<const N: usize> Clone for Columns<N> {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl<const N: usize> Deref for Columns<N> {
    type Target = [[f32; N]];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.numbers[if N == 1 { 0 } else { self.padding }..].as_chunks().0
    }
}

impl<const N: usize> DerefMut for Columns<N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.numbers[if N == 1 { 0 } else { self.padding }..].as_chunks_mut().0
    }
}
