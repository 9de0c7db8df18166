//! A cursor on one value of a document.

mod children;
mod typed;

use std::fmt;

pub use children::{Items, Member, Members};

use crate::printable::clipped;
use crate::tape::{Children, Kind, Slot};
use crate::{Code, Diagnostic, Document, Place};

/// One value of a [`Document`], or one key.
///
/// The `as_` methods give `None` for a value of another type. Their namesakes without the prefix
/// give a [`Diagnostic`] that says what was expected and what was found.
#[derive(Clone, Copy)]
pub struct Node<'d> {
    document: &'d Document,
    index: u32,
}

/// What a [`Node`] holds.
#[derive(Clone, Debug)]
pub enum Value<'d> {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number. It is infinite if what is written is too large for an `f64`.
    Number(f64),
    /// A string, with its escapes decoded.
    String(&'d str),
    /// An array.
    Array(Items<'d>),
    /// An object.
    Object(Members<'d>),
}

impl<'d> Node<'d> {
    #[inline]
    pub(crate) fn new(document: &'d Document, index: u32) -> Self {
        Self { document, index }
    }

    #[inline]
    fn slot(self) -> &'d Slot {
        self.document.tape.slot(self.index)
    }

    /// The text of a node that is known to be a string.
    #[inline]
    fn string(self) -> &'d str {
        self.document.tape.string(self.index, self.document.source().text())
    }

    /// The value, to match on.
    #[inline]
    pub fn value(self) -> Value<'d> {
        match self.slot().kind {
            Kind::Null => Value::Null,
            Kind::Bool(value) => Value::Bool(value),
            Kind::Number(value) => Value::Number(value),
            Kind::Verbatim | Kind::Escaped { .. } | Kind::Overridden => {
                Value::String(self.string())
            }
            Kind::Array(children) => Value::Array(Items::new(self, children)),
            Kind::Object(children) => Value::Object(Members::new(self, children)),
        }
    }

    /// Whether it is `null`.
    #[inline]
    pub fn is_null(self) -> bool {
        matches!(self.slot().kind, Kind::Null)
    }

    /// Whether it is an array.
    #[inline]
    pub fn is_array(self) -> bool {
        matches!(self.slot().kind, Kind::Array(_))
    }

    /// Whether it is an object.
    #[inline]
    pub fn is_object(self) -> bool {
        matches!(self.slot().kind, Kind::Object(_))
    }

    /// The value of `true` or `false`.
    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        if let Kind::Bool(value) = self.slot().kind { Some(value) } else { None }
    }

    /// The value of a number that is finite as an `f64`.
    #[inline]
    pub fn as_f64(self) -> Option<f64> {
        match self.slot().kind {
            Kind::Number(value) if value.is_finite() => Some(value),
            _ => None,
        }
    }

    /// The value of a number that is finite as an `f32`.
    #[inline]
    pub fn as_f32(self) -> Option<f32> {
        Some(self.as_f64()? as f32).filter(|value| value.is_finite())
    }

    /// The text of a string.
    #[inline]
    pub fn as_str(self) -> Option<&'d str> {
        matches!(self.slot().kind, Kind::Verbatim | Kind::Escaped { .. }).then(|| self.string())
    }

    /// The items of an array. Any other value has none.
    #[inline]
    pub fn items(self) -> Items<'d> {
        match self.slot().kind {
            Kind::Array(children) => Items::new(self, children),
            _ => Items::new(self, Children::default()),
        }
    }

    /// The members of an object in file order, each key once. Any other value has none.
    #[inline]
    pub fn members(self) -> Members<'d> {
        match self.slot().kind {
            Kind::Object(children) => Members::new(self, children),
            _ => Members::new(self, Children::default()),
        }
    }

    /// The member with exactly this key. It walks the object, so use [`members`](Self::members)
    /// to visit many.
    #[inline]
    pub fn get(self, key: &str) -> Option<Node<'d>> {
        self.members().find(|member| member.name == key).map(|member| member.value)
    }

    /// Where it stands, with the quotes or brackets that enclose it.
    #[inline]
    pub fn place(self) -> Place {
        Place::new(self.document.source().clone(), self.slot().start, self.slot().end)
    }

    /// A finding about this value.
    pub fn diagnostic(self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, message).at(self.place())
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&clipped(self.place().text())).finish()
    }
}
