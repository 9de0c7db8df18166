//! From a pose to local matrices.
//!
//! Each formula is written once, over columns of any width. One entity gives it runs of bones, and
//! a crowd gives it one bone of many entities, so both get the same bits.

use std::ops::{Add, Mul};

use molang::Lanes;
use molang::internal::{column, prefetch};

use super::planes::Pose;
use super::skeleton::Skeleton;
use crate::geometry::BoneId;
use crate::space::{Tile, rotate};

/// A dot product. On numbers it gives one entry of a matrix product, and on vectors one whole axis.
#[inline(always)]
pub(super) fn product<T: Copy + Add<Output = T> + Mul<Output = T>>(a: [T; 3], b: [T; 3]) -> T {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn dot<const W: usize>([a, b, c]: [&[f32; W]; 3], [x, y, z]: [&[f32; W]; 3]) -> [f32; W] {
    column(|i| product([a[i], b[i], c[i]], [x[i], y[i], z[i]]))
}

/// A pose on its skeleton, read a tile at a time. A tile is `W` matrices, stored entry by entry: those
/// of `L` lanes, for as many bones as then fit.
pub(super) struct PoseTiles<'a, const N: usize, const L: usize, const W: usize> {
    pub skeleton: &'a Skeleton,
    pub bones: usize,
    rest: &'a [f32],
    numbers: &'a [f32],
    entity_space: &'a [(BoneId, Lanes)],
    pub first_lane: usize,
}

impl<'a, const N: usize, const L: usize, const W: usize> PoseTiles<'a, N, L, W> {
    const BONES: usize = W / L;

    #[inline(always)]
    pub fn new(skeleton: &'a Skeleton, pose: &'a Pose<N>, first_lane: usize) -> Self {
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
    /// `out` is where a batch's matrices will go.
    #[inline(always)]
    pub fn rotations<'w>(&self, work: &'w mut [f32], out: &[f32]) -> &'w mut [Tile<W>] {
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
    pub fn local(&self, axis: usize, index: usize, tile: &Tile<W>) -> [[f32; W]; 3] {
        if axis == 3 {
            let x = self.input(3, index);
            return [column(|i| -x[i]), self.input(4, index), self.input(5, index)];
        }
        let (scale, [x, y, z]) = (self.input(6 + axis, index), &tile.as_chunks().0[axis]);
        [column(|i| x[i] * scale[i]), column(|i| y[i] * scale[i]), column(|i| z[i] * scale[i])]
    }

    /// Makes a tile of rotations into local matrices.
    #[inline(always)]
    pub fn finish(&self, index: usize, tile: &mut Tile<W>) {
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
