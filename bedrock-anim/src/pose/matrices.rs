//! From a pose to matrices.
//!
//! Each formula is written once, over columns of any width. One entity gives it runs of bones, and
//! a crowd gives it one bone of many entities, so both get the same bits.

use fearless_simd::{Level, Simd, dispatch};
use glam::{Affine3, Mat3, Vec3};
use molang::lanes::{Lanes, column};
use molang::math::{finite, sin_cos_column};

use super::transpose::columns_to_rows;
use super::{BONES_AT_ONCE, Pose, Skeleton};
use crate::stage::Scratch;

/// A 3 by 3 matrix, column by column.
type Matrix<const W: usize> = [[f32; W]; 9];

/// The matrix of Euler angles in a file's signs: Rz(z) · Ry(-y) · Rx(-x).
#[inline(always)]
fn rotation<const W: usize>(degrees: &[[f32; W]; 3]) -> Matrix<W> {
    let (sx, cx) = sin_cos_column(&degrees[0]);
    let (sy, cy) = sin_cos_column(&degrees[1]);
    let (sz, cz) = sin_cos_column(&degrees[2]);
    [
        column(|i| cy[i] * cz[i]),
        column(|i| cy[i] * sz[i]),
        sy,
        column(|i| sx[i] * sy[i] * cz[i] - cx[i] * sz[i]),
        column(|i| sx[i] * sy[i] * sz[i] + cx[i] * cz[i]),
        column(|i| -(sx[i] * cy[i])),
        column(|i| -(cx[i] * sy[i] * cz[i]) - sx[i] * sz[i]),
        column(|i| sx[i] * cz[i] - cx[i] * sy[i] * sz[i]),
        column(|i| cx[i] * cy[i]),
    ]
}

/// The scene's matrix for Euler angles in a file's signs.
pub(crate) fn rotation_matrix(degrees: Vec3) -> Mat3 {
    Mat3::from_cols_array(&rotation(&degrees.to_array().map(|angle| [angle])).map(|[entry]| entry))
}

/// Euler angles in a file's signs for a rotation matrix.
pub(crate) fn euler_angles(matrix: Mat3) -> [f32; 3] {
    let Mat3 { x_axis, y_axis, z_axis } = matrix;
    let level = libm::hypotf(x_axis.x, x_axis.y);
    let (x, z) = if level > 1e-4 {
        (libm::atan2f(-y_axis.z, z_axis.z), libm::atan2f(x_axis.y, x_axis.x))
    } else {
        // With Y at a quarter turn, X and Z turn about one axis.
        (libm::atan2f(z_axis.y, y_axis.y), 0.0)
    };
    [x, libm::atan2f(x_axis.z, level), z].map(f32::to_degrees)
}

#[inline(always)]
fn dot<const W: usize>(a: [&[f32; W]; 3], b: [&[f32; W]; 3]) -> [f32; W] {
    column(|i| a[0][i] * b[0][i] + a[1][i] * b[1][i] + a[2][i] * b[2][i])
}

/// Entries of a parent's matrix times a child's. Scales multiply down a chain, so this can overflow
/// where no pose does.
#[inline(always)]
fn inherit<const W: usize>(
    parent: [&[f32; W]; 3],
    local: [&[f32; W]; 3],
    origin: Option<&[f32; W]>,
) -> [f32; W] {
    let turned = dot(parent, local);
    match origin {
        Some(origin) => column(|i| finite(turned[i] + origin[i])),
        None => column(|i| finite(turned[i])),
    }
}

/// Scales a rotation and moves it, into 12 columns. `input(plane)` is a pose's, with the rest added.
#[inline(always)]
fn local_entry<const W: usize>(
    entry: usize,
    rotation: impl Fn(usize) -> [f32; W],
    input: impl Fn(usize) -> [f32; W],
) -> [f32; W] {
    if entry < 9 {
        let (turned, scale) = (rotation(entry), input(6 + entry / 3));
        column(|i| finite(turned[i] * scale[i]))
    } else {
        let moved = input(3 + entry - 9);
        column(|i| finite(if entry == 9 { -moved[i] } else { moved[i] }))
    }
}

/// The numbers of a pose and of its work planes, `W` at a time, from some bone on.
struct Planes<'a, const N: usize> {
    skeleton: &'a Skeleton,
    pose: &'a [f32],
    /// The bones in a work plane.
    stride: usize,
}

impl<'a, const N: usize> Planes<'a, N> {
    #[inline(always)]
    fn new(skeleton: &'a Skeleton, pose: &'a Pose<N>) -> Self {
        let stride = skeleton.bones().next_multiple_of(if N == 1 { BONES_AT_ONCE } else { 1 });
        Self { skeleton, pose: pose.columns.as_flattened(), stride }
    }

    /// A plane of the pose, with the rest pose added.
    #[inline(always)]
    fn input<const W: usize>(&self, plane: usize, bone: usize) -> [f32; W] {
        let at = plane * self.skeleton.bones() + bone;
        let delta: &[f32; W] = run(self.pose, at * N);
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

    /// Fills 12 planes of `work` with the local matrices.
    #[inline(always)]
    fn locals<const W: usize>(
        &self,
        entity_space: &[(crate::geometry::BoneId, Lanes)],
        work: &mut [[f32; N]],
    ) {
        let (stride, bones) = (self.stride, (0..self.skeleton.bones()).step_by(W / N));
        for bone in bones.clone() {
            let turned: Matrix<W> =
                rotation(&[self.input(0, bone), self.input(1, bone), self.input(2, bone)]);
            for (entry, numbers) in turned.iter().enumerate() {
                *run_mut(work.as_flattened_mut(), (entry * stride + bone) * N) = *numbers;
            }
        }
        for &(bone, lanes) in entity_space {
            self.cancel_ancestors(bone.index(), lanes, work);
        }
        for bone in bones {
            for entry in 0..12 {
                let at = (entry * stride + bone) * N;
                let local: [f32; W] = local_entry(
                    entry,
                    #[inline(always)]
                    |_| *run(work.as_flattened(), at),
                    #[inline(always)]
                    |plane| self.input(plane, bone),
                );
                *run_mut(work.as_flattened_mut(), at) = local;
            }
        }
    }

    /// Takes the rotations of a bone's ancestors out of its own, for `relative_to`.
    #[inline(always)]
    fn cancel_ancestors(&self, bone: usize, lanes: Lanes, work: &mut [[f32; N]]) {
        let parent = |bone: usize| self.skeleton.parents[bone].map(|parent| parent.index());
        let Some(mut ancestor) = parent(bone) else { return };
        let entry = |bone, entry: usize| entry * self.stride + bone;
        let mut inherited: Matrix<N> = [[0.0; N]; 9];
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
fn run<const W: usize>(numbers: &[f32], start: usize) -> &[f32; W] {
    &numbers[start..start + W].as_chunks().0[0]
}

#[inline(always)]
fn run_mut<const W: usize>(numbers: &mut [f32], start: usize) -> &mut [f32; W] {
    &mut numbers[start..start + W].as_chunks_mut().0[0]
}

pub(crate) fn local(skeleton: &Skeleton, pose: &Pose, scratch: &mut Scratch, out: &mut [Affine3]) {
    if pose.bones != skeleton.bones() {
        return;
    }
    let planes = Planes::new(skeleton, pose);
    let work = scratch.values.scratch(12 * planes.stride);
    planes.locals::<BONES_AT_ONCE>(&pose.entity_space, work);
    for (bone, matrix) in out.iter_mut().enumerate().take(skeleton.bones()) {
        *matrix = Affine3::from_cols_array(&std::array::from_fn(|entry| {
            work[entry * planes.stride + bone][0]
        }));
    }
}

/// The columns of [`Scratch::values`] that [`model`] needs.
pub(crate) fn work_columns(bones: usize) -> usize {
    28 * bones.next_multiple_of(BONES_AT_ONCE)
}

/// Writes the model matrices of some lanes to `out`, which has all the bones for each lane in turn.
#[inline]
pub(crate) fn model<const N: usize>(
    level: Level,
    skeleton: &Skeleton,
    pose: &Pose<N>,
    lanes: Lanes,
    scratch: &mut Scratch<N>,
    out: &mut [Affine3],
) {
    let bones = skeleton.bones();
    if bones == 0 || pose.bones != bones {
        return;
    }
    let room = if N == 1 { (out.len() >= bones).into() } else { N.min(out.len() / bones) };
    let lanes = lanes & Lanes::first(room);
    let (work, out) = (scratch.values.scratch(work_columns(bones)), bytemuck::cast_slice_mut(out));
    if lanes.is_empty() {
    } else if N == 1 {
        dispatch!(level, _ => model_alone(skeleton, pose, work, out));
    } else {
        dispatch!(level, simd => model_together(simd, skeleton, pose, lanes, work, out));
    }
}

/// Each axis of a matrix is one vector of four.
#[inline(always)]
fn model_alone<const N: usize>(
    skeleton: &Skeleton,
    pose: &Pose<N>,
    work: &mut [[f32; N]],
    out: &mut [f32],
) {
    let planes = Planes::new(skeleton, pose);
    let (locals, worlds) = work.split_at_mut(12 * planes.stride);
    planes.locals::<BONES_AT_ONCE>(&pose.entity_space, locals);
    let worlds = worlds.as_flattened_mut().as_chunks_mut::<4>().0.as_chunks_mut::<4>().0;
    let bones = skeleton.bones();
    let locals: [&[f32]; 12] =
        std::array::from_fn(|entry| &locals.as_flattened()[entry * planes.stride..][..bones]);
    let out = &mut out.as_chunks_mut::<12>().0[..bones];
    for bone in 0..bones {
        let mut world = [[0.0; 4]; 4];
        for (axis, vector) in world.iter_mut().enumerate() {
            let [x, y, z] =
                [locals[3 * axis][bone], locals[3 * axis + 1][bone], locals[3 * axis + 2][bone]];
            *vector = match skeleton.parents[bone] {
                None => [x, y, z, 0.0],
                Some(parent) => {
                    let [a, b, c, origin] = &worlds[parent.index()];
                    inherit([a, b, c], [&[x; 4], &[y; 4], &[z; 4]], (axis == 3).then_some(origin))
                }
            };
        }
        worlds[bone] = world;
        let packed = &mut out[bone];
        (0..3).for_each(|axis| *run_mut(packed, 3 * axis) = world[axis]);
        packed[9..].copy_from_slice(&world[3][..3]);
    }
}

/// Each entry of a matrix is a column of entities, until they are parted at the end.
#[inline(always)]
fn model_together<S: Simd, const N: usize>(
    simd: S,
    skeleton: &Skeleton,
    pose: &Pose<N>,
    lanes: Lanes,
    work: &mut [[f32; N]],
    out: &mut [f32],
) {
    let (planes, bones) = (Planes::new(skeleton, pose), skeleton.bones());
    let (locals, worlds) = work[..24 * bones].split_at_mut(12 * bones);
    planes.locals::<N>(&pose.entity_space, locals);
    for (bone, parent) in skeleton.parents.iter().enumerate() {
        let (earlier, later) = worlds.as_chunks_mut::<12>().0.split_at_mut(bone);
        let (world, parent) = (&mut later[0], parent.map(|parent| &earlier[parent.index()]));
        for axis in [0, 3, 6, 9] {
            let local = [
                &locals[axis * bones + bone],
                &locals[(axis + 1) * bones + bone],
                &locals[(axis + 2) * bones + bone],
            ];
            for row in 0..3 {
                world[axis + row] = match parent {
                    None => *local[row],
                    Some(parent) => {
                        let origin = (axis == 9).then_some(&parent[row + 9]);
                        inherit([&parent[row], &parent[row + 3], &parent[row + 6]], local, origin)
                    }
                };
            }
        }
    }
    columns_to_rows(simd, worlds, lanes, out);
}
