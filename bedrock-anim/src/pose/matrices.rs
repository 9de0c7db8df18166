//! From a pose to matrices.
//!
//! Each formula is written once, over columns of any width. One entity gives it runs of bones, and
//! a crowd gives it one bone of many entities, so both get the same bits.

use std::ops::{Add, Mul};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};
use glam::Affine3;
use molang::Lanes;
use molang::internal::{column, finite, prefetch};

use super::layout::BONES_AT_ONCE;
use super::planes::Pose;
use super::scratch::Scratch;
use super::skeleton::Skeleton;
use super::transpose::{Rows, active_vectors, with_width};
use crate::geometry::BoneId;
use crate::space::{Tile, rotate};

impl Skeleton {
    /// Writes the model matrices of some lanes. `out` has all the bones for each lane in turn, and
    /// may end after the last of those lanes.
    #[doc(hidden)]
    #[inline]
    pub fn write_lane_matrices<const N: usize>(
        &self,
        level: Level,
        pose: &Pose<N>,
        lanes: Lanes,
        scratch: &mut Scratch<N>,
        out: &mut [Affine3],
    ) {
        model(level, self, pose, lanes, scratch, out);
    }

    /// Each bone's matrix in the model's space. For a pose that does not [fit](Pose::fits), they
    /// are all the identity. A [`MatrixBuffer`](crate::MatrixBuffer) gives an error instead, and
    /// does not allocate.
    pub fn model_matrices(&self, pose: &Pose) -> Vec<Affine3> {
        let mut out = vec![Affine3::IDENTITY; self.bone_count()];
        self.write_model_matrices(pose, &mut Scratch::default(), &mut out);
        out
    }

    /// The same into `out`, with no allocation once `scratch` is warm.
    #[doc(hidden)]
    pub fn write_model_matrices(&self, pose: &Pose, scratch: &mut Scratch, out: &mut [Affine3]) {
        model(Level::new(), self, pose, Lanes::first(1), scratch, out);
    }

    /// As [`model_matrices`](Self::model_matrices), but each is in its parent's space, for an engine
    /// that has a hierarchy of its own.
    pub fn local_matrices(&self, pose: &Pose) -> Vec<Affine3> {
        let mut out = vec![Affine3::IDENTITY; self.bone_count()];
        local(self, pose, &mut Scratch::default(), &mut out);
        out
    }
}

/// A dot product. On numbers it gives one entry of a matrix product, and on vectors one whole axis.
#[inline(always)]
fn product<T: Copy + Add<Output = T> + Mul<Output = T>>(a: [T; 3], b: [T; 3]) -> T {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn dot<const W: usize>([a, b, c]: [&[f32; W]; 3], [x, y, z]: [&[f32; W]; 3]) -> [f32; W] {
    column(|i| product([a[i], b[i], c[i]], [x[i], y[i], z[i]]))
}

/// A pose on its skeleton, read a tile at a time. A tile is `W` matrices, stored entry by entry: those
/// of `L` lanes, for as many bones as then fit.
struct PoseTiles<'a, const N: usize, const L: usize, const W: usize> {
    skeleton: &'a Skeleton,
    bones: usize,
    rest: &'a [f32],
    numbers: &'a [f32],
    entity_space: &'a [(BoneId, Lanes)],
    first_lane: usize,
}

impl<'a, const N: usize, const L: usize, const W: usize> PoseTiles<'a, N, L, W> {
    const BONES: usize = W / L;

    #[inline(always)]
    fn new(skeleton: &'a Skeleton, pose: &'a Pose<N>, first_lane: usize) -> Self {
        let numbers = &pose.columns.as_flattened()[first_lane..];
        let (bones, rest) = (skeleton.bone_count(), &*skeleton.rest);
        Self { skeleton, bones, rest, numbers, entity_space: &pose.entity_space, first_lane }
    }

    /// A plane of the pose, with the rest pose added.
    #[inline(always)]
    fn input(&self, plane: usize, tile: usize) -> [f32; W] {
        let at = plane * self.bones + tile * Self::BONES;
        let delta: &[f32; W] = run(self.numbers, at * N);
        match plane {
            6.. => *delta,
            _ if N == 1 => {
                let rest: &[f32; W] = run(self.rest, at);
                column(|i| rest[i] + delta[i])
            }
            _ => {
                let rest = self.rest[at];
                column(|i| rest + delta[i])
            }
        }
    }

    /// Takes a tile for each run of bones from the start of `work`, and puts their rotations there.
    #[inline(always)]
    fn rotations<'w>(&self, work: &'w mut [f32], out: &[f32]) -> &'w mut [Tile<W>] {
        let own = &mut work[..12 * W * self.bones.div_ceil(Self::BONES)];
        for (index, tile) in tiles(own).iter_mut().enumerate() {
            // A crowd's matrices are seldom in the cache, and can be fetched during this arithmetic.
            if N > 1
                && let Some(own) = out.as_chunks::<W>().0.as_chunks::<12>().0.get(index)
            {
                prefetch(own);
            }
            rotate(&[self.input(0, index), self.input(1, index), self.input(2, index)], tile);
        }
        for &(bone, lanes) in self.entity_space {
            let own_lanes = Lanes::matching::<L>(|lane| lanes.contains(self.first_lane + lane));
            self.cancel_ancestors(bone.index(), own_lanes, own.as_chunks_mut().0);
        }
        tiles(own)
    }

    /// One axis of the local matrices, given their rotations. Axis 3 is the translation.
    #[inline(always)]
    fn local(&self, axis: usize, index: usize, tile: &Tile<W>) -> [[f32; W]; 3] {
        if axis == 3 {
            let x = self.input(3, index);
            return [column(|i| -x[i]), self.input(4, index), self.input(5, index)];
        }
        let (scale, [x, y, z]) = (self.input(6 + axis, index), &tile.as_chunks().0[axis]);
        [column(|i| x[i] * scale[i]), column(|i| y[i] * scale[i]), column(|i| z[i] * scale[i])]
    }

    /// Makes a tile of rotations into local matrices.
    #[inline(always)]
    fn finish(&self, index: usize, tile: &mut Tile<W>) {
        for axis in 0..4 {
            tile.as_chunks_mut().0[axis] = self.local(axis, index, tile);
        }
    }

    /// Takes the rotations of a bone's ancestors out of its own, for `relative_to`.
    #[inline(always)]
    fn cancel_ancestors(&self, bone: usize, lanes: Lanes, work: &mut [[f32; L]]) {
        let parent = |bone: usize| self.skeleton.parents[bone].map(usize::from);
        let Some(mut ancestor) = parent(bone) else { return };
        let entry = |bone: usize, entry: usize| {
            (bone / Self::BONES * 12 + entry) * Self::BONES + bone % Self::BONES
        };
        let mut inherited = [[0.0; L]; 9];
        (0..9).for_each(|at| inherited[at] = work[entry(ancestor, at)]);
        while let Some(next) = parent(ancestor) {
            let inner = inherited;
            for (at, product) in inherited.iter_mut().enumerate() {
                let (row, axis) = (at % 3, at / 3 * 3);
                let outer = [
                    &work[entry(next, row)],
                    &work[entry(next, row + 3)],
                    &work[entry(next, row + 6)],
                ];
                *product = dot(outer, [&inner[axis], &inner[axis + 1], &inner[axis + 2]]);
            }
            ancestor = next;
        }
        for axis in [0, 3, 6] {
            let own =
                [work[entry(bone, axis)], work[entry(bone, axis + 1)], work[entry(bone, axis + 2)]];
            for row in 0..3 {
                let inverse =
                    [&inherited[3 * row], &inherited[3 * row + 1], &inherited[3 * row + 2]];
                let cancelled = dot(inverse, [&own[0], &own[1], &own[2]]);
                lanes.assign(&mut work[entry(bone, axis + row)], |lane| cancelled[lane]);
            }
        }
    }
}

#[inline(always)]
fn tiles<const W: usize>(numbers: &mut [f32]) -> &mut [Tile<W>] {
    numbers.as_chunks_mut().0.as_chunks_mut().0
}

#[inline(always)]
fn run<const W: usize>(numbers: &[f32], start: usize) -> &[f32; W] {
    &numbers[start..start + W].as_chunks().0[0]
}

/// Writes the local matrices to `out`, unless the pose does not fit the skeleton.
pub(super) fn local(skeleton: &Skeleton, pose: &Pose, scratch: &mut Scratch, out: &mut [Affine3]) {
    if !pose.fits(skeleton) {
        return;
    }
    let posed = PoseTiles::<1, 1, BONES_AT_ONCE>::new(skeleton, pose, 0);
    let work = scratch.values.scratch(work_columns(pose.bone_count()));
    let tiles = posed.rotations(work.as_flattened_mut(), &[]);
    tiles.iter_mut().enumerate().for_each(|(index, tile)| posed.finish(index, tile));
    for (bone, matrix) in out.iter_mut().enumerate().take(pose.bone_count()) {
        *matrix = Affine3::from_cols_array(
            &tiles[bone / BONES_AT_ONCE].map(|entry| finite(entry[bone % BONES_AT_ONCE])),
        );
    }
}

/// The columns of [`Scratch::values`] that [`model`] needs.
pub(crate) fn work_columns(bones: usize) -> usize {
    12 * bones.next_multiple_of(BONES_AT_ONCE)
}

/// Writes the model matrices of some lanes to `out`, which has all the bones for each lane in turn.
/// Scales multiply down a chain and can overflow where no pose does, so such entries become 0.
#[inline]
pub(crate) fn model<const N: usize>(
    level: Level,
    skeleton: &Skeleton,
    pose: &Pose<N>,
    lanes: Lanes,
    scratch: &mut Scratch<N>,
    out: &mut [Affine3],
) {
    let bones = skeleton.bone_count();
    if bones == 0 || !pose.has_bones(&skeleton.bones) {
        return;
    }
    let room = if N == 1 { (out.len() >= bones).into() } else { N.min(out.len() / bones) };
    let lanes = lanes & Lanes::first(room);
    let work = scratch.values.scratch(work_columns(bones)).as_flattened_mut();
    let out = bytemuck::cast_slice_mut(out);
    if lanes.is_empty() {
        return;
    }
    dispatch!(level, simd => model_with(simd, skeleton, pose, lanes, work, out));
}

#[inline(always)]
fn model_with<S: Simd, const N: usize>(
    simd: S,
    skeleton: &Skeleton,
    pose: &Pose<N>,
    lanes: Lanes,
    work: &mut [f32],
    out: &mut [f32],
) {
    if const { N == 1 } {
        with_width!(S, W => model_alone::<S, N, W>(simd, &PoseTiles::new(skeleton, pose, 0), work, out));
    } else {
        with_width!(S, W => for at in active_vectors::<S, N>(lanes) {
            model_together::<S, N, W>(simd, &PoseTiles::new(skeleton, pose, at * W), lanes, work, out);
        });
    }
}

/// The model matrices of one entity. Each axis of a matrix is one SIMD vector, with a spare number.
#[inline(always)]
fn model_alone<S: Simd, const N: usize, const W: usize>(
    simd: S,
    posed: &PoseTiles<'_, N, 1, W>,
    work: &mut [f32],
    out: &mut [f32],
) {
    let (parents, tiles) = (&*posed.skeleton.parents, posed.rotations(work, &[]));
    let out = &mut out.as_chunks_mut::<12>().0[..parents.len()];
    let (mut world, mut sum) = ([f32x4::splat(simd, 0.0); 4], f32x4::splat(simd, 0.0));
    for (index, tile) in tiles.iter_mut().enumerate() {
        posed.finish(index, tile);
        let local = tile.as_chunks::<3>().0;
        for (at, bone) in (0..W).zip(index * W..parents.len()) {
            if let Some(parent) = parents[bone].map(usize::from) {
                // Most bones follow their parents, whose axes are then still in registers.
                let [a, b, c, origin] =
                    if parent + 1 == bone { world } else { unpacked(simd, &out[parent]) };
                for (axis, [x, y, z]) in world.iter_mut().zip(local) {
                    let [x, y, z] = [x[at], y[at], z[at]];
                    let own = [f32x4::splat(simd, x), f32x4::splat(simd, y), f32x4::splat(simd, z)];
                    *axis = product([a, b, c], own);
                }
                world[3] += origin;
            } else {
                for (axis, [x, y, z]) in world.iter_mut().zip(local) {
                    *axis = f32x4::load_array(simd, [x[at], y[at], z[at], 0.0]);
                }
            }
            let packed = packed(world);
            sum += packed[0] + packed[1] + packed[2];
            for (vector, to) in packed.iter().zip(out[bone].as_chunks_mut().0) {
                vector.store_array(to);
            }
        }
    }
    if has_overflowed(sum.as_slice()) {
        make_finite(out.as_flattened_mut());
    }
}

/// The 12 numbers of a matrix, without the spare one of each axis.
#[inline(always)]
fn packed<S: Simd>([a, b, c, origin]: [f32x4<S>; 4]) -> [f32x4<S>; 3] {
    [
        a.slide::<3>(a).slide::<1>(b),
        b.slide::<3>(b).slide::<2>(c),
        c.slide::<3>(c).slide::<3>(origin),
    ]
}

#[inline(always)]
fn unpacked<S: Simd>(simd: S, matrix: &[f32; 12]) -> [f32x4<S>; 4] {
    let last = f32x4::from_slice(simd, &matrix[8..]);
    [
        f32x4::from_slice(simd, &matrix[..4]),
        f32x4::from_slice(simd, &matrix[3..7]),
        f32x4::from_slice(simd, &matrix[6..10]),
        last.slide::<1>(last),
    ]
}

/// The model matrices of the `W` entities that one vector holds. Each entry of a matrix is a column
/// with a lane for each entity, and a last transposition gives each entity its own matrices.
#[inline(always)]
fn model_together<S: Simd, const N: usize, const W: usize>(
    simd: S,
    posed: &PoseTiles<'_, N, W, W>,
    lanes: Lanes,
    work: &mut [f32],
    out: &mut [f32],
) {
    let (first, length) = (posed.first_lane, 12 * posed.bones);
    let out = &mut out[first * length..];
    let tiles = posed.rotations(work, out);
    let rows = out.chunks_exact_mut(length).zip(first..);
    let mut rows = Rows::<W>::new(rows.map(|(row, lane)| lanes.contains(lane).then_some(row)));
    let mut sum = S::f32s::splat(simd, 0.0);
    for (bone, parent) in posed.skeleton.parents.iter().enumerate() {
        let (earlier, later) = tiles.split_at_mut(bone);
        let tile = &mut later[0];
        let parent = parent.map(|parent| &earlier[usize::from(parent)]);
        for axis in 0..4 {
            let [x, y, z] = &posed.local(axis, bone, tile);
            let mut world = load(simd, [x, y, z]);
            if let Some(parent) = parent {
                let local = world;
                for (row, entry) in world.iter_mut().enumerate() {
                    *entry = product(
                        load(simd, [&parent[row], &parent[row + 3], &parent[row + 6]]),
                        local,
                    );
                    if axis == 3 {
                        *entry += S::f32s::from_slice(simd, &parent[row + 9]);
                    }
                }
            }
            sum += world[0] + world[1] + world[2];
            for (entry, column) in world.iter().zip(&mut tile[3 * axis..]) {
                entry.store_slice(column);
            }
        }
        rows.catch_up(simd, tiles[..=bone].as_flattened(), 0);
    }
    rows.finish(simd, tiles.as_flattened(), 0);
    if has_overflowed(sum.as_slice()) {
        rows.iter_mut().for_each(make_finite);
    }
}

#[inline(always)]
fn load<S: Simd, const W: usize>(simd: S, [x, y, z]: [&[f32; W]; 3]) -> [S::f32s; 3] {
    [S::f32s::from_slice(simd, x), S::f32s::from_slice(simd, y), S::f32s::from_slice(simd, z)]
}

/// Whether some sums of entries may hold one that is not finite. That is rare, and this test is cheap.
#[inline(always)]
fn has_overflowed(sums: &[f32]) -> bool {
    sums.iter().fold(false, |any, sum| any | !sum.is_finite())
}

#[cold]
fn make_finite(numbers: &mut [f32]) {
    numbers.iter_mut().for_each(|number| *number = finite(*number));
}
