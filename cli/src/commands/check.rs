//! `blockrig check`.

use std::path::PathBuf;
use std::time::Duration;

use blockrig::anim::codes::UNKNOWN_NAME;
use blockrig::json::printable;
use blockrig::{Checker, Diagnostic, Files, Severity};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::{Failure, Status};
use crate::options::pack::LoadArgs;
use crate::output::diagnostics::{DiagnosticRecord, Notes, print_grouped};
use crate::output::report::Reporter;
use crate::output::{Format, FormatArgs};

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
    #[command(flatten)]
    format: FormatArgs,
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
        let checker = Checker::new(self.load.builder()?);
        let mut inputs = Vec::new();
        let mut diagnostics = Vec::new();
        for path in &self.paths {
            let files = Files::open(path)?;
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
        self.format.print(|out| match self.format.format() {
            Format::Json => diagnostics
                .iter()
                .try_for_each(|diagnostic| out.json(&DiagnosticRecord::new(diagnostic))),
            Format::Text => print_grouped(out, &diagnostics, count, notes, reporter.repeats()),
        })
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
