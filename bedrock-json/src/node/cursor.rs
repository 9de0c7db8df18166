//! A cursor on one value of a document.

use std::fmt;

use crate::printable::clipped;
use crate::tape::{Kind, Slot};
use crate::{Code, Diagnostic, Place};

/// What a document owns, and its nodes point into.
#[derive(Clone)]
pub(crate) struct Contents {
    pub source: crate::Source,
    pub tape: crate::tape::Tape,
}

/// One value of a [`Document`](crate::Document), or one key.
///
/// The `as_` methods give `None` for a value of another type. Their namesakes without the prefix
/// give a [`Diagnostic`] that says what was expected and what was found.
#[derive(Clone, Copy)]
pub struct Node<'d> {
    pub(super) document: &'d Contents,
    pub(super) index: u32,
}

impl<'d> Node<'d> {
    #[inline]
    pub(crate) fn new(document: &'d Contents, index: u32) -> Self {
        Self { document, index }
    }

    #[inline]
    pub(super) fn slot(self) -> &'d Slot {
        self.document.tape.slot(self.index)
    }

    /// The text of a node that is known to be a string.
    #[inline]
    pub(super) fn string(self) -> &'d str {
        self.document.tape.string(self.index, self.document.source.text())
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

    /// Where it stands, with the quotes or brackets that enclose it.
    #[inline]
    pub fn place(self) -> Place {
        Place::new(self.document.source.clone(), self.slot().start, self.slot().end)
    }

    /// A diagnostic about this value.
    pub fn diagnostic(self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, message).with_place(self.place())
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&clipped(self.place().text())).finish()
    }
}
