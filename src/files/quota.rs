//! What one folder or archive may hold, with all the archives within it.

use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, printable};

use super::layout::{JSON, has_extension};

/// The most files and folders.
const MAX_ENTRIES: u64 = 1 << 17;
/// The most bytes in all the files, unpacked.
const MAX_TOTAL_BYTES: u64 = 4 << 30;
/// The most bytes in all the JSON files and Blockbench projects.
const MAX_JSON_BYTES: u64 = 128 << 20;
/// The most bytes in all the archives, which are kept in memory.
#[cfg(feature = "zip")]
const MAX_ARCHIVE_BYTES: u64 = 256 << 20;

/// What has been listed so far.
#[derive(Default)]
pub(super) struct Quota {
    entries: u64,
    bytes: u64,
    json_bytes: u64,
    #[cfg(feature = "zip")]
    archive_bytes: u64,
}

/// Each method takes the name of the folder or archive to blame.
impl Quota {
    pub fn entries(&mut self, name: &str, count: usize) -> Result<(), Diagnostic> {
        take(&mut self.entries, count as u64, MAX_ENTRIES, name, "files and folders")
    }

    pub fn file(&mut self, name: &str, path: &str, size: u64) -> Result<(), Diagnostic> {
        if has_extension(path, JSON) {
            take(&mut self.json_bytes, size, MAX_JSON_BYTES, name, "bytes of JSON")?;
        }
        take(&mut self.bytes, size, MAX_TOTAL_BYTES, name, "bytes")
    }

    #[cfg(feature = "zip")]
    pub fn archive(&mut self, name: &str, size: u64) -> Result<(), Diagnostic> {
        take(&mut self.archive_bytes, size, MAX_ARCHIVE_BYTES, name, "bytes of archives")
    }
}

fn take(used: &mut u64, more: u64, most: u64, name: &str, what: &str) -> Result<(), Diagnostic> {
    let total = used.saturating_add(more);
    if total > most {
        return Err(too_much(name, &format!("it goes past the limit of {most} {what}")));
    }
    *used = total;
    Ok(())
}

pub(super) fn too_much(name: &str, cause: &str) -> Diagnostic {
    Diagnostic::new(LIMIT, format!("cannot read `{}`: {cause}", printable(name)))
}

pub(super) fn unreadable(name: &str, cause: impl ToString) -> Diagnostic {
    let message = format!("cannot read `{name}`: {}", cause.to_string());
    Diagnostic::new(crate::codes::UNREADABLE, printable(&message))
}
