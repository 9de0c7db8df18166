//! The checker's diagnostics: grouped for people, or one by one for scripts.

use std::collections::{BTreeMap, HashMap};
use std::io;

use blockrig::{Diagnostic, Severity};
use serde::Serialize;

use super::report::Repeats;
use super::{BOLD, DIM, Out, snippet};

/// How many groups of one code are shown, and how many repeats in a group, unless all are asked for.
const FEW_GROUPS: usize = 10;
const FEW_REPEATS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notes {
    Shown,
    Counted,
}

#[derive(Serialize)]
pub struct DiagnosticRecord<'a> {
    severity: String,
    code: &'a str,
    message: &'a str,
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    definition: Option<&'a str>,
    path: Option<String>,
    hint: Option<&'a str>,
}

impl<'a> DiagnosticRecord<'a> {
    pub fn new(diagnostic: &'a Diagnostic) -> Self {
        Self {
            severity: diagnostic.severity().to_string(),
            code: diagnostic.code().name(),
            message: diagnostic.message(),
            file: diagnostic.file(),
            line: diagnostic.line(),
            column: diagnostic.column(),
            definition: diagnostic.definition(),
            path: diagnostic.path(),
            hint: diagnostic.hint(),
        }
    }
}

/// Errors come last, so that they stay in view.
pub fn print_grouped(
    out: &mut Out,
    diagnostics: &[Diagnostic],
    packs: usize,
    notes: Notes,
    repeats: Repeats,
) -> io::Result<()> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for diagnostic in diagnostics
        .iter()
        .filter(|diagnostic| notes == Notes::Shown || diagnostic.severity() > Severity::Note)
    {
        kinds
            .entry((diagnostic.severity(), diagnostic.code().name()))
            .or_default()
            .push(diagnostic);
    }
    let [most_groups, most_repeats] =
        if repeats == Repeats::All { [usize::MAX; 2] } else { [FEW_GROUPS, FEW_REPEATS] };
    for ((_, code), alike) in kinds {
        let groups = group(&alike);
        for group in groups.iter().take(most_groups) {
            print_group(out, group, most_repeats)?;
        }
        if let more @ 1.. = groups.iter().skip(most_groups).map(Vec::len).sum::<usize>() {
            writeln!(out, "{DIM}… and {more} more of {code} (--all-warnings shows them){DIM:#}\n")?;
        }
    }
    summarise(out, diagnostics, packs, notes)
}

/// Gathers those that say the same thing, or that point at the same place.
fn group<'a>(diagnostics: &[&'a Diagnostic]) -> Vec<Vec<&'a Diagnostic>> {
    let mut groups = Vec::<Vec<_>>::new();
    let mut by_message = HashMap::new();
    let mut by_place = HashMap::new();
    for &diagnostic in diagnostics {
        let place = diagnostic.place().map(|place| (place.source().name(), place.span()));
        let known = by_message.get(diagnostic.message()).or_else(|| by_place.get(place.as_ref()?));
        let index = known.copied().unwrap_or(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(diagnostic);
        by_message.insert(diagnostic.message(), index);
        by_place.extend(place.map(|place| (place, index)));
    }
    groups
}

fn print_group(out: &mut Out, group: &[&Diagnostic], most_repeats: usize) -> io::Result<()> {
    let Some((first, repeats)) = group.split_first() else { return Ok(()) };
    writeln!(out, "{}", snippet::render(first))?;
    for repeat in repeats.iter().take(most_repeats) {
        match repeat.place().filter(|_| repeat.message() == first.message()) {
            Some(place) => writeln!(out, "{DIM}also at {place}{DIM:#}")?,
            None => writeln!(out, "{DIM}also: {}{DIM:#}", repeat.message())?,
        }
    }
    if let more @ 1.. = repeats.len().saturating_sub(most_repeats) {
        writeln!(out, "{DIM}and {more} more like it{DIM:#}")?;
    }
    writeln!(out)
}

pub fn summarise(
    out: &mut Out,
    diagnostics: &[Diagnostic],
    packs: usize,
    notes: Notes,
) -> io::Result<()> {
    let counted =
        |count: usize, thing: &str| format!("{count} {thing}{}", if count == 1 { "" } else { "s" });
    let count = |severity| {
        diagnostics.iter().filter(|diagnostic| diagnostic.severity() == severity).count()
    };
    let totals = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| counted(count(severity), &severity.to_string()));
    let advice = if notes == Notes::Counted && count(Severity::Note) > 0 {
        " (--notes shows them)"
    } else {
        ""
    };
    writeln!(out, "{BOLD}checked {}: {}{BOLD:#}{advice}", counted(packs, "pack"), totals.join(", "))
}
