//! What a restore could not carry over.

use bedrock_json::{Diagnostic, Diagnostics};

use crate::codes::NOT_RESTORED;

/// The most that one part of a saved state lists.
const MAX_LISTED: usize = 100;

/// A list of losses that stays short, and quick to make, whatever a stranger has saved.
#[derive(Debug, Default)]
pub struct Losses {
    listed: Diagnostics,
    unlisted: usize,
}

impl Losses {
    /// Adds a diagnostic, or only counts it if the list is full.
    pub fn push(&mut self, make: impl FnOnce() -> Diagnostic) {
        if self.listed.len() < MAX_LISTED {
            self.listed.push(make());
        } else {
            self.unlisted += 1;
        }
    }

    /// Adds a message with the code `not-restored`.
    pub fn lose(&mut self, message: impl FnOnce() -> String) {
        self.push(|| Diagnostic::new(NOT_RESTORED, message()));
    }

    /// The first of them, and one more that counts the rest.
    pub fn finish(mut self) -> Diagnostics {
        if self.unlisted > 0 {
            let message = format!("{} more parts are not restored", self.unlisted);
            self.listed.push(Diagnostic::new(NOT_RESTORED, message));
        }
        self.listed
    }
}
