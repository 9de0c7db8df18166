//! What a host can tell an entity, whether it is alone or in a crowd.

use bedrock_json::Diagnostic;
use bedrock_query_api::{Query, query};
use molang::{ErrorKind, Value};

use super::batch::EntityBatch;
use crate::rig::Compiled;
use crate::{codes, not_found};

/// The setters, for a type whose `parts` gives its rig, batch and lane.
macro_rules! inputs {
    () => {
        /// Supplies a query's value, which holds until it is changed. It is kept even if the rig does
        /// not read the query yet. A number that is not finite is 0.
        ///
        /// It fails, changing nothing, if a flag or a number is given a string, or for a custom query
        /// of a registry that the pack was not loaded with.
        #[inline]
        pub fn set<'v>(
            &mut self,
            query: $crate::Query,
            value: impl Into<$crate::Value<'v>>,
        ) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            let written = rig.bindings.set(&mut batch.state, lane, query, value);
            written.map_err($crate::play::inputs::refused)?;
            batch.cancel_timer_of(query, lane);
            Ok(())
        }

        /// Supplies a query's value for one first argument, as in `query.position(1)` or
        /// `query.property('minecraft:climate_variant')`.
        ///
        /// It fails as [`set`](Self::set) does, or if `key` is not a finite number, a string or a resource.
        pub fn set_keyed<'k, 'v>(
            &mut self,
            query: $crate::Query,
            key: impl Into<$crate::Value<'k>>,
            value: impl Into<$crate::Value<'v>>,
        ) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            let written = rig.bindings.set_keyed(&mut batch.state, lane, query, key, value);
            written.map_err($crate::play::inputs::refused)
        }

        /// Sets any Molang name: `is_moving`, `q.position(1)`, `variable.size`, `c.slot`. This is slower
        /// than a handle.
        ///
        /// It fails for what is not a name, for a query that is neither known nor read by the rig, and
        /// if a flag or a number is given a string.
        pub fn set_named<'v>(
            &mut self,
            name: &str,
            value: impl Into<$crate::Value<'v>>,
        ) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            batch.set_named(rig, lane, name, Some(value.into()))
        }

        /// Takes back a query's value and all its keyed values, so that its default or its rule holds
        /// again.
        ///
        /// It fails for a custom query of a registry that the pack was not loaded with.
        pub fn unset(&mut self, query: $crate::Query) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            let cleared = rig.bindings.unset(&mut batch.state, lane, query);
            cleared.map_err($crate::play::inputs::refused)?;
            batch.cancel_timer_of(query, lane);
            Ok(())
        }

        /// Takes back a query's value for one first argument. It fails for a query or a key that
        /// [`set_keyed`](Self::set_keyed) refuses.
        pub fn unset_keyed<'k>(
            &mut self,
            query: $crate::Query,
            key: impl Into<$crate::Value<'k>>,
        ) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            let cleared = rig.bindings.unset_keyed(&mut batch.state, lane, query, key);
            cleared.map_err($crate::play::inputs::refused)
        }

        /// Takes back the value of any Molang name. A query with no key loses its keyed values too. It
        /// fails for a name that [`set_named`](Self::set_named) refuses.
        pub fn unset_named(&mut self, name: &str) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            batch.set_named(rig, lane, name, None)
        }

        /// Sets a variable or a context value, which holds until it is changed or a script assigns it.
        ///
        /// It fails, changing nothing, for a handle of another rig.
        #[inline]
        pub fn set_variable<'v>(
            &mut self,
            variable: $crate::Variable,
            value: impl Into<$crate::Value<'v>>,
        ) -> Result<(), $crate::Diagnostic> {
            let (_, batch, lane) = self.parts();
            let written = batch.state.entity_mut(lane).write(variable.0, value);
            written.map_err($crate::play::inputs::refused)
        }

        /// Takes back what a variable or a context value holds. It fails for a handle of another rig.
        pub fn unset_variable(
            &mut self,
            variable: $crate::Variable,
        ) -> Result<(), $crate::Diagnostic> {
            let (_, batch, lane) = self.parts();
            batch.state.entity_mut(lane).clear(variable.0).map_err($crate::play::inputs::refused)
        }

        /// Makes `query.action` read `name` from the next update, and `'none'` again after `duration`,
        /// which is a number of ticks of 1/20 s or a [`Duration`](std::time::Duration).
        pub fn start_action(&mut self, name: &str, duration: impl Into<molang::time::Ticks>) {
            let (rig, batch, lane) = self.parts();
            // The lane and the state are the rig's own, so this cannot fail.
            _ = batch.clocks.start_action(&mut batch.state, &rig.bindings, lane, name, duration);
        }

        $crate::play::motion::motion_inputs!();
        $crate::play::properties::property_inputs!();
        $crate::play::equipment::equipment_inputs!();
        $crate::play::overlays::overlay_inputs!();
        $crate::play::attachments::attachment_inputs!();

        /// Restarts its random numbers. Equal seeds and inputs give equal bits, on any machine.
        pub fn set_seed(&mut self, seed: u64) {
            let (_, batch, lane) = self.parts();
            _ = batch.state.entity_mut(lane).set_seed(seed);
            batch.overlays[lane].iter_mut().for_each(|overlay| overlay.seed(seed));
        }

        /// Sets the two colours that its materials may dye it with, as a sheep's wool or a tropical
        /// fish. They start white.
        pub fn set_dyes(&mut self, dyes: $crate::Dyes) {
            let (_, batch, lane) = self.parts();
            batch.dyes[lane] = dyes;
        }

        /// While it is not seen, updates skip its matrices. Its clocks, scripts and effects go on,
        /// and it can be [posed](crate::Instance::pose) on demand.
        #[inline]
        pub fn set_seen(&mut self, seen: bool) {
            let (_, batch, lane) = self.parts();
            batch.unseen.set(lane, !seen);
        }

        /// Goes on from a snapshot, in place of all that it was doing. Until its next update it has no draws.
        ///
        /// It gives a warning for each part of the snapshot that its rig no longer has.
        pub fn restore(&mut self, snapshot: &$crate::Snapshot) -> $crate::Diagnostics {
            let (rig, batch, lane) = self.parts();
            batch.restore(rig, lane, snapshot)
        }

        /// Sets how many transitions each of its controllers may take in one update.
        pub fn set_transition_limit(&mut self, limit: $crate::TransitionLimit) {
            let (_, batch, lane) = self.parts();
            batch.player.set_transition_limit(molang::Lanes::only(lane), limit);
        }
    };
}
pub(crate) use inputs;

impl<const N: usize> EntityBatch<N> {
    /// Stops a timed action if `query` is `action`, so that its timer cannot end a supplied one.
    #[inline]
    pub fn cancel_timer_of(&mut self, query: Query, lane: usize) {
        if query == query::ACTION {
            _ = self.clocks.cancel_action(lane);
        }
    }

    /// Sets a name, or unsets it if there is no value.
    pub fn set_named(
        &mut self,
        rig: &Compiled,
        lane: usize,
        name: &str,
        value: Option<Value<'_>>,
    ) -> Result<(), Diagnostic> {
        let name = crate::names::full_name(name);
        let query = self.find_query(rig, &name)?;
        let mut entity = self.state.entity_mut(lane);
        match value {
            Some(value) => entity.set(&name, value).map_err(refused)?,
            None => entity.unset(&name).map_err(refused)?,
        }
        if let Some(query) = query.filter(|_| !name.ends_with(')')) {
            self.cancel_timer_of(query, lane);
        }
        Ok(())
    }

    /// The catalog's query that a full name begins with, if any. It fails for a query that is neither
    /// in the catalog nor read by the rig, which is most likely misspelt.
    fn find_query(&self, rig: &Compiled, name: &str) -> Result<Option<Query>, Diagnostic> {
        let Some(rest) = name.strip_prefix("query.") else { return Ok(None) };
        let root = rest.split(['.', '(']).next().unwrap_or_default().trim();
        let query = rig.catalog.find(root);
        let full_root = &name[.."query.".len() + root.len()];
        // The state's own table takes no lock, but lacks the names of clips that it has not played.
        let is_read = || self.state.slot(full_root).is_some() || rig.bindings.reads_name(full_root);
        if query.is_some() || is_read() {
            return Ok(query);
        }
        Err(not_found("query", root, rig.catalog.iter().map(|query| rig.catalog.name(query))))
    }
}

/// The diagnostic for an input that Molang has refused.
#[cold]
pub(crate) fn refused(error: molang::Error) -> Diagnostic {
    let code = match error.kind() {
        ErrorKind::WrongType => codes::WRONG_TYPE,
        ErrorKind::Limit => bedrock_json::codes::LIMIT,
        _ => codes::BAD_ARGUMENT,
    };
    bedrock_anim::diagnose::error(code, &error)
}
