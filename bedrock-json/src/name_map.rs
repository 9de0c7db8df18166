//! A map for Bedrock's names, which ignore case.

use std::fmt;
use std::hash::{Hash, Hasher};

use indexmap::{Equivalent, IndexMap};

/// A map whose keys ignore ASCII case, keep their spelling and stay in the order of insertion.
/// A lookup allocates nothing.
///
/// ```
/// let bones = bedrock_json::NameMap::from_iter([("body", 1), ("leftArm", 2)]);
/// assert_eq!(bones.get("LEFTARM"), Some(&2));
/// assert_eq!(bones.get_index(1), Some(("leftArm", &2)));
/// ```
#[derive(Clone)]
pub struct NameMap<T>(IndexMap<Name<Box<str>>, T>);

impl<T> NameMap<T> {
    /// An empty map.
    pub fn new() -> Self {
        Self(IndexMap::new())
    }

    /// An empty map with room for `capacity` names.
    pub fn with_capacity(capacity: usize) -> Self {
        Self(IndexMap::with_capacity(capacity))
    }

    /// Sets the value of a name, and gives the one it had. A known name keeps its position and
    /// its first spelling.
    pub fn insert(&mut self, name: impl Into<String>, value: T) -> Option<T> {
        self.0.insert(Name(name.into().into_boxed_str()), value)
    }

    /// The value of a name, which `make` supplies if the name is new.
    pub fn get_or_insert_with(&mut self, name: &str, make: impl FnOnce() -> T) -> &mut T {
        let index =
            self.index_of(name).unwrap_or_else(|| self.0.insert_full(Name(name.into()), make()).0);
        &mut self.0[index]
    }

    /// The value of a name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.get(&Name(name))
    }

    /// The value of a name, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.0.get_mut(&Name(name))
    }

    /// Whether it has a name.
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(&Name(name))
    }

    /// The position of a name.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.0.get_index_of(&Name(name))
    }

    /// The name and value at a position.
    pub fn get_index(&self, index: usize) -> Option<(&str, &T)> {
        self.0.get_index(index).map(|(name, value)| (&*name.0, value))
    }

    /// The names with their values.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &T)> + DoubleEndedIterator + Clone {
        self.0.iter().map(|(name, value)| (&*name.0, value))
    }

    /// The names.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        self.0.keys().map(|name| &*name.0)
    }

    /// The values.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &T> + DoubleEndedIterator + Clone {
        self.0.values()
    }

    /// The values, to change.
    pub fn values_mut(&mut self) -> impl ExactSizeIterator<Item = &mut T> {
        self.0.values_mut()
    }

    /// The values, by ownership.
    pub fn into_values(self) -> impl ExactSizeIterator<Item = T> {
        self.0.into_values()
    }

    /// The number of names.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no names.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for NameMap<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: fmt::Debug> fmt::Debug for NameMap<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<N: Into<String>, T> Extend<(N, T)> for NameMap<T> {
    fn extend<I: IntoIterator<Item = (N, T)>>(&mut self, entries: I) {
        self.0.extend(entries.into_iter().map(|(name, value)| (Name(name.into().into()), value)));
    }
}

impl<N: Into<String>, T> FromIterator<(N, T)> for NameMap<T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(entries: I) -> Self {
        let mut map = Self::new();
        map.extend(entries);
        map
    }
}

/// Text that compares and hashes without regard to ASCII case.
#[derive(Clone)]
struct Name<S>(S);

impl<S: AsRef<str>> Hash for Name<S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut buffer = [0; 64];
        for chunk in self.0.as_ref().as_bytes().chunks(buffer.len()) {
            let lower = &mut buffer[..chunk.len()];
            lower.copy_from_slice(chunk);
            lower.make_ascii_lowercase();
            state.write(lower);
        }
    }
}

impl PartialEq for Name<Box<str>> {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl Eq for Name<Box<str>> {}

impl Equivalent<Name<Box<str>>> for Name<&str> {
    fn equivalent(&self, key: &Name<Box<str>>) -> bool {
        self.0.eq_ignore_ascii_case(&key.0)
    }
}
