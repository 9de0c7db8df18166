//! Hints that list the names that would have done.

use bedrock_json::internal::{SuggestionBudget, nearest};
use bedrock_json::{Diagnostic, quoted};

const MOST_LISTED: usize = 32;

/// Adds a hint that suggests the name nearest to `name`, and lists the `known` ones. `sort` says
/// what they are, such as "clips".
pub(super) fn listing<'a>(
    diagnostic: Diagnostic,
    name: &str,
    sort: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Diagnostic {
    let shown: Vec<_> = known.clone().take(MOST_LISTED).map(quoted).collect();
    let list = match known.clone().count() {
        0 => format!("there are no {sort}"),
        1..=MOST_LISTED => format!("the {sort} are {}", shown.join(", ")),
        all => format!("the {sort} are {} and {} more", shown.join(", "), all - MOST_LISTED),
    };
    let similar = nearest(name, SuggestionBudget::default().candidates(name, known));
    diagnostic.with_hint(match similar.first() {
        Some(near) => format!("did you mean {}? ({list})", quoted(near)),
        None => list,
    })
}
