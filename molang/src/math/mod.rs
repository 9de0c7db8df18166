//! The arithmetic of Molang, one definition for folding, for one entity and for a batch.
//!
//! Everything here gives the same bits on every CPU: there is no fused multiply-add, and nothing
//! comes from the platform's maths library. Angles are degrees.

mod angle;
mod easing;
mod function;
mod host;
mod power;

pub(crate) use angle::{cos, is_near, near_cos, near_sin, sin};
pub use angle::{near_wrap, sin_cos_columns, wrap};
pub(crate) use function::{Formula, Function};
pub(crate) use host::HostFunction;
pub(crate) use power::power;

/// `x` if it is finite, else 0: what the host is given for a result.
#[inline(always)]
pub fn finite(x: f32) -> f32 {
    // Unlike `is_finite`, this test needs no branch and no integer register.
    if (x * 0.0).is_nan() { 0.0 } else { x }
}

/// `math.atan2`.
pub fn atan2(y: f32, x: f32) -> f32 {
    Formula::Atan2.apply(y, x, 0.0)
}

/// Whether dividing by `x` gives 0.
#[inline(always)]
pub(crate) fn is_null_divisor(x: f32) -> bool {
    x.abs() < f32::EPSILON
}

/// Unlike `f32::min`, this chooses between 0 and -0 in the same way on every CPU.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if (b < a) | a.is_nan() { b } else { a }
}

/// As [`min`], for the greater.
#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if (b > a) | a.is_nan() { b } else { a }
}

/// The order of the tests decides the result for reversed bounds and for NaN.
#[inline(always)]
pub fn clamp(x: f32, low: f32, high: f32) -> f32 {
    let raised = if x > low { x } else { low };
    if x > high { high } else { raised }
}

/// The sign of a NaN differs between CPUs, so it counts as positive.
#[inline(always)]
pub(crate) fn copy_sign(size: f32, sign: f32) -> f32 {
    size.copysign(if sign.is_nan() { 1.0 } else { sign })
}

/// The truncated remainder, or 0 for a divisor of 0.
#[inline(always)]
pub(crate) fn modulo(a: f32, b: f32) -> f32 {
    if is_far_multiple(a, b) { far_modulo(a, b) } else { near_modulo(a, b) }
}

#[cold]
#[inline(never)]
fn far_modulo(a: f32, b: f32) -> f32 {
    libm::fmodf(a, b)
}

/// Whether the quotient is too large for [`near_modulo`] to be exact.
#[inline(always)]
pub(crate) fn is_far_multiple(a: f32, b: f32) -> bool {
    (b != 0.0) & ((a.abs() >= b.abs() * 1e8) | b.is_infinite())
}

/// [`modulo`] with no branch.
#[inline(always)]
pub(crate) fn near_modulo(a: f32, b: f32) -> f32 {
    let (size, step) = (f64::from(a.abs()), f64::from(b.abs()));
    // A 27-bit whole number times a 24-bit divisor is exact in an `f64`.
    let rest = size - ((size / step + power::ROUNDER) - power::ROUNDER) * step;
    let rest = rest + if rest < 0.0 { step } else { 0.0 };
    if b == 0.0 { 0.0 } else { (rest as f32).copysign(a) }
}

/// `unit` is uniform in [0, 1).
pub(crate) fn random(a: f32, b: f32, unit: f32) -> f32 {
    let (low, high) = (min(a, b), max(a, b));
    clamp(low + unit * (high - low), low, high)
}

pub(crate) fn random_integer(a: f32, b: f32, unit: f32) -> f32 {
    let (low, high) = (min(a, b), max(a, b));
    clamp((low + unit * (high + 1.0 - low)).floor(), low, high)
}
