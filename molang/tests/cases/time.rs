//! The clock type that every crate keeps time with.

use std::time::Duration;

use molang::time::{Seconds, Ticks};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn a_moment_at_a_whole_number_of_steps_is_due_in_that_step() {
    for rate in [7_u32, 20, 24, 30, 60, 75, 100, 144, 165, 240, 1000] {
        let from_duration = Seconds::from(Duration::from_secs_f64(1.0 / f64::from(rate)));
        for step in [Seconds::from(1.0 / rate as f32), from_duration] {
            let mut clock = Seconds::ZERO;
            for steps in 1..20_000_u32 {
                let moment = (f64::from(steps) / f64::from(rate)) as f32;
                assert!(!clock.has_reached(moment), "step {steps} at {rate} Hz is early");
                clock += step;
                assert!(clock.has_reached(moment), "step {steps} at {rate} Hz is late");
            }
        }
    }
}

#[test]
fn a_clock_is_still_exact_after_a_year() {
    let year = Seconds::from(Duration::from_secs(365 * 86_400));
    for rate in [20, 60, 144] {
        let step = Seconds::from(1.0 / rate as f32);
        let clock = (0..rate * 100).fold(year, |clock, _| clock + step);
        assert_eq!(clock.saturating_sub(year), Seconds::from(100.0), "at {rate} Hz");
    }
}

#[test]
fn ticks_seconds_and_durations_agree() {
    assert_eq!(Ticks::from(48.0).seconds(), Seconds::from(2.4));
    assert_eq!(Ticks::from(Duration::from_millis(250)).as_f32(), 5.0);
    assert_eq!(Seconds::from(0.05).scaled(0.3), Seconds::from(0.015));
    assert_eq!(Seconds::from(2.5).wrapped(1.2.into()), (Seconds::from(0.1), 2.0));
}

#[test]
fn only_finite_lengths_that_are_not_negative_are_steps() {
    for bad in [-0.05, f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(Seconds::from(bad).or_zero(), Seconds::ZERO, "{bad}");
    }
    let longest = Seconds::from(f32::MAX);
    assert_eq!((longest + longest).scaled(f32::MAX).as_f32(), f32::MAX);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_number_comes_back_as_it_went_in(number in proptest::num::f32::NORMAL | proptest::num::f32::SUBNORMAL) {
        prop_assert_eq!(Seconds::from(number).as_f32(), number);
    }
}
