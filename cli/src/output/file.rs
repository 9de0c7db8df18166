//! Output files, and the progress of making them.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use blockrig::codes::BAD_ARGUMENT;
use blockrig::{Diagnostic, Severity};
use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::report::Reporter;
use crate::failure::{Status, UNWRITABLE};

/// Refuses an output that is one of a run's `inputs`, under any name.
pub fn refuse_overwriting<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Diagnostic> {
    match inputs.into_iter().find(|input| is_same_file(input, output)) {
        Some(input) => {
            let message =
                format!("the output would overwrite `{}`, which is an input", input.display());
            Err(Diagnostic::new(BAD_ARGUMENT, message).with_hint("give -o another name"))
        }
        None => Ok(()),
    }
}

/// Whether two paths lead to one regular file.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    // Comparing opens both files, which would block on a pipe.
    other.is_file() && one.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

pub fn create_folder(path: &Path) -> Result<(), Diagnostic> {
    std::fs::create_dir_all(path).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(UNWRITABLE, format!("cannot write `{}`: {error}", path.display()))
}

/// Writes a run's output. After an error something is missing from it, so it then replaces no file.
pub fn write_output(
    path: &Path,
    reporter: &mut Reporter,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    if reporter.status() == Status::Done || !path.exists() {
        return write_atomically(path, write);
    }
    let message = format!("`{}` is left as it was, because of the errors", path.display());
    let warning = Diagnostic::new(UNWRITABLE, message).with_severity(Severity::Warning);
    reporter.report([&warning.with_hint("to get what did load, give -o a new name")]);
    Ok(())
}

/// Lets `write` fill a file beside `path`, which takes that name only once it is whole.
fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let attempt = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        // `create_new` gives the usual permissions, where a temporary file would be private.
        let draft = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
        let mut out = BufWriter::new(draft.as_file());
        write(&mut out)?;
        out.flush()?;
        drop(out);
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| unwritable(path, &error))
}

/// A bar on standard error, if that is a terminal. It goes when it is dropped.
pub fn progress_bar(doing: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}, {eta} left");
    ProgressBar::new(steps as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear)
}

/// Takes a path that ends in `extension`, so that a slip cannot overwrite an input.
pub fn with_extension(extension: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        let fits = path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        fits.then_some(path).ok_or_else(|| format!("expected a name that ends in .{extension}"))
    })
}
