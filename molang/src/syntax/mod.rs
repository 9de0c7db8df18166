//! The syntax tree, with spans, and the lints found on it. An [`Expression`] is also printed,
//! compared and rewritten.
//!
//! ```
//! use molang::syntax::{BinaryOperator, Kind};
//!
//! let expression = molang::parse("Q.Health * 2")?;
//! let Kind::Binary(BinaryOperator::Multiply, left, _) = expression[expression.root()].kind() else {
//!     unreachable!()
//! };
//! let Kind::Name(name) = expression[left].kind() else { unreachable!() };
//! assert_eq!(expression.path(name), "health");
//! assert_eq!(expression[left].span().range(), 0..8);
//! assert_eq!(format!("{expression:#?}"), "\
//! Multiply `Q.Health * 2`
//!   Name `Q.Health`
//!   Number `2`");
//! # Ok::<(), molang::Error>(())
//! ```

mod brackets;
mod builder;
mod chain;
mod check;
mod clauses;
mod compare;
mod debug;
#[cfg(feature = "serde")]
mod forms;
mod grammar;
mod language;
mod lexer;
mod lint;
mod miscompiled;
mod number;
mod parser;
mod print;
mod rewrite;
mod tree;
mod usage;

pub(crate) use language::Language;
pub use lint::{Lint, LintKind};
pub(crate) use parser::parse;
pub use print::Style;
pub use tree::{
    BinaryOperator, Expression, Kind, List, Name, Namespace, Node, NodeId, UnaryOperator,
};

pub use crate::span::Span;

// These bounds keep parsing and compiling within a small stack.

/// The longest text, in bytes.
pub const MAX_LENGTH: usize = 256 * 1024;
/// The deepest tree. Each operator of a chain such as `1 + 1 + 1` is one level.
pub const MAX_DEPTH: usize = 512;
/// The most arguments in one call.
pub const MAX_ARGUMENTS: usize = 256;
/// The most dotted segments in one name.
pub const MAX_SEGMENTS: usize = 64;
