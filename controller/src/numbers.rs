//! Weights and fades, and the ranges of the numbers that a host gives.

use std::fmt::Display;

use bedrock_json::{Code, Diagnostic};
use molang::time::{Seconds, Ticks};

/// Clamps a weight to 0..=1. NaN becomes 0.
pub(crate) fn clamp_weight(weight: f32) -> f32 {
    if weight > 0.0 { weight.min(1.0) } else { 0.0 }
}

/// Refuses numbers under one front end's code. Each check wants a finite number.
#[derive(Clone, Copy)]
pub(crate) struct Require(pub Code);

impl Require {
    #[inline]
    pub fn finite(self, what: impl Display, number: f32) -> Result<f32, Diagnostic> {
        self.check(what, number, true, "finite")
    }

    #[inline]
    pub fn not_negative(self, what: impl Display, number: f32) -> Result<f32, Diagnostic> {
        self.check(what, number, number >= 0.0, "finite and not negative")
    }

    #[inline]
    pub fn positive(self, what: impl Display, number: f32) -> Result<f32, Diagnostic> {
        self.check(what, number, number > 0.0, "finite and above 0")
    }

    #[inline]
    fn check(
        self,
        what: impl Display,
        number: f32,
        holds: bool,
        rule: &str,
    ) -> Result<f32, Diagnostic> {
        if holds && number.is_finite() {
            return Ok(number);
        }
        Err(Diagnostic::new(self.0, format!("{what} must be {rule}, but is {number}")))
    }
}

/// How much of the way to its target a fade goes in some time. It covers 95% in `transition` ticks,
/// and all of it at once if that is not above 0.
pub(crate) fn fade_share(transition: f32, seconds: Seconds) -> f64 {
    let ticks = f64::from(Ticks::from(seconds).as_f32());
    if transition > 0.0 { 1.0 - libm::exp(-3.0 * ticks / f64::from(transition)) } else { 1.0 }
}
