//! `blockrig eval`.

use blockrig::anim::codes::BAD_MOLANG;
use blockrig::anim::diagnose;
use blockrig::json::printable;
use blockrig::molang::{self, EngineVersion};
use blockrig::{Source, Value};
use clap::Args;
use serde::Serialize;

use crate::failure::Failure;
use crate::options::molang::{MolangArgs, warnings};
use crate::output::json::MolangValue;
use crate::output::report::Reporter;
use crate::output::{Format, FormatArgs};

#[derive(Debug, Args)]
pub struct Eval {
    /// The Molang. Put `--` before one that starts with a minus
    #[arg(value_name = "EXPR", allow_negative_numbers = true)]
    expression: String,
    #[command(flatten)]
    molang: MolangArgs,
    /// Read it as this version of the game does, such as 1.18.10 [default: the newest]
    #[arg(long, value_name = "V")]
    engine_version: Option<EngineVersion>,
    /// The seed of its random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Serialize)]
struct Answer<'a> {
    value: MolangValue<'a>,
}

impl Eval {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        let version = self.engine_version.unwrap_or_default();
        let environment = self.molang.entity_environment()?.with_engine_version(version);
        let mut compiler = self.molang.compiler(environment.clone())?;
        let source = Source::new("expression", &*self.expression);
        let located = |error: molang::Error| {
            diagnose::error(BAD_MOLANG, &error).with_place(source.place(error.span()))
        };

        let expression = environment.parse(source.text()).map_err(located)?;
        let miscompiled = if environment.rules().is_bedrock() {
            expression.miscompilations()
        } else {
            Vec::new()
        };
        let lints = expression.lints().iter().chain(&miscompiled);
        let lints = lints.map(|lint| diagnose::lint(lint).with_place(source.place(lint.span())));
        reporter.report(&Vec::from_iter(lints));
        let program = compiler.compile_expression(&expression).map_err(located)?;
        let mut state = compiler.state();
        state.set_seed(self.seed);
        self.molang.preset(&mut state)?;
        let value = program.eval(&mut state).into_owned();
        reporter.report(&warnings(&state));

        self.format.print(|out| match self.format.format() {
            Format::Json => out.json(&Answer { value: MolangValue(value) }),
            Format::Text => {
                // This turns -0 into 0.
                let value = if value == Value::Number(0.0) { Value::Number(0.0) } else { value };
                writeln!(out, "{}", printable(&value.to_string()))
            }
        })
    }
}
