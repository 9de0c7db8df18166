//! Keeps lists of diagnostics short.

use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, Diagnostics, Severity};
use rustc_hash::FxHashSet;

/// The most diagnostics in one list.
const MAX_DIAGNOSTICS: usize = 10_000;

/// Leaves out repeats. Each entity that uses a clip or a controller reports the same faults in it.
pub(crate) fn distinct(all: impl IntoIterator<Item = Diagnostic>) -> Diagnostics {
    let mut seen = FxHashSet::default();
    let key = |diagnostic: &Diagnostic| {
        (
            diagnostic.file().map(str::to_owned),
            diagnostic.place().map(|place| place.span()),
            diagnostic.message().to_owned(),
        )
    };
    all.into_iter().filter(|diagnostic| seen.insert(key(diagnostic))).collect()
}

/// The first diagnostics, and one more that counts the rest and has their highest severity. A few
/// extra `limit` errors are kept, since they say what was dropped.
pub(crate) fn abridged(all: impl IntoIterator<Item = Diagnostic>) -> Diagnostics {
    let mut kept = Diagnostics::new();
    let mut left_out = 0_usize;
    let mut severity = Severity::Note;
    for diagnostic in all {
        if kept.len() < MAX_DIAGNOSTICS + if diagnostic.code() == LIMIT { 16 } else { 0 } {
            kept.push(diagnostic);
        } else {
            left_out += 1;
            if severity != Severity::Error && diagnostic.severity() != Severity::Note {
                severity = diagnostic.severity();
            }
        }
    }
    if left_out > 0 {
        let message = format!("{left_out} more diagnostics are left out");
        kept.push(Diagnostic::new(LIMIT, message).with_severity(severity));
    }
    kept
}
