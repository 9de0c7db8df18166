//! Random numbers for `pheno:chance` and the idle pool.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// From 0 up to, but not including, 1.
pub(super) fn uniform(rng: &mut Pcg32) -> f64 {
    f64::from(rng.next_u32()) / (f64::from(u32::MAX) + 1.0)
}
