//! The clocks of several entities, side by side.

use molang::Lanes;
use molang::internal::column;
use molang::time::Seconds;

/// A clock for each of `N` entities, kept beside what Molang reads of it.
#[derive(Clone, Copy, Debug)]
pub struct ClockColumn<const N: usize> {
    exact: [Seconds; N],
    rounded: [f32; N],
}

impl<const N: usize> ClockColumn<N> {
    /// Every clock at 0.
    pub const ZERO: Self = Self { exact: [Seconds::ZERO; N], rounded: [0.0; N] };

    /// Lets time pass in some lanes.
    #[inline]
    pub fn advance(&mut self, seconds: &[Seconds; N], lanes: Lanes) {
        self.rounded = add(&mut self.exact, seconds, lanes);
    }

    /// Puts some lanes back to 0.
    #[inline]
    pub fn reset(&mut self, lanes: Lanes) {
        lanes.iter().for_each(|lane| self.set(lane, Seconds::ZERO));
    }

    /// The clock of one lane.
    #[inline]
    pub fn get(&self, lane: usize) -> Seconds {
        self.exact[lane]
    }

    /// Sets the clock of one lane.
    #[inline]
    pub fn set(&mut self, lane: usize, time: Seconds) {
        self.exact[lane] = time;
        self.rounded[lane] = time.as_f32();
    }

    /// Each clock as Molang reads it.
    #[inline]
    pub fn as_f32(&self) -> &[f32; N] {
        &self.rounded
    }

    /// The lanes whose clock [has reached](Seconds::has_reached) a moment.
    #[inline]
    pub fn reached(&self, moment: f32) -> Lanes {
        Lanes::matching::<N>(|lane| self.rounded[lane] >= moment)
    }
}

/// Adds `seconds` to the clocks of some lanes, and gives all of them rounded.
#[inline(always)]
pub(super) fn add<const N: usize>(
    clocks: &mut [Seconds; N],
    seconds: &[Seconds; N],
    lanes: Lanes,
) -> [f32; N] {
    if lanes == Lanes::first(N) {
        clocks.iter_mut().zip(seconds).for_each(|(clock, &step)| *clock += step);
    } else {
        lanes.iter().for_each(|lane| clocks[lane] += seconds[lane]);
    }
    column(|lane| clocks[lane].as_f32())
}
