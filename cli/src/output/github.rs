//! Diagnostics as the annotations of a GitHub workflow.

use std::io;

use blockrig::{Diagnostic, Severity};

use super::Out;

pub fn annotate(out: &mut Out, diagnostic: &Diagnostic) -> io::Result<()> {
    let level = match diagnostic.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "notice",
    };
    // GitHub matches a path only as the repository spells it.
    let file =
        diagnostic.file().map(|path| path.replace('\\', "/").trim_start_matches("./").to_owned());
    let properties = [
        ("file", file),
        ("line", diagnostic.line().map(|line| line.to_string())),
        ("col", diagnostic.column().map(|column| column.to_string())),
        ("title", Some(diagnostic.code().name().to_owned())),
    ];
    let property =
        |(key, value): (&str, Option<String>)| Some(format!("{key}={}", escaped(&value?, ":,")));
    let properties = Vec::from_iter(properties.into_iter().filter_map(property)).join(",");
    let hint = diagnostic.hint().map(|hint| format!("\n{hint}")).unwrap_or_default();
    writeln!(
        out,
        "::{level} {properties}::{}",
        escaped(&[diagnostic.message(), &hint].concat(), "")
    )
}

/// A pack's text must not be able to end the line, and so start a command of its own.
fn escaped(text: &str, separators: &str) -> String {
    let escape = |letter: char| match letter {
        '%' | '\r' | '\n' => format!("%{:02X}", letter as u32),
        _ if separators.contains(letter) => format!("%{:02X}", letter as u32),
        _ if letter.is_control() => letter.escape_default().to_string(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
