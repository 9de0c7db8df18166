//! Why a registration is refused.

use std::fmt;

/// Why a [`Registry`](crate::Registry) refused a query. Each case holds the name as it was given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegisterError {
    /// The name is blank, or is not one bare word that Molang could spell.
    InvalidName(String),
    /// The name is that of a built-in query, an alias or one of the language's own.
    BuiltIn(String),
    /// The name already has a function, of either type.
    AlreadyRegistered(String),
    /// The registry's catalog has been taken, and so programs may have been compiled without it.
    Sealed(String),
}

impl fmt::Display for RegisterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, why) = match self {
            Self::InvalidName(name) => (name, "a name is one bare word, such as `wing_beat`"),
            Self::BuiltIn(name) => (name, "it is built in"),
            Self::AlreadyRegistered(name) => (name, "it is already registered"),
            Self::Sealed(name) => (name, "the registry is in use; register before loading"),
        };
        write!(f, "cannot register the query {name:?}: {why}")
    }
}

impl std::error::Error for RegisterError {}
