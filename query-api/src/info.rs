//! A query's handle, and what is known about it.

use molang::internal::OwnerId;

/// A query, by its place in a [`Catalog`](crate::Catalog).
///
/// Those in [`query`](crate::query) are good for every catalog. A custom one belongs to the
/// [`Registry`](crate::Registry) that made it, and what was built on any other refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Query {
    pub(crate) index: u32,
    /// Each custom query has an id of its own, since two clones of a registry can go on to put
    /// different names at one index.
    pub(crate) owner: Option<OwnerId>,
}

impl Query {
    pub(crate) const fn built_in(index: u32) -> Self {
        Self { index, owner: None }
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.index as usize
    }
}

/// What a query holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// 0 or 1.
    Flag,
    /// A number.
    Number,
    /// A string.
    String,
    /// Whatever the host supplies.
    Any,
}

/// Who defines a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// Molang itself, which works it out from its arguments.
    Language,
    /// Whatever plays the animation, not the host.
    Runtime,
    /// This crate. The host supplies it, or it takes its default.
    BuiltIn,
    /// It reads this other query, unless the host supplies it.
    AliasOf(Query),
    /// Mojang. The host may supply it, or register a function for it.
    Mojang,
    /// The host, which registered a function under a new name.
    Custom,
}

/// How many arguments Mojang declares for a query. Packs often ignore it, so it is only advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arity {
    /// The fewest.
    pub min: u8,
    /// The most, where there is a limit.
    pub max: Option<u8>,
}

impl Arity {
    /// Whether a call may have this many arguments.
    pub fn allows(self, count: usize) -> bool {
        count >= self.min.into() && self.max.is_none_or(|max| count <= max.into())
    }
}

/// What a [`Catalog`](crate::Catalog) knows about a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// What it holds.
    pub kind: Kind,
    /// Who defines it.
    pub origin: Origin,
    /// A sentence or two, in Markdown.
    pub description: &'static str,
    /// `None` for a name that Mojang does not have.
    pub arguments: Option<Arity>,
    /// Whether the host has registered a function for it.
    pub is_registered: bool,
}
