//! `blockrig fmt`.

use std::collections::BTreeSet;

use blockrig::Source;
use blockrig::anim::codes::BAD_MOLANG;
use blockrig::anim::diagnose;
use blockrig::json::printable;
use blockrig::molang::EngineVersion;
use blockrig::molang::syntax::Style;
use clap::Args;
use serde::Serialize;

use crate::failure::Failure;
use crate::options::molang::LanguageArgs;
use crate::output::report::Reporter;
use crate::output::{Format, FormatArgs};

#[derive(Debug, Args)]
pub struct Fmt {
    /// The Molang. Put `--` before one that starts with a minus
    #[arg(value_name = "EXPR", allow_negative_numbers = true)]
    expression: String,
    /// Print it with short namespaces and no spaces
    #[arg(long)]
    minify: bool,
    /// Read and print it as this version of the game groups it, such as 1.18.10 [default: the newest]
    #[arg(long, value_name = "V")]
    engine_version: Option<EngineVersion>,
    #[command(flatten)]
    language: LanguageArgs,
    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Serialize)]
struct Printed {
    text: String,
    reads: BTreeSet<String>,
    writes: BTreeSet<String>,
}

impl Fmt {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        let version = self.engine_version.unwrap_or_default();
        let environment = self.language.environment()?.with_engine_version(version);
        let source = Source::new("expression", &*self.expression);
        let expression = environment.parse(source.text()).map_err(|error| {
            diagnose::error(BAD_MOLANG, &error).with_place(source.place(error.span()))
        })?;
        let lints = expression.lints().iter();
        let lints = lints.map(|lint| diagnose::lint(lint).with_place(source.place(lint.span())));
        reporter.report(&Vec::from_iter(lints));

        let text = expression.print(if self.minify { Style::Minified } else { Style::Tidy });
        self.format.print(|out| match self.format.format() {
            Format::Json => {
                out.json(&Printed { text, reads: expression.reads(), writes: expression.writes() })
            }
            Format::Text => writeln!(out, "{}", printable(&text)),
        })
    }
}
