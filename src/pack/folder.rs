//! Packs on disk.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bedrock_json::{Diagnostic, MAX_FILE_SIZE};
use walkdir::WalkDir;

use super::files::{Content, Files};
use crate::codes;

impl Files {
    /// Lists a folder. A file is read only when it is asked for. Links are followed, but not in circles.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let root = path.as_ref();
        std::fs::read_dir(root).map_err(|error| unreadable(root, &error))?;
        let mut files = Self::new().with_origin(&root.to_string_lossy());
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        for entry in
            WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_visible).flatten()
        {
            if let (true, Ok(relative)) =
                (entry.file_type().is_file(), entry.path().strip_prefix(root))
            {
                files.add(&relative.to_string_lossy(), Content::Disk(entry.path().into()));
            }
        }
        Ok(files)
    }
}

/// Stops just past the largest size that is accepted, which parsing then refuses.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let read = |file: File| {
        let limit = MAX_FILE_SIZE as u64 + 1;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize);
        file.take(limit).read_to_end(&mut bytes).map(|_| bytes)
    };
    File::open(path).and_then(read).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::new(codes::UNREADABLE, format!("cannot read `{}`: {error}", path.display()))
}
