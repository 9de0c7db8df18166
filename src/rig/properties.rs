//! A rig's properties: a behaviour entity's own, and for a client entity those that are synced to it.

use bedrock_json::{Diagnostic, Diagnostics, Severity};
use bedrock_query_api::{Property, PropertyId};

use super::{Resources, Rig};
use crate::definitions::{ClientEntity, EntityKind};
use crate::names::not_found;

impl Rig {
    /// The properties that are declared to it, each with its handle. A client entity has the synced
    /// ones of the behaviour entity with its identifier, if that was loaded with it.
    pub fn properties(&self) -> impl ExactSizeIterator<Item = (PropertyId, &Property)> + Clone {
        self.0.properties.iter()
    }

    /// The handle of a property such as `minecraft:climate_variant`. It fails for one that is not
    /// among its [`properties`](Self::properties).
    pub fn property(&self, name: &str) -> Result<PropertyId, Diagnostic> {
        self.0.property(name)
    }
}

impl super::Compiled {
    pub fn property(&self, name: &str) -> Result<PropertyId, Diagnostic> {
        self.properties.find(name).ok_or_else(|| {
            let error =
                not_found("property", name, self.properties.iter().map(|(_, own)| own.name()));
            let mut of_server =
                self.pack.behaviour_of(&self.entity).into_iter().flat_map(|own| &own.properties);
            if of_server.any(|own| own.name().eq_ignore_ascii_case(name)) {
                return error.with_hint("it has no `client_sync`, so only the server has it");
            }
            error
        })
    }
}

impl Resources {
    /// The properties that are declared to an entity. The errors that may have dropped others are
    /// added to `diagnostics`, as warnings if they are another entity's.
    pub(super) fn properties_of(
        &self,
        entity: &ClientEntity,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Property> {
        let identifier = entity.identifier();
        if entity.kind() == EntityKind::Behaviour {
            let file = Some(entity.place().source().name());
            let own = self.diagnostics_on(identifier).iter().filter(|each| each.file() == file);
            diagnostics.extend(own.filter(|each| each.is_error()).cloned());
            return entity.properties.clone();
        }
        let Some(server) = self.server.as_ref().filter(|_| entity.kind() == EntityKind::Entity)
        else {
            return Vec::new();
        };
        let errors = server.diagnostics_on(identifier).iter().filter(|each| each.is_error());
        let errors = errors.chain(server.definitions.dropped.error_of(identifier));
        diagnostics.extend(errors.map(|error| error.clone().with_severity(Severity::Warning)));
        let all = self.behaviour_of(entity).into_iter().flat_map(|own| &own.properties);
        all.filter(|own| own.is_synced()).cloned().collect()
    }

    fn behaviour_of(&self, client: &ClientEntity) -> Option<&ClientEntity> {
        let entities = &self.server.as_ref()?.definitions.entities;
        entities
            .get(client.identifier())
            .filter(|_| client.kind() == EntityKind::Entity)
            .map(|own| &**own)
    }
}
