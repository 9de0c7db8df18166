//! Lengths of time, for the hosts that keep the clocks which Molang reads.
//!
//! Every clock in blockrig is a [`Seconds`], and [`Seconds::has_reached`] is the one rule for what
//! is due. A call that takes a length accepts a bare `f32` in its own unit, or a [`Duration`].
//!
//! ```
//! use molang::time::Seconds;
//!
//! let (mut clock, step) = (Seconds::ZERO, Seconds::from(0.05));
//! for _ in 0..24 {
//!     assert!(!clock.has_reached(1.2));
//!     clock += step;
//! }
//! assert!(clock.has_reached(1.2));
//! ```

use std::fmt;
use std::ops::{Add, AddAssign};
use std::time::Duration;

/// The game's tick rate.
pub const TICKS_PER_SECOND: f32 = 20.0;

/// A microsecond and a step at any usual frame rate are whole numbers of these units. An `f64`
/// therefore adds them with no rounding for almost four years.
const UNITS_PER_SECOND: f64 = 72_000_000.0;

/// Hundredths, frames at the usual rates, Blockbench's four decimals and microseconds, in units.
const GRIDS: [f64; 4] = [720_000.0, 100_000.0, 7_200.0, 72.0];

/// A length of time, or the reading of a clock, that keeps its rate however long it runs.
///
/// No `f32` is exactly 0.05 or 1/60, so sums of such steps drift. This type takes an `f32` for the
/// short decimal or the frame length that rounds to it, and adds those exactly.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Seconds(f64);

impl Seconds {
    /// No time.
    pub const ZERO: Self = Self(0.0);

    /// One tick of the game.
    pub const TICK: Self = Self(UNITS_PER_SECOND / TICKS_PER_SECOND as f64);

    /// The nearest `f32`, which is what Molang reads. It is never infinite unless the time is.
    #[inline(always)]
    pub fn as_f32(self) -> f32 {
        // A product is faster than a quotient, and its error is far below an `f32`'s.
        (self.0 * (1.0 / UNITS_PER_SECOND)) as f32
    }

    /// The seconds, at full precision.
    #[inline(always)]
    pub fn as_f64(self) -> f64 {
        self.0 / UNITS_PER_SECOND
    }

    /// Whether something that is set for `moment` is due. It is so exactly when Molang would find
    /// `clock >= moment`.
    #[inline(always)]
    pub fn has_reached(self, moment: f32) -> bool {
        self.as_f32() >= moment
    }

    /// Whether a clock can gain it: it is finite and not negative.
    #[inline]
    pub fn is_valid_step(self) -> bool {
        (0.0..f64::INFINITY).contains(&self.0)
    }

    /// Itself if it is a [valid step](Self::is_valid_step), or else zero.
    #[inline]
    #[must_use]
    pub fn or_zero(self) -> Self {
        if self.is_valid_step() { self } else { Self::ZERO }
    }

    /// The time since `earlier`, or zero if that is later.
    #[inline(always)]
    #[must_use]
    pub fn saturating_sub(self, earlier: Self) -> Self {
        Self(if self.0 > earlier.0 { self.0 - earlier.0 } else { 0.0 })
    }

    /// How much of `whole` it is, where 1 is all of it.
    #[inline]
    pub fn fraction_of(self, whole: Self) -> f32 {
        (self.0 / whole.0) as f32
    }

    /// What is left after taking away as many whole periods as fit, and how many did. The period
    /// must be above zero.
    #[inline]
    pub fn wrapped(self, period: Self) -> (Self, f64) {
        let rest = libm::fmod(self.0, period.0);
        (Self(rest), libm::round((self.0 - rest) / period.0))
    }

    /// The time that passes on a clock which runs at `speed`. A speed is taken for the decimal that
    /// rounds to it, as a length is.
    #[inline]
    #[must_use]
    pub fn scaled(self, speed: f32) -> Self {
        if speed == 1.0 {
            return self;
        }
        Self(at_most_longest(self.0 * Self::from(speed).0 / UNITS_PER_SECOND))
    }

    /// Stored formats count 72,000,000 to a second, whatever the unit here.
    #[cfg(feature = "serde")]
    pub(crate) fn to_stored(self) -> f64 {
        self.0 * (72_000_000.0 / UNITS_PER_SECOND)
    }

    #[cfg(feature = "serde")]
    pub(crate) fn from_stored(units: f64) -> Self {
        Self(units * (UNITS_PER_SECOND / 72_000_000.0))
    }

    /// The first of the usual lengths near `seconds` that `is_meant` accepts, or else `seconds`.
    #[inline]
    fn intended(seconds: f64, is_meant: impl Fn(Self) -> bool) -> Self {
        let units = seconds * UNITS_PER_SECOND;
        for grid in GRIDS {
            let nearest = Self(round(units * grid.recip()) * grid);
            if is_meant(nearest) {
                return nearest;
            }
        }
        let frame = Self(UNITS_PER_SECOND / round(seconds.recip()));
        if is_meant(frame) { frame } else { Self(units) }
    }
}

/// Adding a large number rounds the fraction away, with no call to the maths library.
#[inline(always)]
fn round(number: f64) -> f64 {
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    (number + ROUNDER) - ROUNDER
}

/// Keeps a clock within what an `f32` can show.
#[inline(always)]
fn at_most_longest(units: f64) -> f64 {
    const LONGEST: f64 = f32::MAX as f64 * UNITS_PER_SECOND;
    if units > LONGEST { LONGEST } else { units }
}

impl From<f32> for Seconds {
    #[inline]
    fn from(seconds: f32) -> Self {
        Self::intended(seconds.into(), |length| length.as_f32() == seconds)
    }
}

impl From<Duration> for Seconds {
    /// A duration is whole nanoseconds, so one within a nanosecond of a frame is that frame.
    #[inline]
    fn from(duration: Duration) -> Self {
        let seconds = duration.as_secs_f64();
        Self::intended(seconds, |length| (length.as_f64() - seconds).abs() < 0.99e-9)
    }
}

impl From<Ticks> for Seconds {
    #[inline]
    fn from(ticks: Ticks) -> Self {
        ticks.0
    }
}

impl Add for Seconds {
    type Output = Self;

    /// The sum stops growing at `f32::MAX` seconds.
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(at_most_longest(self.0 + other.0))
    }
}

impl AddAssign for Seconds {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl fmt::Debug for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} s", self.as_f64())
    }
}

/// A length of time for the calls in which a bare number counts the game's ticks of 1/20 s.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Ticks(Seconds);

impl Ticks {
    /// The number of ticks, which may have a fraction.
    #[inline]
    pub fn as_f32(self) -> f32 {
        (self.0.as_f64() * f64::from(TICKS_PER_SECOND)) as f32
    }

    /// The same length, for a clock.
    #[inline]
    pub fn seconds(self) -> Seconds {
        self.0
    }
}

impl From<f32> for Ticks {
    #[inline]
    fn from(ticks: f32) -> Self {
        Self(Seconds(Seconds::from(ticks).0 / f64::from(TICKS_PER_SECOND)))
    }
}

impl From<Duration> for Ticks {
    #[inline]
    fn from(duration: Duration) -> Self {
        Self(duration.into())
    }
}

impl From<Seconds> for Ticks {
    #[inline]
    fn from(seconds: Seconds) -> Self {
        Self(seconds)
    }
}
