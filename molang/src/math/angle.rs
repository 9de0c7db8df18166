//! Sine, cosine and wrapping, in degrees and exact at multiples of 90.
//!
//! The `near_` forms have no branch, and hold for angles that pass [`is_near`].

use crate::lanes::{any_lane, column};

/// Adding this rounds to a whole number, which is left in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// Whether the whole half turns in `x` can be taken out of it exactly.
#[inline(always)]
pub(crate) fn is_near(x: f32) -> bool {
    x.abs() < 8e6
}

#[inline(always)]
fn bring_near(x: f32) -> f32 {
    if is_near(x) { x } else { super::far_modulo(x, 360.0) }
}

/// Reduces `x` to a remainder within a quarter turn, and a sign bit that is set for an odd number of half turns.
#[inline(always)]
fn reduce(x: f32) -> (f32, u32) {
    let rounded = x * (1.0 / 180.0) + ROUNDER;
    (x - (rounded - ROUNDER) * 180.0, rounded.to_bits() << 31)
}

/// The sine of up to a quarter turn, within 2e-7. The form makes it exact at 0 and at either end.
#[inline(always)]
fn quarter_sine(degrees: f32, sign: u32) -> f32 {
    let t = f32::from_bits(degrees.to_bits() ^ sign) * (1.0 / 90.0);
    let u = t * t;
    let bulge = (0.570_796_3 - 0.075_167_01 * u) + (0.004_521_21 - 0.000_150_627_05 * u) * (u * u);
    // The product is +0 where `t` is -0, so no result is -0.
    t + (t - t * u) * bulge
}

#[inline(always)]
pub(crate) fn near_sin(x: f32) -> f32 {
    let (rest, sign) = reduce(x);
    quarter_sine(rest, sign)
}

#[inline(always)]
pub(crate) fn near_cos(x: f32) -> f32 {
    let (rest, sign) = reduce(x);
    quarter_sine(90.0 - rest.abs(), sign)
}

/// [`wrap`] with no branch, for an angle below 8 million degrees.
#[inline(always)]
pub fn near_wrap(x: f32) -> f32 {
    let rest = x - ((x * (1.0 / 360.0) + ROUNDER) - ROUNDER) * 360.0;
    let rest = if rest >= 180.0 { rest - 360.0 } else { rest };
    // Adding 0 turns -0 into 0.
    rest + if rest < -180.0 { 360.0 } else { 0.0 }
}

#[inline(always)]
pub(crate) fn sin(x: f32) -> f32 {
    near_sin(bring_near(x))
}

#[inline(always)]
pub(crate) fn cos(x: f32) -> f32 {
    near_cos(bring_near(x))
}

/// Brings an angle into [-180, 180) by whole turns.
#[inline(always)]
pub fn wrap(degrees: f32) -> f32 {
    near_wrap(bring_near(degrees))
}

/// The sines and the cosines of three columns of angles. One that is not finite counts as 0.
#[inline(always)]
pub fn sin_cos_columns<const N: usize>(degrees: &[[f32; N]; 3]) -> [([f32; N], [f32; N]); 3] {
    let [mut x, mut y, mut z] = *degrees;
    if any_lane::<N>(|lane| !is_near(x[lane].abs() + y[lane].abs() + z[lane].abs())) {
        [x, y, z] = bring_columns_near([x, y, z]);
    }
    [near_sin_cos(&x), near_sin_cos(&y), near_sin_cos(&z)]
}

#[inline(always)]
fn near_sin_cos<const N: usize>(degrees: &[f32; N]) -> ([f32; N], [f32; N]) {
    (column(|lane| sin_cos(degrees[lane]).0), column(|lane| sin_cos(degrees[lane]).1))
}

/// Within 2e-7. Where both are wanted, an eighth of a turn takes less work than two quarter sines.
#[inline(always)]
fn sin_cos(degrees: f32) -> (f32, f32) {
    let rounded = degrees * (1.0 / 90.0) + ROUNDER;
    let (quarters, x) = (rounded.to_bits(), degrees - (rounded - ROUNDER) * 90.0);
    let u = x * x;
    let sin =
        x * (1_f32.to_radians() + u * (-8.860_948e-7 + u * (1.349_327_5e-11 - u * 9.601_566e-17)));
    let cos = 1.0 + u * (-1.523_083_5e-4 + u * (3.865_273_4e-9 - u * 3.839_899e-14));
    // A quarter turn swaps the two and negates one, and a half turn negates both.
    let (sin, cos) = if quarters & 1 == 0 { (sin, cos) } else { (cos, -sin) };
    let sign = (quarters >> 1) << 31;
    (f32::from_bits(sin.to_bits() ^ sign), f32::from_bits(cos.to_bits() ^ sign))
}

#[cold]
#[inline(never)]
fn bring_columns_near<const N: usize>(degrees: [[f32; N]; 3]) -> [[f32; N]; 3] {
    degrees.map(|column| column.map(|x| bring_near(super::finite(x))))
}
