//! The findings about attachments, and the lists of names in their hints.

use bedrock_json::{Diagnostic, nearest, quoted};

bedrock_json::codes! {
    UNKNOWN_BEARER_STATE = error("unknown-bearer-state", "An attachment names a state that no bearer has, so the entry never plays.");
    UNKNOWN_CONDITION = error("unknown-condition", "A condition's type is not registered, so its entry never plays.");
    UNKNOWN_MOOD = error("unknown-mood", "A condition names a mood that does not exist, so its entry never plays.");
    BAD_REFERENCE = error("bad-reference", "An attachment's id, or a reference to a file, is malformed.");
    MISSING_FILE = error("missing-file", "An attachment refers to a file that does not exist.");
    MISSING_CLIP = error("missing-clip", "An attachment refers to a clip that its file lacks, or that did not load.");
    AMBIGUOUS_CLIP = warning("ambiguous-clip", "A reference names no clip in a file of several, so the first plays.");
    EMPTY_CLIP = warning("empty-clip", "An attachment plays a clip that has no bone tracks.");
    REPLACED_CONDITION = warning("replaced-condition", "A type of condition was registered again, and the last one wins.");
}

const MOST_LISTED: usize = 32;

/// Adds a hint that lists the `known` names, which are `sort`, after the one nearest to `name`.
pub(super) fn listing<'a>(
    finding: Diagnostic,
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
    finding.with_hint(match nearest(name, known.take(512)).first() {
        Some(near) => format!("did you mean {}? ({list})", quoted(near)),
        None => list,
    })
}
