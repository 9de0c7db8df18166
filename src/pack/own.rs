//! The entities of the top pack, which are what a user means who names none.

use std::sync::Arc;

use bedrock_json::{Diagnostic, quoted};

use super::Pack;
use crate::codes::BAD_ARGUMENT;
use crate::definitions::ClientEntity;

impl Pack {
    /// Its entities without those of its bases, or if it has none, its attachables.
    pub fn own_entities(&self) -> impl Iterator<Item = &ClientEntity> + Clone {
        self.own().map(|entity| &**entity)
    }

    fn own(&self) -> impl Iterator<Item = &Arc<ClientEntity>> + Clone {
        let own = &self.0.own;
        let listed = if own.entities.is_empty() { &own.attachables } else { &own.entities };
        // Which of an entity's files plays is settled only for the whole stack.
        listed
            .values()
            .filter_map(|own| self.definitions().of_kind(own.kind()).get(own.identifier()))
    }

    /// The entity or attachable with this identifier, or else the one of its [own](Self::own_entities).
    /// A mod's models count only if no file describes an entity.
    pub(crate) fn chosen(
        &self,
        identifier: Option<&str>,
    ) -> Result<&Arc<ClientEntity>, Diagnostic> {
        let mut own = self.own();
        let Some(identifier) = identifier else {
            let has_described = own.clone().any(|entity| entity.has_own_file());
            let mut own = own.filter(|entity| entity.has_own_file() || !has_described);
            return match (own.next(), own.count()) {
                (Some(only), 0) => Ok(only),
                (Some(first), more) => {
                    let error = Diagnostic::new(
                        BAD_ARGUMENT,
                        format!("the pack has {} entities", more + 1),
                    );
                    Err(error
                        .with_hint(format!("name one, such as {}", quoted(first.identifier()))))
                }
                (None, _) => Err(self.why_empty()),
            };
        };
        // An attachable of its own beats a base's entity of that name.
        own.find(|own| own.identifier().eq_ignore_ascii_case(identifier))
            .map_or_else(|| self.entity(identifier), Ok)
    }

    fn why_empty(&self) -> Diagnostic {
        self.file_diagnostics().errors().next().cloned().unwrap_or_else(|| {
            let side = if self.is_for_servers() { "behaviour" } else { "client" };
            let error = Diagnostic::new(BAD_ARGUMENT, format!("the pack has no {side} entity"));
            match self.entities().next() {
                Some(first) => error.with_hint(format!(
                    "name one of a base's, such as {}",
                    quoted(first.identifier())
                )),
                None => error,
            }
        })
    }
}
