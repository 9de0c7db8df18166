//! Findings about names that do not exist.

use crate::nearest::nearest;
use crate::{Code, Diagnostic, quoted};

/// The finding for a `sort` of thing, such as "layer", that is not among the `known` names. It
/// suggests the nearest of them, or lists them all if they are few.
pub fn not_found<'a>(
    code: Code,
    sort: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Diagnostic {
    let found = Diagnostic::new(code, format!("there is no {sort} {}", quoted(name)))
        .with_suggestions(name, known.clone());
    match known.clone().count() {
        1..=8 if found.hint().is_none() => {
            found.with_hint(format!("there is {}", listed(known, "and")))
        }
        _ => found,
    }
}

impl Diagnostic {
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

fn listed<'a>(names: impl Iterator<Item = &'a str>, conjunction: &str) -> String {
    let mut names: Vec<String> = names.map(quoted).collect();
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} {conjunction} {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}
