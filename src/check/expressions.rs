//! Queries that do not exist, here or in the game, and Molang that the game miscompiles.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use bedrock_anim::diagnose;
use bedrock_anim::internal::Inspector;
use bedrock_json::internal::SuggestionBudget;
use bedrock_json::{Diagnostic, Diagnostics, NameMap, Place, quoted};
use bedrock_query_api::{Catalog, Origin, Query};
use molang::syntax::{Kind, Namespace};
use molang::{Expression, Rules};

use super::mentions::{self, Mention, Mentioned};
use crate::budget::SEARCHING_SCALE;
use crate::codes::{NOT_IN_GAME, UNKNOWN_QUERY};

/// Reports the queries of each expression that are unknown, or known only here. Under the game's
/// rules it also reports what the game miscompiles. It keeps the mentions that later checks need.
#[derive(Debug)]
pub(super) struct ExpressionInspector {
    catalog: Catalog,
    rules: Rules,
    /// The diagnostic of each unknown name so far, so that its suggestion is searched for once.
    unknown: Mutex<NameMap<Diagnostic>>,
    suggestions: SuggestionBudget,
    mentions: Mutex<Vec<Mention>>,
}

impl ExpressionInspector {
    pub fn new(catalog: Catalog, rules: Rules) -> Self {
        let suggestions = SuggestionBudget::new(SEARCHING_SCALE);
        Self { catalog, rules, unknown: Mutex::default(), suggestions, mentions: Mutex::default() }
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The mentions in the expressions since the last call.
    pub fn take_mentions(&self) -> Vec<Mention> {
        std::mem::take(&mut self.mentions.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The query of this name, if the game may not take it with so many arguments or in some file.
    fn restricted(&self, name: &str, arguments: usize) -> Option<Query> {
        let query = self.catalog.find(name).filter(|_| self.rules.is_bedrock())?;
        let info = self.catalog.info(query);
        let is_miscounted = info.arguments.is_some_and(|arity| !arity.allows(arguments));
        // Parsing has counted the arguments of the language's own queries.
        let is_the_games = !info.is_registered && info.origin != Origin::Language;
        (is_the_games && (is_miscounted || !query.restrictions().is_empty())).then_some(query)
    }

    fn diagnose(&self, name: &str) -> Option<Diagnostic> {
        let full = || quoted(&format!("query.{name}"));
        let Some(info) = self.catalog.find(name).map(|query| self.catalog.info(query)) else {
            let mut unknown = self.unknown.lock().unwrap_or_else(PoisonError::into_inner);
            let diagnose = || {
                let known = self.catalog.iter().map(|query| self.catalog.name(query));
                Diagnostic::new(UNKNOWN_QUERY, format!("{} is unknown, and reads 0", full()))
                    .with_suggestions(name, self.suggestions.candidates(name, known))
            };
            return Some(unknown.get_or_insert_with(name, diagnose).clone());
        };
        // Only the queries in Mojang's list have their arguments in the catalogue.
        let is_ours_alone =
            info.arguments.is_none() && !matches!(info.origin, Origin::Custom | Origin::Language);
        let warning = is_ours_alone.then(|| {
            Diagnostic::new(NOT_IN_GAME, format!("{} is not among the game's queries", full()))
        })?;
        Some(match info.origin {
            Origin::AliasOf(main) if self.catalog.info(main).arguments.is_some() => {
                warning.with_hint(format!("write `query.{}`", self.catalog.name(main)))
            }
            _ => warning,
        })
    }
}

impl Inspector for ExpressionInspector {
    fn inspect(
        &self,
        expression: &Expression,
        place: &dyn Fn(Range<usize>) -> Place,
        diagnostics: &mut Diagnostics,
    ) {
        if self.rules.is_bedrock() {
            for lint in expression.miscompilations() {
                diagnostics.push(diagnose::lint(&lint).with_place(place(lint.span())));
            }
        }
        let mut mentions = mentions::in_text(expression, place);
        for node in expression.nodes() {
            if let Kind::Name(name) | Kind::Call(name, _) = node.kind()
                && name.namespace() == Namespace::Query
            {
                let root = expression.path(name).split('.').next().unwrap_or_default();
                diagnostics.extend(
                    self.diagnose(root)
                        .map(|diagnostic| diagnostic.with_place(place(node.span().range()))),
                );
                let arguments = if let Kind::Call(_, list) = node.kind() { list.len() } else { 0 };
                mentions.extend(self.restricted(root, arguments).map(|query| Mention {
                    what: Mentioned::Query {
                        query,
                        arguments,
                        version: expression.engine_version(),
                    },
                    place: place(node.span().range()),
                }));
            }
        }
        self.mentions.lock().unwrap_or_else(PoisonError::into_inner).extend(mentions);
    }
}
