//! Keeps lists of findings short.

use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, Diagnostics, Severity};
use rustc_hash::FxHashSet;

/// The most findings in one list.
const MAX_FINDINGS: usize = 10_000;

/// Many entities share a clip or a controller, and each finds the same faults in it.
pub(crate) fn distinct(all: impl IntoIterator<Item = Diagnostic>) -> Diagnostics {
    let mut seen = FxHashSet::default();
    let key = |found: &Diagnostic| {
        (
            found.file().map(str::to_owned),
            found.place().map(|place| place.span()),
            found.message().to_owned(),
        )
    };
    all.into_iter().filter(|found| seen.insert(key(found))).collect()
}

/// The first findings, and one that counts the rest and is as grave as the gravest of them. A few
/// more about limits are kept, since they say what was dropped.
pub(crate) fn abridged(all: impl IntoIterator<Item = Diagnostic>) -> Diagnostics {
    let (mut kept, mut left_out, mut severity) = (Diagnostics::new(), 0_usize, Severity::Note);
    for found in all {
        if kept.len() < MAX_FINDINGS + if found.code() == LIMIT { 16 } else { 0 } {
            kept.push(found);
        } else {
            left_out += 1;
            if severity != Severity::Error && found.severity() != Severity::Note {
                severity = found.severity();
            }
        }
    }
    if left_out > 0 {
        let message = format!("{left_out} more findings are left out");
        kept.push(Diagnostic::new(LIMIT, message).with_severity(severity));
    }
    kept
}
