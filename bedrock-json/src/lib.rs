#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod codes;
mod diagnostic;
mod document;
mod escape;
mod excerpt;
mod explain;
mod lines;
mod name_map;
mod nearest;
mod node;
mod outline;
mod parse;
mod place;
mod printable;
mod source;
mod suggest;
mod tape;

pub use diagnostic::{Code, Diagnostic, Diagnostics, Severity};
pub use document::Document;
pub use excerpt::Excerpt;
pub use name_map::NameMap;
pub use node::{Items, Member, Members, Node, Value};
pub use place::Place;
pub use printable::{printable, quoted};
pub use source::Source;

/// The size of the largest file that is read, in bytes.
pub const MAX_FILE_SIZE: usize = 64 << 20;

/// How deep arrays and objects may nest.
pub const MAX_NESTING: usize = 256;

/// What the other crates of blockrig share with this one. Like every hidden item, it is outside the
/// stability promise, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::nearest::nearest;
    pub use crate::suggest::SuggestionBudget;
}
