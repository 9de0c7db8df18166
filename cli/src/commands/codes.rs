//! `blockrig codes`.

use blockrig::Checker;
use clap::Args;
use serde_json::json;

use crate::failure::Failure;
use crate::output::{BOLD, Format, FormatArgs, column_width};

#[derive(Debug, Args)]
pub struct Codes {
    #[command(flatten)]
    format: FormatArgs,
}

impl Codes {
    pub fn run(&self) -> Result<(), Failure> {
        let codes = Checker::codes();
        let width = column_width(codes.iter().map(|code| code.name()));
        self.format.print(|out| {
            codes.iter().try_for_each(|code| {
                let name = code.name();
                let severity = code.severity().to_string();
                let summary = code.summary();
                match self.format.format() {
                    Format::Json => {
                        out.json(&json!({"code": name, "severity": severity, "summary": summary}))
                    }
                    Format::Text => {
                        writeln!(out, "{BOLD}{name:width$}{BOLD:#}  {severity:7}  {summary}")
                    }
                }
            })
        })
    }
}
