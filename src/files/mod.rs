//! The files of a pack, wherever they are kept.

#[cfg(feature = "zip")]
mod archive;
mod behaviour;
mod contents;
#[cfg(feature = "fs")]
mod folder;
pub(crate) mod layout;
pub(crate) mod linked;
mod manifest;
mod misplaced;
mod parts;
mod platform;
#[cfg(any(feature = "fs", feature = "zip"))]
mod quota;
pub(crate) mod textures;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use bedrock_anim::Platform;
use bedrock_json::{Diagnostic, NameMap, Source};

pub(crate) use self::contents::PackFile;
use self::layout::{IMAGES, JSON, composed, has_extension};

/// The files of a pack, by their paths from its root. Paths use `/`, and ignore ASCII case. Their
/// accents may be composed or not, and are kept composed.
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
    extent: Extent,
    /// Where the files of a chosen subpack really lie, by the paths that they have taken.
    moved_from: NameMap<Box<str>>,
    /// What the folders above them say that they were made for.
    surroundings: Platform,
}

/// What the files are known to be.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Extent {
    #[default]
    Unknown,
    OnePack,
    /// One file that was asked for by name.
    Lone,
}

#[derive(Clone)]
struct File {
    path: Box<str>,
    stored: Stored,
    /// Says that this file hides another of the same path.
    collision: Option<Diagnostic>,
}

#[derive(Clone)]
enum Stored {
    Memory(Arc<[u8]>),
    #[cfg(feature = "fs")]
    Disk(std::path::PathBuf),
    #[cfg(feature = "zip")]
    Packed(archive::Packed),
    /// A link, an archive or the like that is not read, and why.
    #[cfg_attr(not(any(feature = "fs", feature = "zip")), expect(dead_code))]
    Refused(Diagnostic),
}

impl Files {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces the one at that path.
    pub fn insert(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.add(path, Stored::Memory(bytes.as_ref().into()));
    }

    /// Whether a pack may have a use for the file at `path`. A host that gathers the files itself
    /// can pass over the others, such as sounds.
    pub fn is_useful(path: &str) -> bool {
        has_extension(path, JSON) || has_extension(path, &IMAGES)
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
        self.get(path).is_some()
    }

    /// The bytes of a file.
    pub fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, Diagnostic> {
        match self.get(path).map(|file| &file.stored) {
            Some(Stored::Memory(bytes)) => Ok(Cow::Borrowed(bytes)),
            #[cfg(feature = "fs")]
            Some(Stored::Disk(path)) => folder::read(path).map(Cow::Owned),
            #[cfg(feature = "zip")]
            Some(Stored::Packed(packed)) => packed.read(&self.name_of(path)).map(Cow::Owned),
            Some(Stored::Refused(reason)) => Err(reason.clone()),
            None => Err(crate::names::not_found("file", path, self.paths())),
        }
    }

    /// Where a file lies on disk, if it is a file of its own there.
    #[cfg(feature = "fs")]
    pub(crate) fn disk_path(&self, path: &str) -> Option<&std::path::Path> {
        match &self.get(path)?.stored {
            Stored::Disk(path) => Some(path),
            _ => None,
        }
    }

    /// The paths of the Blockbench projects.
    pub(crate) fn projects(&self) -> impl Iterator<Item = &str> {
        self.paths().filter(|path| has_extension(path, &["bbmodel"]))
    }

    /// The paths of the `.material` files: those under `materials`, or one that was asked for by name.
    pub(crate) fn material_files(&self) -> impl Iterator<Item = &str> {
        self.paths().filter(|path| {
            has_extension(path, &["material"])
                && (self.extent == Extent::Lone || layout::within(path, "materials").is_some())
                && !self.is_refused(path)
        })
    }

    /// The path of a file that [`source`](Self::source) read from these.
    pub(crate) fn path_of<'s>(&self, source: &'s Source) -> Option<&'s str> {
        source.name().strip_prefix(&self.origin).filter(|path| self.contains(path))
    }

    pub(crate) fn source(&self, path: &str) -> Result<Source, Diagnostic> {
        Ok(Source::from_bytes(self.name_of(path), self.read(path)?))
    }

    /// What diagnostics call a file.
    pub(crate) fn name_of(&self, path: &str) -> String {
        [self.origin(), self.moved_from.get(path).map_or(path, |real| real)].concat()
    }

    fn get(&self, path: &str) -> Option<&File> {
        self.entries.get(&composed(path).to_ascii_lowercase())
    }

    fn origin(&self) -> &str {
        &self.origin
    }

    /// The paths in lower case.
    fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    fn is_one_pack(&self) -> bool {
        self.extent != Extent::Unknown
    }

    fn is_refused(&self, path: &str) -> bool {
        self.get(path).is_some_and(|file| matches!(file.stored, Stored::Refused(_)))
    }

    /// Why some of the files are not read.
    pub(crate) fn refusals(&self) -> impl Iterator<Item = &Diagnostic> {
        self.entries.values().filter_map(|file| match &file.stored {
            Stored::Refused(reason) => Some(reason),
            _ => file.collision.as_ref(),
        })
    }

    #[cfg(feature = "fs")]
    fn lone(path: &str, stored: Stored) -> Self {
        let mut files = Self { extent: Extent::Lone, ..Self::new() };
        files.add(path, stored);
        files
    }

    /// The pack of the files with these `keys`, whose first `root` bytes are its folder.
    fn below(&self, root: usize, keys: &[&str]) -> Self {
        let files = || keys.iter().filter_map(|&key| self.entries.get(key));
        let origin = self.name_of(files().next().map_or("", |file| &file.path[..root]));
        let surroundings = self.surroundings;
        let mut pack = Self { origin, extent: Extent::OnePack, surroundings, ..Self::new() };
        for file in files() {
            let path = Box::<str>::from(&file.path[root..]);
            pack.entries.insert(
                path.to_ascii_lowercase(),
                File { path, stored: file.stored.clone(), collision: file.collision.clone() },
            );
        }
        pack
    }

    /// Adds the files of `upper`, each in place of any at its path. An image also takes the
    /// place of those of its name in other formats, which could be preferred to it.
    pub(crate) fn cover_with(&mut self, upper: Self) {
        for rival in upper.keys().flat_map(textures::rivals) {
            self.entries.remove(&rival);
        }
        self.entries.extend(upper.entries);
    }

    fn add(&mut self, path: &str, stored: Stored) {
        let path = normalised(path);
        self.entries.insert(path.to_ascii_lowercase(), File { path, stored, collision: None });
    }

    /// Adds a file of a folder or archive, and notes it if that hides one which a pack could use.
    #[cfg(any(feature = "fs", feature = "zip"))]
    fn add_listed(&mut self, mut file: File) {
        use std::collections::btree_map::Entry;
        let entry = self.entries.entry(file.path.to_ascii_lowercase());
        if let Entry::Occupied(hidden) = &entry
            && Self::is_useful(&file.path)
        {
            let read = bedrock_json::quoted(&file.path);
            let cause = format!("its path is there twice, and {read} is read");
            let name = [&self.origin, &*hidden.get().path].concat();
            file.collision = Some(quota::unreadable(&name, cause));
        }
        entry.insert_entry(file);
    }
}

fn normalised(path: &str) -> Box<str> {
    composed(path).replace('\\', "/").trim_start_matches("./").trim_start_matches('/').into()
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
