//! Findings, their kinds and lists of them.

mod code;
mod finding;
mod list;

pub use code::{Code, Severity};
pub use finding::Diagnostic;
pub use list::Diagnostics;
