//! The ways to update a crowd: with or without custom queries, on one thread or several.

use bedrock_json::Diagnostic;
use bedrock_query_api::Registry;

use molang::time::Seconds;

use super::schedule::{Job, Threads};
use super::{Crowd, Member, check_length};
use crate::play::host::{QuerySource, RegistryHost, check_registry};
use crate::play::update::check_dt;

impl Crowd {
    /// Lets `dt` seconds pass for every member, on this thread. A member's first update is at its
    /// time 0. A warm update allocates nothing.
    ///
    /// It fails, changing nothing, if `dt` is negative or not finite.
    pub fn update(&mut self, dt: impl Into<Seconds>) -> Result<(), Diagnostic> {
        self.step(dt.into(), &(), Threads::Current)
    }

    /// As [`update`](Self::update), with the registry's functions answering custom queries from
    /// `states[member.index()]`.
    ///
    /// It also fails unless there are [`column_len`](Self::column_len) states, and every rig was
    /// loaded with this registry.
    pub fn update_with<S: Sync>(
        &mut self,
        dt: impl Into<Seconds>,
        registry: &Registry<S>,
        states: &[S],
    ) -> Result<(), Diagnostic> {
        self.step_with(dt.into(), registry, states, Threads::Current)
    }

    /// As [`update_with`](Self::update_with), for states that are kept in a map or an ECS. A member
    /// that has none reads what was supplied, or the default.
    pub fn update_by<'s, S: Sync>(
        &mut self,
        dt: impl Into<Seconds>,
        registry: &'s Registry<S>,
        state_of: impl Fn(Member) -> Option<&'s S> + Sync,
    ) -> Result<(), Diagnostic> {
        self.step_by(dt.into(), registry, state_of, Threads::Current)
    }

    /// As [`update`](Self::update), on the threads of the current rayon pool.
    #[cfg(feature = "rayon")]
    pub fn par_update(&mut self, dt: impl Into<Seconds>) -> Result<(), Diagnostic> {
        self.step(dt.into(), &(), Threads::Pool)
    }

    /// As [`update_with`](Self::update_with), on the threads of the current rayon pool.
    #[cfg(feature = "rayon")]
    pub fn par_update_with<S: Sync>(
        &mut self,
        dt: impl Into<Seconds>,
        registry: &Registry<S>,
        states: &[S],
    ) -> Result<(), Diagnostic> {
        self.step_with(dt.into(), registry, states, Threads::Pool)
    }

    /// As [`update_by`](Self::update_by), on the threads of the current rayon pool.
    #[cfg(feature = "rayon")]
    pub fn par_update_by<'s, S: Sync>(
        &mut self,
        dt: impl Into<Seconds>,
        registry: &'s Registry<S>,
        state_of: impl Fn(Member) -> Option<&'s S> + Sync,
    ) -> Result<(), Diagnostic> {
        self.step_by(dt.into(), registry, state_of, Threads::Pool)
    }

    fn step_with<S: Sync>(
        &mut self,
        dt: Seconds,
        registry: &Registry<S>,
        states: &[S],
        threads: Threads,
    ) -> Result<(), Diagnostic> {
        check_length("states", states.len(), self.column_len())?;
        self.step_by(dt, registry, |member| states.get(member.index()), threads)
    }

    fn step_by<'s, S: Sync>(
        &mut self,
        dt: Seconds,
        registry: &'s Registry<S>,
        state_of: impl Fn(Member) -> Option<&'s S> + Sync,
        threads: Threads,
    ) -> Result<(), Diagnostic> {
        self.check_registry(registry)?;
        let state_of = |member: Option<Member>| state_of(member?);
        self.step(dt, &RegistryHost { registry, state_of }, threads)
    }

    pub(super) fn check_registry<S>(&self, registry: &Registry<S>) -> Result<(), Diagnostic> {
        let mut non_empty = self.herds.iter().filter(|herd| !herd.members().is_empty());
        non_empty.try_for_each(|herd| check_registry(registry, &herd.rig().0))
    }

    fn step(
        &mut self,
        dt: Seconds,
        queries: &(dyn QuerySource + Sync),
        threads: Threads,
    ) -> Result<(), Diagnostic> {
        check_dt(dt)?;
        Job { dt, queries, threads }.run(&mut self.herds);
        Ok(())
    }
}
