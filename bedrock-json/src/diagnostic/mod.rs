//! Diagnostics, their kinds and lists of them.

mod code;
mod list;
mod single;

pub use code::{Code, Severity};
pub use list::Diagnostics;
pub use single::Diagnostic;
