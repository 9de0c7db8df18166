//! Answers the queries that Molang asks by calling.

use bedrock_json::Diagnostic;

use bedrock_query_api::{Bindings, Registry};
use molang::{Call, FunctionId, Host, Value};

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

pub(crate) struct RigHost<'a> {
    pub rig: &'a Compiled,
    pub queries: &'a dyn QuerySource,
    /// Who is in each lane of a crowd; empty for a lone entity.
    pub members: &'a [Member],
    /// The skeleton being posed; else the first, which is the default one.
    pub skeleton: SkeletonId,
}

impl Host for RigHost<'_> {
    fn call(&self, call: &Call<'_>) -> Option<Value<'_>> {
        if geometry_queries::has_function(call.function()) {
            let skeleton = self.rig.skeleton_ids().nth(self.skeleton.index())?;
            geometry_queries::answer(call, self.rig.skeleton(skeleton).geometry())
        } else {
            self.queries.answer(self.members.get(call.lane()).copied(), call, &self.rig.bindings)
        }
    }

    fn has_function(&self, function: FunctionId) -> bool {
        geometry_queries::has_function(function)
            || self.queries.has_function(function, &self.rig.bindings)
    }
}
