//! Queries that do not exist, here or in the game.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use bedrock_anim::internal::Inspector;
use bedrock_json::{Diagnostic, Diagnostics, NameMap, Place, quoted};
use bedrock_query_api::{Catalog, Origin};
use molang::Expression;
use molang::syntax::{Kind, Namespace};

use crate::codes::NOT_IN_GAME;
use crate::codes::UNKNOWN_QUERY;

/// Searching the catalogue is slow, so only so many distinct names get a suggestion.
const MAX_SUGGESTIONS: usize = 256;

#[derive(Debug)]
pub(crate) struct QueryInspector {
    catalog: Catalog,
    hints: Mutex<NameMap<Option<String>>>,
}

impl QueryInspector {
    pub fn new(catalog: Catalog) -> Self {
        Self { catalog, hints: Mutex::default() }
    }

    fn finding(&self, name: &str) -> Option<Diagnostic> {
        let full = || quoted(&format!("query.{name}"));
        let Some(info) = self.catalog.find(name).map(|query| self.catalog.info(query)) else {
            let unknown =
                Diagnostic::new(UNKNOWN_QUERY, format!("{} is unknown, and reads 0", full()));
            let mut hints = self.hints.lock().unwrap_or_else(PoisonError::into_inner);
            let known = self
                .catalog
                .iter()
                .map(|query| self.catalog.name(query))
                .take(if hints.len() < MAX_SUGGESTIONS { usize::MAX } else { 0 });
            let hint = hints.get_or_insert_with(name, || {
                unknown.clone().with_suggestions(name, known).hint().map(Into::into)
            });
            return Some(hint.iter().fold(unknown, Diagnostic::with_hint));
        };
        // Mojang's list gives the arguments of each of its own.
        let is_ours_alone =
            info.arguments.is_none() && !matches!(info.origin, Origin::Custom | Origin::Language);
        let found = is_ours_alone.then(|| {
            Diagnostic::new(NOT_IN_GAME, format!("{} is not among the game's queries", full()))
        })?;
        Some(match info.origin {
            Origin::AliasOf(main) if self.catalog.info(main).arguments.is_some() => {
                found.with_hint(format!("write `query.{}`", self.catalog.name(main)))
            }
            _ => found,
        })
    }
}

impl Inspector for QueryInspector {
    fn inspect(
        &self,
        expression: &Expression,
        place: &dyn Fn(Range<usize>) -> Place,
        found: &mut Diagnostics,
    ) {
        for node in expression.nodes() {
            if let Kind::Name(name) | Kind::Call(name, _) = node.kind()
                && name.namespace() == Namespace::Query
            {
                let root = expression.path(name).split('.').next().unwrap_or_default();
                found.extend(
                    self.finding(root)
                        .map(|finding| finding.with_place(place(node.span().range()))),
                );
            }
        }
    }
}
