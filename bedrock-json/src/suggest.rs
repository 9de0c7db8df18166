//! Findings about names that do not exist.

use crate::nearest::nearest;
use crate::{Code, Diagnostic, quoted};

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

fn listed<'a>(names: impl Iterator<Item = &'a str>, conjunction: &str) -> String {
    let mut names: Vec<String> = names.map(quoted).collect();
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} {conjunction} {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}
