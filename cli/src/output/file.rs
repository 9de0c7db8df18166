//! Output files, and the progress of making them.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use blockrig::Diagnostic;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::UNWRITABLE;

/// Lets `write` fill a file beside `path`, which takes that name only once it is whole.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let attempt = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        // Made as any file is, and not for its owner alone.
        let draft = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
        let mut out = BufWriter::new(draft.as_file());
        write(&mut out)?;
        out.flush()?;
        drop(out);
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|error: io::Error| {
        Diagnostic::new(UNWRITABLE, format!("cannot write `{}`: {error}", path.display()))
    })
}

/// A bar on standard error, if that is a terminal. It goes when it is dropped.
pub fn progress_bar(doing: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}, {eta} left");
    ProgressBar::new(steps as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear)
}
