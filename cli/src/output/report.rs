//! Which diagnostics are shown on standard error.

use std::collections::{BTreeMap, HashSet};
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
    /// `Some` if it keeps diagnostics, and does not show them.
    kept: Option<Vec<Diagnostic>>,
}

impl Reporter {
    pub fn new(repeats: Repeats) -> Self {
        Self { repeats, status: Status::Done, kept: None }
    }

    /// One that shows nothing, so that the diagnostics of many runs can be shown together.
    pub fn gathering() -> Self {
        Self { kept: Some(Vec::new()), ..Self::new(Repeats::All) }
    }

    /// What it has been told, each once.
    pub fn gathered(&self) -> impl Iterator<Item = &Diagnostic> {
        let mut seen = HashSet::new();
        let all = self.kept.iter().flatten();
        all.filter(move |each| seen.insert((each.file(), each.line(), each.message())))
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
        if let Some(kept) = &mut self.kept {
            return kept.extend(diagnostics.into_iter().cloned());
        }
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
