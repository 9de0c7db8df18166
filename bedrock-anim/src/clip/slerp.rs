//! Rotation keys that are joined as quaternions.

use glam::{Mat3, Quat, Vec3, Vec4};

use crate::space::{euler_angles, rotation_matrix};

/// Below this angle between two quaternions, the arc is as good as its chord.
const SHORTEST_ARC: f32 = 1e-3;

/// The angles that lie some way along the shortest turn between two keys. The keys and the result
/// count from the `rest` rotation.
pub(super) fn slerp(ends: [[f32; 3]; 2], progress: f32, rest: Vec3) -> [f32; 3] {
    let quaternion = |angles| Quat::from_mat3(&rotation_matrix(rest + Vec3::from(angles)));
    let [from, to] = ends.map(quaternion).map(Vec4::from);
    let to = if from.dot(to) < 0.0 { -to } else { to };
    // `libm` gives the same bits on every platform, which glam's `slerp` does not.
    let arc = libm::acosf(from.dot(to).min(1.0));
    let weight = |share: f32| if arc < SHORTEST_ARC { share } else { libm::sinf(share * arc) };
    let between = (from * weight(1.0 - progress) + to * weight(progress)).normalize_or(Vec4::W);
    let angles = Vec3::from(euler_angles(Mat3::from_quat(Quat::from_vec4(between))));
    (angles - rest).to_array().map(molang::internal::finite)
}
