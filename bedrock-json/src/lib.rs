#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod codes;
mod diagnostic;
mod document;
mod encoding;
mod escape;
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

pub use diagnostic::{Code, Diagnostic, Diagnostics, Excerpt, Severity};
pub use document::Document;
pub use name_map::NameMap;
pub use nearest::nearest;
pub use node::{Items, Member, Members, Node, Value};
pub use place::Place;
pub use printable::{printable, quoted};
pub use source::Source;
pub use suggest::not_found;

/// The size of the largest file that is read, in bytes.
pub const MAX_FILE_SIZE: usize = 64 << 20;

/// How deep arrays and objects may nest.
pub const MAX_NESTING: usize = 256;

/// Defines a module's [`Code`]s, each documented by its summary, and `ALL`, the list of them.
///
/// ```
/// bedrock_json::codes! {
///     NO_TAIL = warning("no-tail", "The creature has no tail.");
/// }
/// assert_eq!(ALL[0].name(), "no-tail");
/// ```
#[macro_export]
macro_rules! codes {
    ($($constant:ident = $severity:ident($name:literal, $summary:literal);)*) => {
        $(
            #[doc = $summary]
            pub const $constant: $crate::Code = $crate::Code::$severity($name, $summary);
        )*

        /// Every code of this module.
        pub const ALL: &[$crate::Code] = &[$($constant),*];
    };
}
