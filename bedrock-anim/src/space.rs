//! Between a file's points and angles and those of the scene.

use glam::{Affine3, Mat3, Vec3};
use molang::internal::{column, finite, sin_cos_columns};

/// Between a file's points and the scene's.
pub(crate) const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

/// How many of the units in a matrix or a mesh make one block.
pub(crate) const UNITS_PER_BLOCK: f32 = 16.0;

/// The 12 entries of a matrix in each of `W` lanes: three axes and a translation.
pub(crate) type Tile<const W: usize> = [[f32; W]; 12];

/// Sets the axes to those of Euler angles in a file's signs: Rz(z) · Ry(-y) · Rx(-x).
#[inline(always)]
pub(crate) fn rotate<const W: usize>(degrees: &[[f32; W]; 3], tile: &mut Tile<W>) {
    let [(sx, cx), (sy, cy), (sz, cz)] = sin_cos_columns(degrees);
    tile[0] = column(|i| cy[i] * cz[i]);
    tile[1] = column(|i| cy[i] * sz[i]);
    tile[2] = sy;
    tile[3] = column(|i| sx[i] * sy[i] * cz[i] - cx[i] * sz[i]);
    tile[4] = column(|i| sx[i] * sy[i] * sz[i] + cx[i] * cz[i]);
    tile[5] = column(|i| -(sx[i] * cy[i]));
    tile[6] = column(|i| -(cx[i] * sy[i] * cz[i]) - sx[i] * sz[i]);
    tile[7] = column(|i| sx[i] * cz[i] - cx[i] * sy[i] * sz[i]);
    tile[8] = column(|i| cx[i] * cy[i]);
}

/// The scene's matrix for Euler angles in a file's signs.
pub fn rotation_matrix(degrees: Vec3) -> Mat3 {
    let mut tile = [[0.0]; 12];
    rotate(&degrees.to_array().map(|angle| [angle]), &mut tile);
    Mat3::from_cols_slice(tile.as_flattened())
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

/// A product of matrices, with 0 for each entry that has overflowed.
#[inline]
pub fn made_finite(matrix: Affine3) -> Affine3 {
    Affine3::from_cols_array(&matrix.to_cols_array().map(finite))
}
