//! Reading the values of a document.

mod children;
mod cursor;
mod typed;

pub use children::{Items, Member, Members, Value};
pub(crate) use cursor::Contents;
pub use cursor::Node;
