//! Entities against their behaviour entities: their identifiers, and the properties that they read.

use std::sync::Arc;

use bedrock_json::internal::SuggestionBudget;
use bedrock_json::{Diagnostic, NameMap, Place, quoted};
use bedrock_query_api::{Property, PropertyType};
use molang::Value;

use super::mentions::{Mention, Mentioned};
use super::typos;
use crate::Pack;
use crate::codes::{PROPERTY_MISUSE, UNMATCHED_IDENTIFIER};
use crate::definitions::{ClientEntity, EntityKind};

/// The entities of some behaviour packs, by identifier. Several add-ons may each have one of a name.
#[derive(Clone, Debug, Default)]
pub(super) struct Behaviours(NameMap<Vec<Arc<ClientEntity>>>);

impl Behaviours {
    pub fn add(&mut self, server: &Pack) {
        for (identifier, entity) in server.definitions().entities.iter() {
            self.0.get_or_insert_with(identifier, Vec::new).push(entity.clone());
        }
    }

    /// Warns of a client entity whose identifier looks like a misspelling of a behaviour entity's.
    pub fn unmatched(&self, entity: &ClientEntity, pack: &Pack) -> Option<Diagnostic> {
        let name = entity.identifier();
        if entity.kind() != EntityKind::Entity || self.0.contains(name) {
            return None;
        }
        let budget = &pack.resources().budgets.searching;
        let lone = |other: &&str| !pack.definitions().entities.contains(other);
        let meant = typos::meant(name, self.0.names(), budget).filter(lone)?;
        let warning = entity
            .place()
            .diagnostic(UNMATCHED_IDENTIFIER, format!("no behaviour entity is {}", quoted(name)));
        Some(warning.with_hint(format!("did you mean {}?", quoted(meant))).with_definition(name))
    }

    /// What is wrong in the `mentions` of an entity of `pack`. Nothing is known without its behaviour entity.
    pub fn check(
        &self,
        entity: &ClientEntity,
        pack: &Pack,
        mentions: &[(&str, &[Mention])],
    ) -> Vec<Diagnostic> {
        let identifier = entity.identifier();
        let of_base =
            pack.server().and_then(|server| server.definitions().entities.get(identifier));
        let owners = match entity.kind() {
            EntityKind::Behaviour => vec![entity],
            // A behaviour pack beside the pack replaces that of a base.
            EntityKind::Entity => match self.0.get(identifier) {
                Some(beside) => beside.iter().map(|own| &**own).collect(),
                None => of_base.into_iter().map(|own| &**own).collect(),
            },
            EntityKind::Attachable => Vec::new(),
        };
        if owners.is_empty() {
            return Vec::new();
        }
        let declared = Declared { entity, owners, budget: &pack.resources().budgets.searching };
        let of_definition = |&(name, all): &(&str, &[Mention])| {
            let found = all.iter().filter_map(|Mention { what, place }| match what {
                Mentioned::Property(name) => declared.read(name, place),
                Mentioned::OptionalProperty(name) => declared.ask(name, place),
                Mentioned::Comparison { property, with } => declared.compare(property, with, place),
                _ => None,
            });
            Vec::from_iter(found.map(|each| each.with_definition(name)))
        };
        mentions.iter().flat_map(of_definition).collect()
    }
}

struct Declared<'a> {
    entity: &'a ClientEntity,
    owners: Vec<&'a ClientEntity>,
    budget: &'a SuggestionBudget,
}

impl Declared<'_> {
    fn all(&self) -> impl Iterator<Item = &Property> + Clone {
        self.owners.iter().flat_map(|owner| &owner.properties)
    }

    /// `None` once the budget for searching is spent.
    fn named(&self, name: &str) -> Option<Vec<&Property>> {
        let count = self.owners.iter().map(|owner| 1 + owner.properties.len()).sum();
        let matching = || self.all().filter(|own| own.name().eq_ignore_ascii_case(name)).collect();
        self.budget.spend(count).then(matching)
    }

    /// Asking for a property that is not declared is no mistake, unless it is nearly one that is.
    fn ask(&self, name: &str, place: &Place) -> Option<Diagnostic> {
        typos::meant(name, self.all().map(Property::name), self.budget)?;
        self.named(name)?.is_empty().then(|| self.read(name, place))?
    }

    fn read(&self, name: &str, place: &Place) -> Option<Diagnostic> {
        let (declared, owner) = (self.named(name)?, quoted(self.entity.identifier()));
        if declared.is_empty() {
            let message = format!("{owner} declares no property {}", quoted(name));
            let known = self.budget.candidates(name, self.all().map(Property::name));
            let warning = place.diagnostic(PROPERTY_MISUSE, message);
            let warning = warning.with_hint("add it to the `properties` of the behaviour entity");
            return Some(warning.with_suggestions(name, known));
        }
        let is_known = self.entity.kind() == EntityKind::Behaviour
            || declared.iter().any(|own| own.is_synced());
        (!is_known).then(|| {
            let message =
                format!("the property {} of {owner} is not sent to clients", quoted(name));
            place.diagnostic(PROPERTY_MISUSE, message).with_hint("give it `\"client_sync\": true`")
        })
    }

    fn compare(&self, name: &str, with: &Value<'_>, place: &Place) -> Option<Diagnostic> {
        let declared = self.named(name)?;
        let can_hold = |own: &&Property| own.cast(with.clone()).is_ok_and(|held| held == *with);
        let property = declared.first().filter(|_| !declared.iter().any(can_hold))?;
        let text = place.text();
        let message = format!("the property {} is never {}", quoted(name), quoted(text));
        let warning = place.diagnostic(PROPERTY_MISUSE, message);
        Some(match property.value_type() {
            PropertyType::Enum(values) => {
                let known = values.iter().map(|value| &**value);
                let listed =
                    Diagnostic::not_found(PROPERTY_MISUSE, "value", text.trim_matches('\''), known);
                warning
                    .with_hint(listed.hint().unwrap_or("it is an enum, whose values are strings"))
            }
            PropertyType::Int(range) => warning.with_hint(format!(
                "it is a whole number from {} to {}",
                range.start(),
                range.end()
            )),
            PropertyType::Float(range) => warning.with_hint(format!(
                "it is a number from {} to {}",
                range.start(),
                range.end()
            )),
            _ => warning.with_hint("it is `true` or `false`, with no quotes"),
        })
    }
}
