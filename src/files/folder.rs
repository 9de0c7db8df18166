//! Packs on disk.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bedrock_json::{Diagnostic, MAX_FILE_SIZE};
use walkdir::WalkDir;

use super::layout::{ARCHIVES, has_extension};
use super::quota::{Quota, too_much, unreadable};
use super::{Files, Stored, normalised};

/// The most links that are followed. A few that lead to one another make very many paths.
const MAX_LINKS: usize = 1024;

impl Files {
    /// Lists a folder, a zip archive of any name, or one JSON, `.material` or `.bbmodel` file. An archive in a
    /// folder counts as a folder. Other files are read only when they are asked for.
    ///
    /// Links within a folder are followed, but not in circles, and not out of it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let (path, name) = (path.as_ref(), &*path.as_ref().to_string_lossy());
        let metadata = path.metadata().map_err(|error| unreadable(name, error))?;
        let in_place = |files| Self { surroundings: Self::platform_at(path), ..files };
        if metadata.is_dir() {
            Self::open_folder(path, name).map(in_place)
        } else if !metadata.is_file() {
            Err(unreadable(name, "it is neither a file nor a folder"))
        } else if read_up_to(path, 2)? == b"PK" {
            Self::open_archive(path, name, metadata.len())
        } else if has_extension(name, &["json", "bbmodel", "material"]) {
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            let folder = name.strip_suffix(&*file).unwrap_or_default();
            Ok(in_place(Self::lone(&file, Stored::Disk(path.into())).with_origin(folder)))
        } else {
            Err(unreadable(name, "it is not a folder, a zip archive, JSON or a .bbmodel"))
        }
    }

    #[cfg(feature = "zip")]
    fn open_archive(path: &Path, name: &str, size: u64) -> Result<Self, Diagnostic> {
        Quota::default().archive(name, size)?;
        Self::from_archive(name, read_up_to(path, size)?)
    }

    #[cfg(not(feature = "zip"))]
    fn open_archive(_: &Path, name: &str, _: u64) -> Result<Self, Diagnostic> {
        Err(unreadable(name, "archives need the `zip` feature"))
    }

    fn open_folder(root: &Path, name: &str) -> Result<Self, Diagnostic> {
        let real_root = root.read_dir().and_then(|_| root.canonicalize());
        let real_root = real_root.map_err(|error| unreadable(name, error))?;
        let mut files = Self::new().with_origin(name);
        let mut quota = Quota::default();
        let mut links = 0;
        let walk = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name();
        let mut walk = walk.into_iter();
        while let Some(entry) = walk.next() {
            quota.entries(name, 1)?;
            links += usize::from(entry.as_ref().map_or(true, walkdir::DirEntry::path_is_symlink));
            if links > MAX_LINKS {
                return Err(too_much(name, &format!("it has more than {MAX_LINKS} links")));
            }
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    files.add_unlisted(root, &error);
                    continue;
                }
            };
            let Ok(path) = entry.path().strip_prefix(root) else { continue };
            let path = &*path.to_string_lossy();
            let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
            let escapes = entry.path_is_symlink()
                && !entry.path().canonicalize().is_ok_and(|real| real.starts_with(&real_root));
            if (is_hidden || escapes) && entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
            if is_hidden {
                continue;
            }
            if escapes {
                let refusal = unreadable(&files.name_of(path), "it is a link out of the folder");
                files.add(path, Stored::Refused(refusal));
            } else if entry.file_type().is_file() {
                let size = entry.metadata().map_or(0, |metadata| metadata.len());
                quota.file(name, path, size)?;
                #[cfg(feature = "zip")]
                if has_extension(path, ARCHIVES) {
                    files.add_archive((path, size), 1, &mut quota, |_| {
                        read_up_to(entry.path(), size)
                    });
                    continue;
                }
                let stored = Stored::Disk(entry.path().into());
                files.add_listed(super::File { path: normalised(path), stored, collision: None });
            }
        }
        Ok(files)
    }

    /// Notes a folder that cannot be listed or a link that leads nowhere, unless nothing is lost.
    fn add_unlisted(&mut self, root: &Path, error: &walkdir::Error) {
        // A circular link has no I/O error, and all that it leads to is listed already.
        let (Some(full), Some(cause)) = (error.path(), error.io_error()) else { return };
        let path = &*full.strip_prefix(root).unwrap_or(full).to_string_lossy();
        let is_hidden =
            full.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let may_be_a_folder = full.is_dir() || full.extension().is_none();
        if !is_hidden && (may_be_a_folder || Self::is_useful(path) || has_extension(path, ARCHIVES))
        {
            self.add(path, Stored::Refused(unreadable(&self.name_of(path), cause)));
        }
    }
}

/// Stops just past the largest size that is accepted, which parsing then refuses.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    read_up_to(path, MAX_FILE_SIZE as u64 + 1)
}

fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let read = |file: File| {
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize);
        file.take(limit).read_to_end(&mut bytes).map(|_| bytes)
    };
    File::open(path).and_then(read).map_err(|error| unreadable(&path.to_string_lossy(), error))
}
