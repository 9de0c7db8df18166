//! Printing: results go to standard output, and diagnostics to standard error.

pub mod diagnostics;
pub mod entity;
pub mod file;
pub mod github;
pub mod json;
pub mod record;
pub mod report;
mod snippet;
pub mod timeline;

use std::fmt;
use std::io::{self, BufWriter, Write};

use blockrig::json::printable;
use clap::Args;
use clap::builder::styling::Style;
use serde::Serialize;

use crate::failure::Failure;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Text,
    Json,
}

#[derive(Debug, Args)]
pub struct FormatArgs {
    /// Print JSON, one value a line
    #[arg(long)]
    json: bool,
}

impl FormatArgs {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { Format::Text }
    }

    /// Lends standard output to `print`, and flushes it.
    pub fn print(&self, print: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<(), Failure> {
        self.format().print(print)
    }
}

impl Format {
    /// Lends standard output to `print`, and flushes it.
    pub fn print(self, print: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<(), Failure> {
        let mut out = Out(BufWriter::new(match self {
            Format::Text => Box::new(anstream::stdout().lock()),
            Format::Json => Box::new(io::stdout().lock()),
        }));
        print(&mut out)?;
        Ok(out.0.flush()?)
    }
}

/// Standard output. Styles reach only a terminal, and only without `NO_COLOR`.
pub struct Out(BufWriter<Box<dyn Write>>);

impl Out {
    /// What `write!` calls.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> io::Result<()> {
        self.0.write_fmt(text)
    }

    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        json::write_line(&mut self.0, value)
    }
}

/// The width of a column of names. A freakishly long one overflows, and does not pad the rest.
pub fn column_width<'a>(names: impl Iterator<Item = &'a str>) -> usize {
    const WIDEST: usize = 48;
    let widths = names.map(|name| printable(name).chars().count());
    widths.filter(|&width| width <= WIDEST).max().unwrap_or(0)
}

/// In order, whatever their case.
pub fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.collect();
    names.sort_by_cached_key(|name| name.to_ascii_lowercase());
    names
}

/// A heading with a count, and a line for each name.
pub fn section(out: &mut Out, title: &str, names: &[impl AsRef<str>]) -> io::Result<()> {
    writeln!(out, "{BOLD}{title}{BOLD:#} ({})", names.len())?;
    names.iter().try_for_each(|name| writeln!(out, "  {}", printable(name.as_ref())))
}
