//! Which diagnostics are shown on standard error.

use std::collections::BTreeMap;
use std::io::Write;

use blockrig::{Diagnostic, Severity};

use super::{DIM, snippet};
use crate::failure::Status;

const FEW_WARNINGS: usize = 2;

/// How many warnings of one kind to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeats {
    Few,
    All,
}

/// Shows errors and warnings, and remembers whether there was an error.
#[derive(Debug)]
pub struct Reporter {
    repeats: Repeats,
    status: Status,
}

impl Reporter {
    pub fn new(repeats: Repeats) -> Self {
        Self { repeats, status: Status::Done }
    }

    /// The exit status, if the command runs to its end.
    pub fn status(&self) -> Status {
        self.status
    }

    /// How many warnings of one kind to show.
    pub fn repeats(&self) -> Repeats {
        self.repeats
    }

    /// Sets the exit status, for diagnostics that the command prints itself.
    pub fn fail(&mut self, status: Status) {
        self.status = status;
    }

    /// Shows diagnostics, grouped by kind, with the errors last so that they stay in view.
    pub fn report<'a>(&mut self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for diagnostic in
            diagnostics.into_iter().filter(|diagnostic| diagnostic.severity() > Severity::Note)
        {
            kinds
                .entry((diagnostic.severity(), diagnostic.code().name()))
                .or_default()
                .push(diagnostic);
        }
        for ((severity, code), alike) in kinds {
            let shown = match (severity, self.repeats) {
                (Severity::Warning, Repeats::Few) => alike.len().min(FEW_WARNINGS),
                _ => alike.len(),
            };
            alike[..shown].iter().for_each(|diagnostic| show(&snippet::render(diagnostic)));
            if let more @ 1.. = alike.len() - shown {
                show(&format!(
                    "{DIM}… and {more} more of {code} (--all-warnings shows them){DIM:#}"
                ));
            }
            if severity == Severity::Error {
                self.status = Status::BadInput;
            }
        }
    }
}

fn show(paragraph: &str) {
    // With standard error closed, there is nowhere left to complain.
    _ = anstream::stderr().write_all(format!("{paragraph}\n\n").as_bytes());
}
