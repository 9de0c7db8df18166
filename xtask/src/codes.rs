//! Writes the table of diagnostic codes, which the program lists, into the docs.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::cargo::{output, program};

const PAGE: &str = "docs/diagnostics.md";
const MARK: &str = "<!-- `cargo xtask codes` writes the rest of this page. -->\n";

#[derive(Deserialize)]
struct Code {
    code: String,
    severity: String,
    summary: String,
}

pub fn run(root: &Path) -> Result<()> {
    let listing = output(program(root).args(["codes", "--json"]))?;
    let old = fs::read_to_string(root.join(PAGE))?;
    let (head, _) = old.split_once(MARK).with_context(|| format!("{PAGE} has lost its mark"))?;
    let mut page = format!("{head}{MARK}\n| Code | Severity | Meaning |\n|---|---|---|\n");
    for code in serde_json::Deserializer::from_str(&listing).into_iter() {
        let Code { code, severity, summary } = code?;
        page += &format!("| `{code}` | {severity} | {summary} |\n");
    }
    Ok(fs::write(root.join(PAGE), page)?)
}
