//! The test of the bearer that switches a trigger on.

use std::sync::Arc;
use std::{fmt, ops};

use bedrock_json::{Diagnostic, Member, quoted};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::{Bearer, BearerState, codes, hint};

type Predicate = dyn Fn(&Bearer, &mut Pcg32) -> bool + Send + Sync;

/// A predicate over a bearer. `!` negates it.
#[derive(Clone)]
pub struct Condition(Arc<Predicate>);

impl Condition {
    /// Holds when `predicate` does.
    pub fn new(predicate: impl Fn(&Bearer) -> bool + Send + Sync + 'static) -> Self {
        Self::with_rng(move |bearer, _| predicate(bearer))
    }

    /// Holds if all of `conditions` do, or there are none.
    pub fn all(conditions: impl IntoIterator<Item = Self>) -> Self {
        let conditions = Vec::from_iter(conditions);
        Self::with_rng(move |bearer, rng| conditions.iter().all(|one| one.holds(bearer, rng)))
    }

    /// Holds if one of `conditions` does.
    pub fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        let conditions = Vec::from_iter(conditions);
        Self::with_rng(move |bearer, rng| conditions.iter().any(|one| one.holds(bearer, rng)))
    }

    /// Holds in the state that an entry is named after.
    pub(super) fn of_state(Member { name, key, .. }: Member<'_>) -> Result<Self, Diagnostic> {
        let state = BearerState::named(name).ok_or_else(|| {
            let message = format!("there is no state {}", quoted(name));
            let unknown = key.diagnostic(codes::UNKNOWN_BEARER_STATE, message);
            hint::listing(unknown, name, "states", BearerState::ALL.iter().map(|own| own.name()))
        })?;
        Ok(Self::new(move |bearer| bearer.is_in(state)))
    }

    pub(super) fn with_rng(
        predicate: impl Fn(&Bearer, &mut Pcg32) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(predicate))
    }

    pub(super) fn holds(&self, bearer: &Bearer, rng: &mut Pcg32) -> bool {
        (self.0)(bearer, rng)
    }
}

impl ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self::with_rng(move |bearer, rng| !self.holds(bearer, rng))
    }
}

impl fmt::Debug for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Condition").finish_non_exhaustive()
    }
}

/// A random number from 0 up to, but not including, 1.
pub(super) fn uniform(rng: &mut Pcg32) -> f64 {
    f64::from(rng.next_u32()) / (f64::from(u32::MAX) + 1.0)
}
