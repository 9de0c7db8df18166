//! Packs in zip archives.

use std::collections::BTreeSet;
use std::io::{Cursor, Read};
use std::sync::Arc;

use bedrock_json::{Diagnostic, MAX_FILE_SIZE, quoted};
use zip::{CompressionMethod, SUPPORTED_COMPRESSION_METHODS, ZipArchive};

use super::layout::{ARCHIVES, has_extension};
use super::quota::{Quota, too_much, unreadable};
use super::{File, Files, Stored, normalised};

/// How many archives may lie one within the other.
const MAX_ARCHIVE_DEPTH: usize = 4;
/// The longest path of an entry, in bytes.
const MAX_PATH_BYTES: usize = 512;
/// How each record of the central directory starts.
const DIRECTORY_RECORD: &[u8] = b"PK\x01\x02";

type Zip = ZipArchive<Cursor<Arc<[u8]>>>;

/// A file that is still packed.
#[derive(Clone)]
pub(super) struct Packed {
    zip: Arc<Zip>,
    index: usize,
    /// As its header claims, and as the quota was charged.
    size: u64,
}

impl Files {
    /// Lists a `.mcpack`, `.mcaddon`, `.zip` or `.jar`, which diagnostics call `name`. An archive
    /// within it counts as a folder. Other entries are unpacked only when they are read.
    ///
    /// It fails if the bytes are no zip archive, or pass a limit.
    pub fn from_archive(name: &str, bytes: impl AsRef<[u8]>) -> Result<Self, Diagnostic> {
        let mut files = Self::new().with_origin(name);
        let mut quota = Quota::default();
        quota.archive(name, bytes.as_ref().len() as u64)?;
        files.list_archive(name, "", bytes.as_ref().into(), 1, &mut quota)?;
        Ok(files)
    }

    /// Whether the file at `path` is named as an archive, which counts as a folder within a pack.
    pub fn is_archive(path: &str) -> bool {
        has_extension(path, ARCHIVES)
    }

    /// Adds an archive as the folder `path`. If it cannot be listed, loading reports why.
    pub fn insert_archive(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        let bytes = bytes.as_ref();
        let (file, quota) = ((path, bytes.len() as u64), &mut Quota::default());
        self.add_archive(file, 1, quota, |_| Ok(bytes.into()));
    }

    /// Adds the archive at `path` as a folder, or else the reason why not.
    pub(super) fn add_archive(
        &mut self,
        (path, size): (&str, u64),
        depth: usize,
        quota: &mut Quota,
        read: impl FnOnce(&str) -> Result<Vec<u8>, Diagnostic>,
    ) {
        let name = self.name_of(path);
        let mut inner = Self::new().with_origin(self.origin());
        let listed = quota.archive(&name, size).and_then(|()| {
            if depth > MAX_ARCHIVE_DEPTH {
                let cause = format!("archives are nested more than {MAX_ARCHIVE_DEPTH} deep");
                return Err(too_much(&name, &cause));
            }
            inner.list_archive(&name, &format!("{path}/"), read(&name)?.into(), depth, quota)
        });
        match listed {
            Ok(()) => inner.entries.into_values().for_each(|file| self.add_listed(file)),
            Err(refusal) => self.add(path, Stored::Refused(refusal)),
        }
    }

    fn list_archive(
        &mut self,
        name: &str,
        folder: &str,
        bytes: Arc<[u8]>,
        depth: usize,
        quota: &mut Quota,
    ) -> Result<(), Diagnostic> {
        let zip = Arc::new(open(name, bytes.clone(), quota)?);
        let repeated = repeated_with_other_bytes(&zip, &bytes);
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(|error| unreadable(name, error))?;
            let written = entry.name().map_err(|error| unreadable(name, error))?;
            let Some(path) = visible_path(name, &written)? else { continue };
            let path = [folder, &path].concat();
            let size = entry.size();
            quota.file(name, &path, size)?;
            let packed = Packed { zip: zip.clone(), index, size };
            let error = |cause| unreadable(&self.name_of(&path), cause);
            if entry.is_symlink() {
                self.add(&path, Stored::Refused(error("it is a link")));
            } else if has_extension(&path, ARCHIVES) {
                self.add_archive((&path, size), depth + 1, quota, |name| packed.unpack(name));
            } else {
                let collision = (repeated.contains(&index) && Self::is_useful(&path))
                    .then(|| error("the archive has it twice, and only one is read"));
                self.add_listed(File {
                    path: normalised(&path),
                    stored: Stored::Packed(packed),
                    collision,
                });
            }
        }
        Ok(())
    }
}

fn open(name: &str, bytes: Arc<[u8]>, quota: &mut Quota) -> Result<Zip, Diagnostic> {
    // Entries are counted by their signature, since listing them would already take the memory.
    quota.entries(name, bytes.windows(4).filter(|window| *window == DIRECTORY_RECORD).count())?;
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| unreadable(name, error))?;
    if zip.has_overlapping_entries().map_err(|error| unreadable(name, error))? {
        return Err(unreadable(name, "its entries overlap"));
    }
    Ok(zip)
}

/// The entries that hide another of the same name and with other bytes. The zip reader lists only
/// one entry for each name, so this goes through the central directory, which has them all.
fn repeated_with_other_bytes(zip: &Zip, bytes: &[u8]) -> BTreeSet<usize> {
    /// The size of a record, without its name, extra field and comment.
    const HEADER: usize = 46;
    let mut repeated = BTreeSet::new();
    let mut rest = bytes.get(zip.central_directory_start() as usize..).unwrap_or_default();
    while zip.has_duplicate_names()
        && let Some((header, tail)) = rest.split_first_chunk::<HEADER>()
        && header.starts_with(DIRECTORY_RECORD)
    {
        let [name, extra, comment] =
            [28, 30, 32].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
        let differs = |&index: &usize| {
            zip.by_index_data(index).is_ok_and(|kept| kept.crc32().to_le_bytes() != header[16..20])
        };
        let kept = tail.get(..name).and_then(|name| zip.index_for_name_raw(name));
        repeated.extend(kept.filter(differs));
        rest = tail.get(name + extra + comment..).unwrap_or_default();
    }
    repeated
}

/// An entry's path with plain separators. `None` for a folder, or for what is hidden.
fn visible_path(archive: &str, written: &str) -> Result<Option<String>, Diagnostic> {
    if written.len() > MAX_PATH_BYTES {
        return Err(too_much(archive, &format!("a path is longer than {MAX_PATH_BYTES} bytes")));
    }
    let parts: Vec<_> =
        written.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    let has_drive = parts.first().is_some_and(|first| first.ends_with(':'));
    if has_drive || parts.contains(&"..") {
        return Err(unreadable(archive, format!("the path {} leads out of it", quoted(written))));
    }
    let is_hidden = parts.iter().any(|part| part.starts_with('.') || *part == "__MACOSX");
    Ok((!is_hidden && !parts.is_empty() && !written.ends_with(['/', '\\']))
        .then(|| parts.join("/")))
}

/// The zip reader knows only the numbers of the methods that it is built without.
fn method_name(method: CompressionMethod) -> String {
    match method {
        CompressionMethod::BZIP2 => "Bzip2".into(),
        CompressionMethod::DEFLATE64 => "Deflate64".into(),
        CompressionMethod::LZMA => "LZMA".into(),
        CompressionMethod::PPMD => "PPMd".into(),
        CompressionMethod::XZ => "XZ".into(),
        CompressionMethod::ZSTD => "Zstandard".into(),
        other => other.to_string(),
    }
}

impl Packed {
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Diagnostic> {
        if self.size > MAX_FILE_SIZE as u64 {
            return Err(too_much(name, &format!("it is larger than {MAX_FILE_SIZE} bytes")));
        }
        self.unpack(name)
    }

    /// Holds the entry to the size that it claims, so that no header can get round the quota.
    fn unpack(&self, name: &str) -> Result<Vec<u8>, Diagnostic> {
        let mut zip = Zip::clone(&self.zip);
        let mut bytes = Vec::new();
        let listed = zip.by_index_data(self.index).map_err(|error| unreadable(name, error))?;
        if !SUPPORTED_COMPRESSION_METHODS.contains(&listed.compression()) {
            let method = method_name(listed.compression());
            let error = unreadable(name, format!("its compression, {method}, is not supported"));
            return Err(error.with_hint("make the archive again with Deflate"));
        }
        let entry = zip.by_index(self.index).map_err(|error| unreadable(name, error))?;
        entry
            .take(self.size + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| unreadable(name, error))?;
        if bytes.len() as u64 > self.size {
            return Err(unreadable(name, "it is larger than its header says"));
        }
        Ok(bytes)
    }
}
