//! The best of many warm passes, with the contestants taking turns so that all meet the same noise.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;

const ROUNDS: usize = 10;
const TURN: Duration = Duration::from_millis(80);
/// The first pass of a turn finds the caches cold.
const LEAST_PASSES: usize = 2;

/// Does the work once, and says how long the part that counts took.
pub type Pass<'a> = &'a mut dyn FnMut() -> Result<Duration>;

/// The nanoseconds of each contestant's best pass, for each of the `items` in a pass.
pub fn race<const N: usize>(items: usize, mut passes: [Pass<'_>; N]) -> Result<[f64; N]> {
    let mut best = [Duration::MAX; N];
    for _ in 0..ROUNDS {
        for (pass, best) in passes.iter_mut().zip(&mut best) {
            let (start, mut count) = (Instant::now(), 0);
            while count < LEAST_PASSES || start.elapsed() < TURN {
                *best = pass()?.min(*best);
                count += 1;
            }
        }
    }
    Ok(best.map(|time| time.as_nanos() as f64 / items as f64))
}

/// How long `work` takes. What it gives is dropped after the clock stops.
pub fn time<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let start = Instant::now();
    let _kept = black_box(work()?);
    Ok(start.elapsed())
}
