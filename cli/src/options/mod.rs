//! The groups of arguments that commands share, and what each loads.

pub mod molang;
pub mod pack;
pub mod play;
pub mod preset;
pub mod sample;
pub mod subject;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use blockrig::codes::UNREADABLE;
use blockrig::json::MAX_FILE_SIZE;
use blockrig::{Diagnostic, Source};

pub fn read_source(path: &Path) -> Result<Source, Diagnostic> {
    Ok(Source::from_bytes(path.to_string_lossy(), read_bytes(path)?))
}

/// Stops just past the largest size that is accepted, which parsing then refuses.
fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    match File::open(path)
        .and_then(|file| file.take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes))
    {
        Ok(_) => Ok(bytes),
        Err(error) => {
            Err(Diagnostic::new(UNREADABLE, format!("cannot read `{}`: {error}", path.display())))
        }
    }
}

pub fn seconds(text: &str) -> Result<f32, &'static str> {
    let seconds = text.trim().parse().ok();
    seconds.filter(|seconds: &f32| seconds.is_finite()).ok_or("expected seconds, such as 0.5")
}

/// The first of some flags that is on the command line.
fn first_given<const N: usize>(flags: [(bool, &'static str); N]) -> Option<&'static str> {
    flags.into_iter().find_map(|(is_given, flag)| is_given.then_some(flag))
}

/// Whether a path is that of one JSON file or project, and not of a pack.
pub fn is_single_file(path: &Path) -> bool {
    let has = |kind| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind));
    (has("json") || has("bbmodel")) && !path.is_dir()
}

/// The error for a flag that means nothing but with another kind of `subject`.
pub fn misplaced(flag: &str, subject: &str) -> Diagnostic {
    Diagnostic::new(blockrig::codes::BAD_ARGUMENT, format!("{flag} goes only with {subject}"))
}
