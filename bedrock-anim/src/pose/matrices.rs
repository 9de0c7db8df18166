//! From a pose to matrices.
//!
//! Each formula is written once, over columns of any width. One entity gives it runs of bones, and
//! a crowd gives it one bone of many entities, so both get the same bits.

use std::ops::{Add, Mul};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};
use glam::Affine3;
use molang::Lanes;
use molang::internal::{column, finite};

use super::layout::BONES_AT_ONCE;
use super::planes::Pose;
use super::scratch::Scratch;
use super::skeleton::Skeleton;
use super::transpose::columns_to_rows;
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

/// A pose on its skeleton, read a tile at a time. A tile is `W` matrices, stored entry by entry.
struct PoseTiles<'a, const N: usize, const W: usize> {
    skeleton: &'a Skeleton,
    pose: &'a Pose<N>,
}

impl<const N: usize, const W: usize> PoseTiles<'_, N, W> {
    const BONES: usize = W / N;

    /// A plane of the pose, with the rest pose added.
    #[inline(always)]
    fn input(&self, plane: usize, tile: usize) -> [f32; W] {
        let at = plane * self.skeleton.bone_count() + tile * Self::BONES;
        let delta: &[f32; W] = run(self.pose.columns.as_flattened(), at * N);
        match plane {
            6.. => *delta,
            _ if N == 1 => {
                let rest: &[f32; W] = run(&self.skeleton.rest, at);
                column(|i| rest[i] + delta[i])
            }
            _ => {
                let rest = self.skeleton.rest[at];
                column(|i| rest + delta[i])
            }
        }
    }

    /// Takes a tile for each run of bones from the start of `work`, and puts their rotations there.
    #[inline(always)]
    fn rotations<'w>(&self, work: &'w mut [[f32; N]]) -> (&'w mut [Tile<W>], &'w mut [f32]) {
        let (columns, rest) =
            work.split_at_mut(12 * self.skeleton.bone_count().next_multiple_of(Self::BONES));
        for (index, tile) in tiles::<N, W>(columns).iter_mut().enumerate() {
            rotate(&[self.input(0, index), self.input(1, index), self.input(2, index)], tile);
        }
        for &(bone, lanes) in &self.pose.entity_space {
            self.cancel_ancestors(bone.index(), lanes, columns);
        }
        (tiles(columns), rest.as_flattened_mut())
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
    fn cancel_ancestors(&self, bone: usize, lanes: Lanes, work: &mut [[f32; N]]) {
        let parent = |bone: usize| self.skeleton.parents[bone].map(usize::from);
        let Some(mut ancestor) = parent(bone) else { return };
        let entry = |bone: usize, entry: usize| {
            (bone / Self::BONES * 12 + entry) * Self::BONES + bone % Self::BONES
        };
        let mut inherited = [[0.0; N]; 9];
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
fn tiles<const N: usize, const W: usize>(columns: &mut [[f32; N]]) -> &mut [Tile<W>] {
    columns.as_flattened_mut().as_chunks_mut().0.as_chunks_mut().0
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
    let posed = PoseTiles::<1, BONES_AT_ONCE> { skeleton, pose };
    let (tiles, _) = posed.rotations(scratch.values.scratch(work_columns(pose.bone_count())));
    tiles.iter_mut().enumerate().for_each(|(index, tile)| posed.finish(index, tile));
    for (bone, matrix) in out.iter_mut().enumerate().take(pose.bone_count()) {
        *matrix = Affine3::from_cols_array(
            &tiles[bone / BONES_AT_ONCE].map(|entry| finite(entry[bone % BONES_AT_ONCE])),
        );
    }
}

/// The columns of [`Scratch::values`] that [`model`] needs.
pub(crate) fn work_columns(bones: usize) -> usize {
    28 * bones.next_multiple_of(BONES_AT_ONCE)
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
    let (work, out) = (scratch.values.scratch(work_columns(bones)), bytemuck::cast_slice_mut(out));
    if lanes.is_empty() {
        return;
    }
    if N == 1 {
        dispatch!(level, simd => model_alone(simd, &PoseTiles { skeleton, pose }, work, out));
    } else {
        dispatch!(level, simd => model_together(simd, &PoseTiles { skeleton, pose }, lanes, work, out));
    }
}

/// The model matrices of one entity. Each axis of a matrix is one SIMD vector of four numbers.
#[inline(always)]
fn model_alone<S: Simd, const N: usize>(
    simd: S,
    posed: &PoseTiles<'_, N, BONES_AT_ONCE>,
    work: &mut [[f32; N]],
    out: &mut [f32],
) {
    let (tiles, rest) = posed.rotations(work);
    for (index, tile) in tiles.iter_mut().enumerate() {
        posed.finish(index, tile);
    }
    let parents = &*posed.skeleton.parents;
    let worlds = &mut rest.as_chunks_mut::<4>().0.as_chunks_mut::<4>().0[..parents.len()];
    let out = &mut out[..12 * parents.len()];
    for (bone, (parent, packed)) in parents.iter().zip(out.as_chunks_mut::<12>().0).enumerate() {
        let (tile, at) = (&tiles[bone / BONES_AT_ONCE], bone % BONES_AT_ONCE);
        let mut world = [f32x4::splat(simd, 0.0); 4];
        if let Some(parent) = parent {
            let [a, b, c, origin] = &worlds[usize::from(*parent)];
            let outer = [
                f32x4::load_array_ref(simd, a),
                f32x4::load_array_ref(simd, b),
                f32x4::load_array_ref(simd, c),
            ];
            for (axis, [x, y, z]) in world.iter_mut().zip(tile.as_chunks().0) {
                *axis = product(
                    outer,
                    [
                        f32x4::splat(simd, x[at]),
                        f32x4::splat(simd, y[at]),
                        f32x4::splat(simd, z[at]),
                    ],
                );
            }
            world[3] += f32x4::load_array_ref(simd, origin);
        } else {
            for (axis, [x, y, z]) in world.iter_mut().zip(tile.as_chunks().0) {
                *axis = f32x4::load_array(simd, [x[at], y[at], z[at], 0.0]);
            }
        }
        for (axis, vector) in world.iter().enumerate() {
            vector.store_array(&mut worlds[bone][axis]);
        }
        for (axis, vector) in world[..3].iter().enumerate() {
            vector.store_slice(&mut packed[3 * axis..][..4]);
        }
        packed[9..].copy_from_slice(&world[3].as_slice()[..3]);
    }
    make_finite(out);
}

/// The model matrices of several entities. Each entry of a matrix is a column with a lane for each
/// entity, and a last transposition gives each entity its own matrices.
#[inline(always)]
fn model_together<S: Simd, const N: usize>(
    simd: S,
    posed: &PoseTiles<'_, N, N>,
    lanes: Lanes,
    work: &mut [[f32; N]],
    out: &mut [f32],
) {
    let (tiles, _) = posed.rotations(work);
    for (bone, parent) in posed.skeleton.parents.iter().enumerate() {
        let (earlier, later) = tiles.split_at_mut(bone);
        let tile = &mut later[0];
        let Some(parent) = parent.map(|parent| &earlier[usize::from(parent)]) else {
            posed.finish(bone, tile);
            continue;
        };
        for axis in 0..4 {
            let [x, y, z] = &posed.local(axis, bone, tile);
            for row in 0..3 {
                let turned = dot([&parent[row], &parent[row + 3], &parent[row + 6]], [x, y, z]);
                tile[3 * axis + row] =
                    if axis == 3 { column(|i| turned[i] + parent[row + 9][i]) } else { turned };
            }
        }
    }
    make_finite(tiles.as_flattened_mut().as_flattened_mut());
    columns_to_rows(simd, tiles.as_flattened(), lanes, out);
}

/// Replaces infinities and NaNs by 0. They are rare, so it checks for any before it writes.
#[inline(always)]
fn make_finite(numbers: &mut [f32]) {
    let largest = numbers.iter().fold(0, |largest, number| number.abs().to_bits().max(largest));
    if largest >= f32::INFINITY.to_bits() {
        numbers.iter_mut().for_each(|number| *number = finite(*number));
    }
}
