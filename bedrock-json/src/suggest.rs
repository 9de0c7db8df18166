//! Diagnostics about names that do not exist.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::nearest::{MOST_EDITS, nearest};
use crate::{Code, Diagnostic, Member, codes, quoted};

/// The bytes that may be compared in looking for the similar names of one definition.
const MAX_COMPARED_BYTES: usize = 4 << 20;

/// Bounds the searches for similar names, which would otherwise take the number of unknown names
/// times the number of known ones. Once it is spent, diagnostics come with no suggestion.
#[derive(Debug)]
pub struct SuggestionBudget(AtomicUsize);

impl SuggestionBudget {
    /// Enough for this many definitions.
    pub fn new(definitions: usize) -> Self {
        Self(MAX_COMPARED_BYTES.saturating_mul(definitions).into())
    }

    /// The bytes that may still be compared.
    pub fn left(&self) -> usize {
        self.0.load(Relaxed)
    }

    /// Charges for comparing `bytes`, and says whether there was enough left.
    pub fn spend(&self, bytes: usize) -> bool {
        let left = self.0.try_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(bytes)));
        left.is_ok_and(|left| left > bytes)
    }

    /// As many of the `known` names as it can pay to compare with `name`.
    pub fn candidates<'k>(
        &self,
        name: &str,
        known: impl Iterator<Item = &'k str>,
    ) -> impl Iterator<Item = &'k str> {
        let length = name.len();
        // Only names of about the same length have their edit distance worked out.
        let cost = move |other: usize| {
            if length.abs_diff(other) <= MOST_EDITS { length.saturating_mul(other) } else { other }
        };
        known.take_while(move |other| self.spend(cost(other.len()).saturating_add(32)))
    }
}

impl Default for SuggestionBudget {
    /// Enough for one definition.
    fn default() -> Self {
        Self::new(1)
    }
}

impl Diagnostic {
    /// The diagnostic for a `sort` of thing, such as "layer", that is not among the `known` names.
    /// Its hint suggests the nearest of them, or lists them all if they are few.
    ///
    /// ```
    /// use bedrock_json::{Diagnostic, codes::MISSING_FIELD};
    ///
    /// let error = Diagnostic::not_found(MISSING_FIELD, "bone", "haed", ["head", "tail"].into_iter());
    /// assert_eq!(error.message(), "there is no bone `haed`");
    /// assert_eq!(error.hint(), Some("did you mean `head`?"));
    /// ```
    pub fn not_found<'a>(
        code: Code,
        sort: &str,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Self {
        let missing = Self::new(code, format!("there is no {sort} {}", quoted(name)))
            .with_suggestions(name, known.clone());
        match known.clone().count() {
            1..=8 if missing.hint().is_none() => {
                missing.with_hint(format!("there is {}", listed(known, "and")))
            }
            _ => missing,
        }
    }

    /// Adds as a hint those of the `known` names that are near to `name`, if any is.
    #[must_use]
    pub fn with_suggestions<'a>(
        self,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match nearest(name, known) {
            similar if similar.is_empty() => self,
            similar => {
                self.with_hint(format!("did you mean {}?", listed(similar.into_iter(), "or")))
            }
        }
    }
}

impl Member<'_> {
    /// A warning, if its key is nearly one of `fields`. Tools add keys of their own, so others pass.
    pub fn misspelling_of(self, fields: &[&str]) -> Option<Diagnostic> {
        if fields.contains(&self.name) {
            return None;
        }
        let field = *nearest(self.name, fields.iter().copied()).first()?;
        let message = format!("{} is not a field here, and is ignored", quoted(self.name));
        let warning = self.key.diagnostic(codes::UNKNOWN_FIELD, message);
        Some(warning.with_hint(format!("did you mean `{field}`?")))
    }
}

fn listed<'a>(names: impl Iterator<Item = &'a str>, conjunction: &str) -> String {
    let mut names: Vec<String> = names.map(quoted).collect();
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} {conjunction} {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}
