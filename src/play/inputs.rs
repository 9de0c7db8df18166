//! What a host can tell an entity, whether it is alone or in a crowd.

use bedrock_json::Diagnostic;
use bedrock_query_api::{Query, query};
use molang::Value;

use super::batch::EntityBatch;
use crate::rig::Compiled;
use crate::{codes, not_found};

/// The setters, for a type whose `parts` gives its rig, batch and lane.
macro_rules! inputs {
    () => {
        /// Supplies a query's value, which holds until it is changed. A number that is not finite is 0.
        #[inline]
        pub fn set<'v>(&mut self, query: $crate::Query, value: impl Into<$crate::Value<'v>>) {
            let (rig, batch, lane) = self.parts();
            batch.supplying(lane, query);
            rig.bindings.set(&mut batch.state, lane, query, value);
        }

        /// Supplies a query's value for one first argument, as in `query.position(1)` or
        /// `query.property('minecraft:climate_variant')`.
        pub fn set_keyed<'k, 'v>(
            &mut self,
            query: $crate::Query,
            key: impl Into<$crate::Value<'k>>,
            value: impl Into<$crate::Value<'v>>,
        ) {
            let (rig, batch, lane) = self.parts();
            batch.set_keyed(rig, lane, query, key.into(), value.into());
        }

        /// Takes back a query's value, so that its default or its rule holds again.
        pub fn unset(&mut self, query: $crate::Query) {
            let (rig, batch, lane) = self.parts();
            batch.supplying(lane, query);
            rig.bindings.unset(&mut batch.state, lane, query);
        }

        /// Sets any Molang name: `is_moving`, `q.position(1)`, `variable.size`, `c.slot`. This is slower
        /// than a handle.
        ///
        /// It fails for what is not a name, and for a query that is neither known nor read by the rig.
        pub fn set_named<'v>(
            &mut self,
            name: &str,
            value: impl Into<$crate::Value<'v>>,
        ) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            batch.set_named(rig, lane, name, value.into())
        }

        /// Makes `query.action` read `name` from the next update, and `'none'` again after so many
        /// ticks of 1/20 s.
        pub fn start_action(&mut self, name: &str, ticks: f32) {
            let (rig, batch, lane) = self.parts();
            batch.clocks.start_action(&mut batch.state, &rig.bindings, lane, name, ticks);
        }

        /// Restarts its random numbers. Equal seeds and inputs give equal bits, on any machine.
        pub fn set_seed(&mut self, seed: u64) {
            let (_, batch, lane) = self.parts();
            batch.state.entity_mut(lane).set_seed(seed);
            batch.overlays[lane].iter_mut().for_each(|overlay| overlay.seed(seed));
        }

        /// While it is not seen, updates skip its matrices. Its clocks, scripts and effects go on.
        #[inline]
        pub fn set_seen(&mut self, seen: bool) {
            let (_, batch, lane) = self.parts();
            batch.unseen.set(lane, !seen);
        }

        /// Its layers, which lie on top of all that its own entries play. It has none until some are added.
        pub fn layers_mut(&mut self) -> &mut $crate::layers::LayerStack {
            let (rig, batch, lane) = self.parts();
            batch.layered.set(lane, true);
            let layers = &mut batch.overlay(rig, lane).layers;
            layers.get_or_insert_with(|| $crate::layers::LayerStack::new(&rig.layer_clips))
        }

        /// The states, mood and facts that trigger its attachments.
        pub fn bearer_mut(&mut self) -> &mut $crate::attachments::Bearer {
            let (rig, batch, lane) = self.parts();
            &mut batch.overlay(rig, lane).bearer
        }

        /// An attachment that it wears, by id, to control.
        pub fn attachment_mut(
            &mut self,
            id: &str,
        ) -> Result<$crate::AttachmentMut<'_>, $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            let ids = rig.worn.iter().map(|attachment| attachment.definition.id());
            let position = ids.clone().position(|known| known.eq_ignore_ascii_case(id));
            let position = position.ok_or_else(|| $crate::not_found("attachment", id, ids))?;
            Ok($crate::AttachmentMut {
                attachment: &rig.worn[position],
                wearing: &mut batch.overlay(rig, lane).worn[position],
            })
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
    /// A supplied action replaces a timed one.
    #[inline]
    pub fn supplying(&mut self, lane: usize, query: Query) {
        if query == query::ACTION {
            self.clocks.cancel_action(lane);
        }
    }

    pub fn set_keyed(
        &mut self,
        rig: &Compiled,
        lane: usize,
        query: Query,
        key: Value<'_>,
        value: Value<'_>,
    ) {
        if let Some(slot) = rig.bindings.keyed_slot(query, &key) {
            self.state.entity_mut(lane).write(slot, value);
        } else if let Some(slot) = rig.bindings.slot(query) {
            self.state.entity_mut(lane).write_keyed(slot, key, value);
        }
    }

    pub fn set_named(
        &mut self,
        rig: &Compiled,
        lane: usize,
        name: &str,
        value: Value<'_>,
    ) -> Result<(), Diagnostic> {
        let name = crate::names::full_name(name);
        if let Some(rest) = name.strip_prefix("query.") {
            let root = rest.split(['.', '(']).next().unwrap_or_default().trim();
            match rig.catalog.find(root) {
                Some(query) => self.supplying(lane, query),
                None if self.state.slot(&name[.."query.".len() + root.len()]).is_some() => {}
                None => {
                    return Err(not_found(
                        "query",
                        root,
                        rig.catalog.iter().map(|query| rig.catalog.name(query)),
                    ));
                }
            }
        }
        self.state.entity_mut(lane).set(&name, value).map_err(|error| {
            error
                .hint()
                .into_iter()
                .fold(Diagnostic::new(codes::BAD_ARGUMENT, error.message()), Diagnostic::with_hint)
        })
    }
}
