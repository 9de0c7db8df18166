//! From a pose to the matrices of its bones, each multiplied by its parent's.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};
use glam::Affine3;
use molang::Lanes;
use molang::internal::finite;

use super::layout::BONES_AT_ONCE;
use super::planes::Pose;
use super::scratch::Scratch;
use super::skeleton::Skeleton;
use super::tiles::{PoseTiles, product};
use super::transpose::{Rows, active_vectors, with_width};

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
