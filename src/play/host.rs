//! Answers the queries that Molang asks by calling.

use bedrock_anim::geometry::Geometry;
use bedrock_json::Diagnostic;
use bedrock_query_api::internal::{HOLDER, ROOT_LOCATOR_OFFSET};

use bedrock_query_api::{Bindings, Registry};
use molang::{Call, EntityCall, EntityId, FunctionId, Host, Value};

use super::geometry_queries;
use crate::rig::{Compiled, SkeletonId};
use crate::{Member, codes};

/// A registry with the host's states, whose type stays out of the update.
pub(crate) trait QuerySource {
    /// For a member of a crowd, or else for a lone entity.
    fn answer<'a>(
        &'a self,
        member: Option<Member>,
        call: &Call<'_>,
        bindings: &Bindings,
    ) -> Option<Value<'a>>;

    fn has_function(&self, function: FunctionId, bindings: &Bindings) -> bool;

    fn has_entity(&self, _asker: Option<Member>, _: EntityId) -> bool {
        false
    }

    fn ask_entity(&self, _asker: Option<Member>, _: &EntityCall<'_>) -> Option<Value<'_>> {
        None
    }
}

impl QuerySource for () {
    fn answer<'a>(&'a self, _: Option<Member>, _: &Call<'_>, _: &Bindings) -> Option<Value<'a>> {
        None
    }

    fn has_function(&self, _: FunctionId, _: &Bindings) -> bool {
        false
    }
}

pub(crate) struct RegistryHost<'s, S, F> {
    pub registry: &'s Registry<S>,
    pub state_of: F,
}

impl<'s, S, F: Fn(Option<Member>) -> Option<&'s S>> QuerySource for RegistryHost<'s, S, F> {
    fn answer<'a>(
        &'a self,
        member: Option<Member>,
        call: &Call<'_>,
        bindings: &Bindings,
    ) -> Option<Value<'a>> {
        self.registry.answer((self.state_of)(member)?, call, bindings)
    }

    fn has_function(&self, function: FunctionId, bindings: &Bindings) -> bool {
        self.registry.has_function(function, bindings)
    }

    fn has_entity(&self, asker: Option<Member>, entity: EntityId) -> bool {
        (self.state_of)(asker).is_some_and(|state| self.registry.has_entity(state, entity))
    }

    fn ask_entity(&self, asker: Option<Member>, call: &EntityCall<'_>) -> Option<Value<'_>> {
        self.registry.ask_entity((self.state_of)(asker)?, call)
    }
}

pub(crate) fn check_registry<S>(registry: &Registry<S>, rig: &Compiled) -> Result<(), Diagnostic> {
    if registry.serves(&rig.catalog) {
        return Ok(());
    }
    let message = format!(
        "{} was not loaded with this registry",
        bedrock_json::quoted(rig.entity.identifier())
    );
    Err(Diagnostic::new(codes::BAD_ARGUMENT, message)
        .with_hint("load its pack with `Pack::builder().queries(&registry)`"))
}

/// What an attachable's Molang can ask about its holder.
pub(crate) trait Holder {
    fn geometry(&self) -> &Geometry;
    fn variable(&self, call: &EntityCall<'_>) -> Option<Value<'_>>;
    fn keyed_query(&self, query: &str, key: Value<'_>) -> Option<Value<'_>>;
    /// Notes that it has asked for something whose answer may differ in the next update.
    fn note_question(&self);
}

/// Whose Molang is running, on whose state.
#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    Entity,
    Attachable(&'a dyn Holder),
    /// An attachable's, on the state of its holder.
    HoldersState,
}

#[derive(Clone, Copy)]
pub(crate) struct RigHost<'a> {
    pub rig: &'a Compiled,
    pub role: Role<'a>,
    pub queries: &'a dyn QuerySource,
    /// Who is in each lane of a crowd; empty for a lone entity.
    pub members: &'a [Member],
    /// The skeleton being posed; else the first, which is the default one.
    pub skeleton: SkeletonId,
    /// The geometry that a lane has in its place.
    pub skin_of: &'a dyn Fn(usize) -> Option<&'a Geometry>,
}

impl<'a> RigHost<'a> {
    fn geometry(&self, call: &Call<'_>) -> Option<&Geometry> {
        let own = || self.rig.own_skeletons().get(self.skeleton.index()).map(|own| own.geometry());
        match (call.function(), self.role) {
            (ROOT_LOCATOR_OFFSET, Role::Entity) => None,
            (ROOT_LOCATOR_OFFSET, Role::Attachable(holder)) => Some(holder.geometry()),
            _ => (self.skin_of)(call.lane()).or_else(own),
        }
    }

    fn member(&self, lane: usize) -> Option<Member> {
        self.members.get(lane).copied()
    }

    fn queries(&self) -> &'a dyn QuerySource {
        if let Role::Attachable(holder) = self.role {
            holder.note_question();
        }
        self.queries
    }
}

impl Host for RigHost<'_> {
    fn call(&self, call: &Call<'_>) -> Option<Value<'_>> {
        if geometry_queries::has_function(call.function()) {
            geometry_queries::answer(call, self.geometry(call)?)
        } else {
            self.queries().answer(self.member(call.lane()), call, &self.rig.bindings)
        }
    }

    fn has_function(&self, function: FunctionId) -> bool {
        geometry_queries::has_function(function)
            || self.queries().has_function(function, &self.rig.bindings)
    }

    fn has_entity(&self, lane: usize, entity: EntityId) -> bool {
        self.queries().has_entity(self.member(lane), entity)
    }

    fn ask_entity(&self, call: &EntityCall<'_>) -> Option<Value<'_>> {
        match (call.entity(), self.role) {
            (HOLDER, Role::Attachable(holder)) => holder.variable(call),
            (HOLDER, Role::HoldersState) => None,
            _ => self.queries().ask_entity(self.member(call.lane()), call),
        }
    }

    fn shares_queries_with(&self, entity: EntityId) -> bool {
        entity == HOLDER && !matches!(self.role, Role::Entity)
    }

    fn shared_keyed_value(&self, query: &str, key: Value<'_>) -> Option<Value<'_>> {
        if let Role::Attachable(holder) = self.role { holder.keyed_query(query, key) } else { None }
    }
}
