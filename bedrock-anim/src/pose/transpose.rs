//! Transposes between columns and rows. A column holds one number for many entities, and a row holds
//! all the numbers of one entity.

use fearless_simd::prelude::*;
use molang::Lanes;

/// The first `LEN` vectors of this make a square tile.
type Tile<S> = [<S as Simd>::f32s; 16];

#[inline(always)]
fn width<S: Simd>() -> usize {
    <S::f32s as SimdBase<S>>::LEN
}

/// Interleaving the two halves of the tile, once for each bit of an index, swaps rows and columns.
#[inline(always)]
fn transpose<S: Simd>(tile: &mut Tile<S>) {
    let half = width::<S>() / 2;
    for _ in 0..width::<S>().ilog2() {
        let old = *tile;
        for index in 0..half {
            (tile[2 * index], tile[2 * index + 1]) = old[index].interleave(old[index + half]);
        }
    }
}

/// Where tiles start, to cover `length`. The last overlaps its neighbour, to stay in bounds.
#[inline(always)]
fn tile_starts<S: Simd>(length: usize) -> impl Iterator<Item = usize> {
    (0..length).step_by(width::<S>()).map(move |start| start.min(length - width::<S>()))
}

/// The first lane of each tile that has any of `lanes`.
#[inline(always)]
fn active_tiles<S: Simd, const N: usize>(lanes: Lanes) -> impl Iterator<Item = usize> {
    let is_active = move |&first: &usize| {
        (lanes & (Lanes::first(first + width::<S>()) - Lanes::first(first))).any()
    };
    (0..N).step_by(width::<S>()).filter(is_active)
}

#[inline(always)]
fn fits_tiles<S: Simd, const N: usize>(length: usize) -> bool {
    N.is_multiple_of(width::<S>()) && length >= width::<S>()
}

/// Writes the rows of `lanes`, each as long as there are columns. Other rows need not exist.
#[inline(always)]
pub(crate) fn columns_to_rows<S: Simd, const N: usize>(
    simd: S,
    columns: &[[f32; N]],
    lanes: Lanes,
    rows: &mut [f32],
) {
    let (length, width) = (columns.len(), width::<S>());
    if !fits_tiles::<S, N>(length) {
        for lane in lanes.iter() {
            rows[lane * length..]
                .iter_mut()
                .zip(columns)
                .for_each(|(to, column)| *to = column[lane]);
        }
        return;
    }
    for first in active_tiles::<S, N>(lanes) {
        for start in tile_starts::<S>(length) {
            let mut tile: Tile<S> = [S::f32s::splat(simd, 0.0); 16];
            for (vector, column) in tile.iter_mut().zip(&columns[start..start + width]) {
                *vector = S::f32s::from_slice(simd, &column[first..first + width]);
            }
            transpose::<S>(&mut tile);
            for (offset, vector) in tile.iter().enumerate().take(width) {
                if lanes.contains(first + offset) {
                    vector.store_slice(&mut rows[(first + offset) * length + start..][..width]);
                }
            }
        }
    }
}

/// Writes the columns from `N` rows. Other lanes that share a tile with `lanes` are overwritten too.
#[inline(always)]
pub(crate) fn rows_to_columns<S: Simd, const N: usize>(
    simd: S,
    rows: &[f32],
    lanes: Lanes,
    columns: &mut [[f32; N]],
) {
    let (length, width) = (columns.len(), width::<S>());
    if !fits_tiles::<S, N>(length) {
        for lane in lanes.iter() {
            columns
                .iter_mut()
                .zip(&rows[lane * length..])
                .for_each(|(column, from)| column[lane] = *from);
        }
        return;
    }
    for first in active_tiles::<S, N>(lanes) {
        for start in tile_starts::<S>(length) {
            let mut tile: Tile<S> = [S::f32s::splat(simd, 0.0); 16];
            for (offset, vector) in tile.iter_mut().enumerate().take(width) {
                *vector =
                    S::f32s::from_slice(simd, &rows[(first + offset) * length + start..][..width]);
            }
            transpose::<S>(&mut tile);
            for (vector, column) in tile.iter().zip(&mut columns[start..start + width]) {
                vector.store_slice(&mut column[first..first + width]);
            }
        }
    }
}
