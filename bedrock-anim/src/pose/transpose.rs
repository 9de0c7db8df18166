//! Transposes between columns and rows. A column holds one number for many entities, and a row holds
//! all the numbers of one entity.
//!
//! A batch is worked on one vector of lanes at a time, so that what is in use fits the nearest cache.

use fearless_simd::prelude::*;
use molang::Lanes;

#[inline(always)]
pub(crate) const fn width<S: Simd>() -> usize {
    <S::f32s as SimdBase<S>>::LEN
}

/// Evaluates `$body` with the constant `$W` at the lanes of a vector.
macro_rules! with_width {
    ($S:ty, $W:ident => $body:expr) => {
        if const { $crate::pose::transpose::width::<$S>() == 16 } {
            const $W: usize = 16;
            $body
        } else if const { $crate::pose::transpose::width::<$S>() == 8 } {
            const $W: usize = 8;
            $body
        } else {
            const $W: usize = 4;
            $body
        }
    };
}
pub(crate) use with_width;

/// Each vector of a column that has any of `lanes`, by its position.
#[inline(always)]
pub(crate) fn active_vectors<S: Simd, const N: usize>(lanes: Lanes) -> impl Iterator<Item = usize> {
    const { assert!(N == 1 || N.is_multiple_of(16), "a batch is a whole number of vectors") };
    let before = |at: usize| Lanes::first(at * width::<S>());
    (0..N / width::<S>()).filter(move |&at| (lanes & (before(at + 1) - before(at))).any())
}

/// The vector at a position in a column.
#[inline(always)]
pub(crate) fn part<S: Simd>(simd: S, column: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[at * width::<S>()..][..width::<S>()])
}

#[inline(always)]
pub(crate) fn part_mut<S: Simd>(column: &mut [f32], at: usize) -> &mut [f32] {
    &mut column[at * width::<S>()..][..width::<S>()]
}

/// Swaps the rows and columns of a square of vectors.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "only AVX2 needs it"))]
pub(crate) fn transpose<S: Simd, const W: usize>(simd: S, square: &mut [S::f32s; W]) {
    #[cfg(target_arch = "x86_64")]
    if let (8, fearless_simd::Level::Avx2(avx2)) = (W, simd.level()) {
        return avx2::transpose(avx2, simd, square);
    }
    // Interleaving the two halves, once for each bit of an index, swaps rows and columns.
    for _ in 0..W.ilog2() {
        let old = *square;
        for index in 0..W / 2 {
            (square[2 * index], square[2 * index + 1]) = old[index].interleave(old[index + W / 2]);
        }
    }
}

/// AVX2 shuffles within the halves of a vector, so interleaving whole ones would take twice the work.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256, _mm256_permute2f128_ps, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps,
    };

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx2, f32x8};

    #[inline(always)]
    pub fn transpose<S: Simd>(avx2: Avx2, simd: S, square: &mut [S::f32s]) {
        let mut rows: [__m256; 8] = [f32x8::splat(avx2, 0.0).into(); 8];
        for (row, own) in rows.iter_mut().zip(&*square) {
            *row = f32x8::from_slice(avx2, own.as_slice()).into();
        }
        for (own, column) in square.iter_mut().zip(shuffled(avx2, rows)) {
            *own = S::f32s::from_slice(simd, f32x8::simd_from(avx2, column).as_slice());
        }
    }

    fearless_simd::kernel!(
        #[inline(always)]
        fn shuffled(avx2: Avx2, rows: [__m256; 8]) -> [__m256; 8] {
            let mut columns = rows;
            for half in [0, 4] {
                let [a, b, c, d] = [rows[half], rows[half + 1], rows[half + 2], rows[half + 3]];
                let (low, next_low) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
                let (high, next_high) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
                columns[half] = _mm256_shuffle_ps::<0x44>(low, next_low);
                columns[half + 1] = _mm256_shuffle_ps::<0xee>(low, next_low);
                columns[half + 2] = _mm256_shuffle_ps::<0x44>(high, next_high);
                columns[half + 3] = _mm256_shuffle_ps::<0xee>(high, next_high);
            }
            for index in 0..4 {
                let (upper, lower) = (columns[index], columns[index + 4]);
                columns[index] = _mm256_permute2f128_ps::<0x20>(upper, lower);
                columns[index + 4] = _mm256_permute2f128_ps::<0x31>(upper, lower);
            }
            columns
        }
    );
}

/// The rows of the lanes of one vector. They are written from columns, a square at a time.
pub(crate) struct Rows<'a, const W: usize> {
    /// That of a lane which is not wanted is empty.
    rows: [&'a mut [f32]; W],
    written: usize,
}

impl<'a, const W: usize> Rows<'a, W> {
    #[inline(always)]
    pub fn new(mut all: impl Iterator<Item = Option<&'a mut [f32]>>) -> Self {
        Self { rows: [(); W].map(|()| all.next().flatten().unwrap_or_default()), written: 0 }
    }

    /// Writes the whole squares that it has not written yet, from the vectors `at` a position.
    #[inline(always)]
    pub fn catch_up<S: Simd, const N: usize>(&mut self, simd: S, columns: &[[f32; N]], at: usize) {
        for square in columns[self.written..].as_chunks().0 {
            self.write(simd, square, at);
        }
    }

    /// The same, and then what is left after the last whole square.
    #[inline(always)]
    pub fn finish<S: Simd, const N: usize>(&mut self, simd: S, columns: &[[f32; N]], at: usize) {
        self.catch_up(simd, columns, at);
        match columns.last_chunk() {
            _ if self.written == columns.len() => {}
            Some(square) => {
                self.written = columns.len() - W;
                self.write(simd, square, at);
            }
            None => {
                for (row, lane) in self.rows.iter_mut().zip(at * W..) {
                    row.iter_mut().zip(columns).for_each(|(to, column)| *to = column[lane]);
                }
            }
        }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.rows.iter_mut().map(|row| &mut **row)
    }

    #[inline(always)]
    fn write<S: Simd, const N: usize>(&mut self, simd: S, columns: &[[f32; N]; W], at: usize) {
        let mut square = [S::f32s::splat(simd, 0.0); W];
        for (vector, column) in square.iter_mut().zip(columns) {
            *vector = part(simd, column, at);
        }
        transpose(simd, &mut square);
        let span = self.written..self.written + W;
        for (row, vector) in self.rows.iter_mut().zip(square) {
            if let Some(own) = row.get_mut(span.clone()) {
                vector.store_slice(own);
            }
        }
        self.written += W;
    }
}
