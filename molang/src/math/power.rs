//! Powers with no branch. They are worked out in `f64`, so one that an `f32` can hold is exact.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Adding this rounds to a whole number, which is left in the low bits.
pub(super) const ROUNDER: f64 = (3_u64 << 51) as f64;
const FRACTION_BITS: u32 = 52;

/// As C's `powf`, but a square, a cube and a fourth power are the products that they compile to.
#[inline(always)]
pub(crate) fn power(base: f32, exponent: f32) -> f32 {
    let size = exp2(f64::from(exponent) * log2(base.abs())) as f32;
    let is_one = (exponent == 0.0) | (base == 1.0) | ((base == -1.0) & exponent.is_infinite());
    let is_odd = is_whole(exponent) & !is_whole(exponent * 0.5);
    let is_unreal = (base < 0.0) & base.is_finite() & !is_whole(exponent);
    let square = base * base;
    let cases = [
        (is_odd, size.copysign(base)),
        (is_unreal, f32::NAN),
        (is_one, 1.0),
        (exponent == 2.0, square),
        (exponent == 3.0, square * base),
        (exponent == 4.0, square * square),
    ];
    let mut result = size;
    for (applies, value) in cases {
        result = if applies { value } else { result };
    }
    result
}

#[inline(always)]
fn is_whole(x: f32) -> bool {
    const ALL_WHOLE: f32 = (1 << 23) as f32;
    (x.abs() >= ALL_WHOLE) | ((x.abs() + ALL_WHOLE) - ALL_WHOLE == x.abs())
}

/// The logarithm of a number that is not negative, with a relative error below 1e-12.
#[inline(always)]
fn log2(x: f32) -> f64 {
    let wide = f64::from(x);
    // Takes out the power of two that leaves a factor between sqrt(1/2) and sqrt(2).
    let twos = (wide.to_bits() + (1_f64.to_bits() - FRAC_1_SQRT_2.to_bits())) >> FRACTION_BITS;
    let rest = f64::from_bits(wide.to_bits() + 1_f64.to_bits() - (twos << FRACTION_BITS));
    let whole = f64::from_bits(ROUNDER.to_bits() + twos) - (ROUNDER + 1023.0);
    // The series of the inverse hyperbolic tangent.
    let s = (rest - 1.0) / (rest + 1.0);
    let terms = [1.0, 1. / 3., 1. / 5., 1. / 7., 1. / 9., 1. / 11., 1. / 13., 1. / 15.];
    let log = whole + 2.0 * LOG2_E * s * polynomial(s * s, terms);
    let log = if wide < f64::INFINITY { log } else { wide };
    if wide == 0.0 { f64::NEG_INFINITY } else { log }
}

/// The relative error is below 1e-11 over the range of an `f32`.
#[inline(always)]
fn exp2(x: f64) -> f64 {
    let x = x.clamp(-200.0, 200.0);
    let rounded = x + ROUNDER;
    let scale = f64::from_bits(rounded.to_bits().wrapping_add(1023) << FRACTION_BITS);
    let t = (x - (rounded - ROUNDER)) * LN_2;
    let terms =
        [1. / 2., 1. / 6., 1. / 24., 1. / 120., 1. / 720., 1. / 5040., 1. / 40320., 1. / 362880.];
    ((1.0 + t) + t * t * polynomial(t, terms)) * scale
}

/// The lowest term comes first. Pairing them keeps the chain of dependent steps short.
#[inline(always)]
fn polynomial(x: f64, [a, b, c, d, e, f, g, h]: [f64; 8]) -> f64 {
    let square = x * x;
    ((a + b * x) + (c + d * x) * square) + ((e + f * x) + (g + h * x) * square) * (square * square)
}

#[cfg(test)]
mod tests {
    use super::power;

    #[test]
    fn powers_are_within_two_steps_of_libm() {
        let every_size = (0..f32::MAX.to_bits()).step_by(9_000_011).map(f32::from_bits);
        let eighths = (0..80).map(|step| step as f32 / 8.0);
        let edges = [f32::INFINITY, f32::NAN, f32::MAX, 1e-45, 1.000_000_1, 8_388_609.0];
        let numbers = every_size.chain(eighths).chain(edges).flat_map(|x| [x, -x]);
        for (a, b) in numbers.clone().flat_map(|a| numbers.clone().map(move |b| (a, b))) {
            let (got, expected) = (power(a, b), libm::powf(a, b));
            let is_close = got.to_bits().abs_diff(expected.to_bits()) <= 2;
            assert!(if expected.is_nan() { got.is_nan() } else { is_close }, "{a} ^ {b}: {got}");
        }
    }

    #[test]
    fn whole_powers_are_exact() {
        for (base, exponent) in (-40..=40_i32).flat_map(|base| (0..24).map(move |n| (base, n))) {
            if let Some(exact) = base.checked_pow(exponent).filter(|n| n.unsigned_abs() < 1 << 24) {
                assert_eq!(power(base as f32, exponent as f32), exact as f32);
            }
        }
    }
}
