//! The files of a pack, wherever they are kept.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use bedrock_json::{Diagnostic, Source};

use super::layout::{Role, Root, is_read_first};

/// The files of a pack, by their paths from its root. Paths use `/`, and ignore ASCII case.
///
/// ```
/// let files = blockrig::Files::from_iter([("animations/pig.json", r#"{"animations": {"oink": {}}}"#)]);
/// assert!(blockrig::Pack::from_files(files).clip("oink").is_ok());
/// ```
#[derive(Clone, Default)]
pub struct Files {
    /// What stands before a path in a diagnostic.
    origin: String,
    /// By lower-case path.
    entries: BTreeMap<String, File>,
}

#[derive(Clone)]
struct File {
    path: String,
    content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    Memory(Arc<[u8]>),
    #[cfg(feature = "fs")]
    Disk(std::path::PathBuf),
}

impl Files {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces the one at that path.
    pub fn insert(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.add(path, Content::Memory(bytes.as_ref().into()));
    }

    /// The same files, with diagnostics naming them as if they lay in the folder `origin`.
    #[must_use]
    pub fn with_origin(self, origin: &str) -> Self {
        let separator = if origin.is_empty() || origin.ends_with(['/', '\\']) { "" } else { "/" };
        Self { origin: [origin, separator].concat(), ..self }
    }

    /// The paths, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries.values().map(|file| &*file.path)
    }

    /// Whether there is a file at `path`.
    pub fn contains(&self, path: &str) -> bool {
        self.entries.contains_key(&path.to_ascii_lowercase())
    }

    /// The bytes of a file.
    pub fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, Diagnostic> {
        match self.entries.get(&path.to_ascii_lowercase()).map(|file| &file.content) {
            Some(Content::Memory(bytes)) => Ok(Cow::Borrowed(bytes)),
            #[cfg(feature = "fs")]
            Some(Content::Disk(path)) => super::folder::read(path).map(Cow::Owned),
            None => Err(crate::not_found("file", path, self.paths())),
        }
    }

    /// The files that a pack is made of, with what each holds, in the order in which they are read.
    pub(crate) fn contents(&self) -> Vec<(&str, Role<'_>)> {
        let root = Root::of(self.paths());
        let mut known: Vec<_> = self.paths().filter_map(|path| Some((path, Role::of(path, root)?))).collect();
        known.sort_by_key(|&(path, _)| (!is_read_first(path), path));
        known
    }

    /// The path of a file that [`source`](Self::source) read from these.
    pub(crate) fn path_of<'s>(&self, source: &'s Source) -> Option<&'s str> {
        source.name().strip_prefix(&self.origin).filter(|path| self.contains(path))
    }

    /// The packs among these files.
    pub fn packs(&self) -> Vec<Self> {
        vec![self.clone()]
    }

    pub(crate) fn source(&self, path: &str) -> Result<Source, Diagnostic> {
        Ok(Source::from_bytes([&self.origin, path].concat(), self.read(path)?))
    }

    pub(super) fn add(&mut self, path: &str, content: Content) {
        let path =
            path.replace('\\', "/").trim_start_matches("./").trim_start_matches('/').to_owned();
        self.entries.insert(path.to_ascii_lowercase(), File { path, content });
    }
}

impl<P: AsRef<str>, B: AsRef<[u8]>> FromIterator<(P, B)> for Files {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(all: I) -> Self {
        let mut files = Self::new();
        all.into_iter().for_each(|(path, bytes)| files.insert(path.as_ref(), bytes));
        files
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.paths()).finish()
    }
}
