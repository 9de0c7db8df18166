//! `blockrig check`.

use std::path::PathBuf;
use std::time::Duration;

use blockrig::anim::codes::UNKNOWN_NAME;
use blockrig::json::printable;
use blockrig::{Checker, Diagnostic, Files, Severity};
use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::{Failure, Status};
use crate::options::pack::LoadArgs;
use crate::output::diagnostics::{DiagnosticRecord, Notes, print_grouped, summarise};
use crate::output::report::Reporter;
use crate::output::{Format, github};

#[derive(Debug, Args)]
pub struct Check {
    /// Packs, folders of packs, archives or single files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    load: LoadArgs,
    /// Leave out the warnings and notes of a code
    #[arg(long = "allow", value_name = "CODE", value_delimiter = ',')]
    allowed: Vec<String>,
    /// Fail on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Show the notes, and do not only count them
    #[arg(long)]
    notes: bool,
    /// How to print what it finds
    #[arg(long, value_enum, default_value_t, default_value_if("json", "true", "json"))]
    format: Listing,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Listing {
    /// Grouped, with the lines of the files
    #[default]
    Text,
    /// One value a line
    Json,
    /// The annotations of a GitHub workflow
    Github,
}

impl Check {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        let codes = Checker::codes();
        if let Some(unknown) =
            self.allowed.iter().find(|name| codes.iter().all(|code| code.name() != *name))
        {
            return Err(Diagnostic::not_found(
                UNKNOWN_NAME,
                "code",
                unknown,
                codes.iter().map(|code| code.name()),
            )
            .into());
        }
        let opened = self.paths.iter().map(Files::open).collect::<Result<Vec<_>, _>>()?;
        let mut checker = Checker::new(self.load.builder()?);
        if opened.len() > 1 {
            checker = opened.iter().fold(checker, Checker::with_behaviour_packs);
        }
        let mut inputs = Vec::new();
        let mut diagnostics = Vec::new();
        for (path, files) in self.paths.iter().zip(opened) {
            match files.require_pack() {
                Ok(()) => inputs.push((path, checker.check_each(&files))),
                Err(error) => diagnostics.push(error),
            }
        }
        let count = inputs.iter().map(|(_, packs)| packs.len()).sum();
        let progress = progress_bar(count);
        for (path, packs) in inputs {
            progress.set_message(printable(&path.to_string_lossy()).into_owned());
            for of_pack in packs {
                diagnostics
                    .extend(of_pack.into_iter().filter(|diagnostic| !self.allows(diagnostic)));
                progress.inc(1);
            }
        }
        progress.finish_and_clear();

        let least_failing = if self.deny_warnings { Severity::Warning } else { Severity::Error };
        if diagnostics.iter().any(|diagnostic| diagnostic.severity() >= least_failing) {
            reporter.fail(Status::BadInput);
        }
        let notes = if self.notes { Notes::Shown } else { Notes::Counted };
        match self.format {
            Listing::Text => Format::Text
                .print(|out| print_grouped(out, &diagnostics, count, notes, reporter.repeats())),
            Listing::Json => Format::Json.print(|out| {
                diagnostics.iter().try_for_each(|each| out.json(&DiagnosticRecord::new(each)))
            }),
            Listing::Github => Format::Text.print(|out| {
                let mut shown = diagnostics
                    .iter()
                    .filter(|each| self.notes || each.severity() > Severity::Note);
                shown.try_for_each(|each| github::annotate(out, each))?;
                summarise(out, &diagnostics, count, notes)
            }),
        }
    }

    /// An error drops a definition, so it cannot be allowed away.
    fn allows(&self, diagnostic: &Diagnostic) -> bool {
        !diagnostic.is_error() && self.allowed.iter().any(|code| code == diagnostic.code().name())
    }
}

/// It is drawn only on a terminal.
fn progress_bar(packs: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{spinner} checking {bar:24} {pos}/{len} packs {wide_msg}");
    let bar = ProgressBar::new(packs as u64).with_style(style.expect("the template is valid"));
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}
