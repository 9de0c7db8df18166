//! Spherical interpolation, four quaternions at a time and with no platform maths.

use bedrock_anim::glam::{Mat4, Quat, Vec4};

/// `acos(x) / sqrt(1 - x)` on 0..=1, within 2e-8 (Abramowitz and Stegun, 4.4.46).
const ARC: [f32; 8] = [
    std::f32::consts::FRAC_PI_2,
    -0.214_598_8,
    0.088_978_99,
    -0.050_174_303,
    0.030_891_88,
    -0.017_088_126,
    0.006_670_09,
    -0.001_262_491_1,
];
/// The series of `sin(x) / x` in `x * x`, enough for a quarter turn.
const SINC: [f32; 6] =
    [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];

#[inline(always)]
fn polynomial<const N: usize>(terms: [f32; N], x: Vec4) -> Vec4 {
    terms[..N - 1].iter().rfold(Vec4::splat(terms[N - 1]), |sum, &term| sum * x + term)
}

/// The weights of the two ends, for four dot products and a `t` in 0..=1.
#[inline(always)]
fn weights(dot: Vec4, t: f32) -> [Vec4; 2] {
    let cosine = dot.abs().min(Vec4::ONE);
    let arc = polynomial(ARC, cosine);
    let angle_squared = (1.0 - cosine) * arc * arc;
    let sinc_angle = polynomial(SINC, angle_squared);
    let weight = |t: f32| t * polynomial(SINC, angle_squared * (t * t)) / sinc_angle;
    let to = weight(t);
    [weight(1.0 - t), Vec4::select(dot.cmplt(Vec4::ZERO), -to, to)]
}

/// Moves four quaternions towards four others, by a `t` in 0..=1.
#[inline(always)]
pub(super) fn slerp_four(from: &mut [f32; 16], to: &[f32; 16], t: f32) {
    let (a, b) = (Mat4::from_cols_array(from).transpose(), Mat4::from_cols_array(to).transpose());
    let dot = a.x_axis * b.x_axis + a.y_axis * b.y_axis + a.z_axis * b.z_axis + a.w_axis * b.w_axis;
    let [weight_a, weight_b] = weights(dot, t);
    let axis = |axis| a.col(axis) * weight_a + b.col(axis) * weight_b;
    *from = Mat4::from_cols(axis(0), axis(1), axis(2), axis(3)).transpose().to_cols_array();
}

/// Interpolates along the shorter arc, and past its ends for a `t` outside 0..=1.
pub(super) fn slerp(a: Vec4, b: Vec4, t: f32) -> Vec4 {
    let dot = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    if (0.0..=1.0).contains(&t) {
        let [weight_a, weight_b] = weights(Vec4::splat(dot), t);
        return a * weight_a + b * weight_b;
    }
    let (angle, t) = (libm::acos(dot.abs().min(1.0).into()), f64::from(t));
    let weight = |t| (if angle > 0.0 { libm::sin(angle * t) / libm::sin(angle) } else { t }) as f32;
    a * weight(1.0 - t) + b * if dot < 0.0 { -weight(t) } else { weight(t) }
}

/// `a * b`, summed in one order on every CPU.
pub(super) fn product(a: Quat, b: Vec4) -> Quat {
    Quat::from_xyzw(
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    )
}
