//! Why a text is not JSON.

use crate::tape::{Kind, Tape};

/// Where the parser stopped, and why.
#[derive(Clone, Copy)]
pub(crate) struct Fault {
    pub at: usize,
    pub cause: Cause,
}

#[derive(Clone, Copy)]
pub(crate) enum Cause {
    NoValue,
    NoKey,
    NoColon,
    NoComma { container: Container, opened_at: usize, value_end: usize },
    NoEnd,
    BadNumber,
    BadEscape,
    UnclosedString,
    ControlInString,
    TooDeep,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Container {
    Array,
    Object,
}

impl Fault {
    /// A string that lacks its closing quote runs on to the opening quote of the next, and the
    /// parser stops in the text of that one. This moves such a fault back to the first string.
    #[cold]
    pub(super) fn or_missing_quote(self, text: &str, tape: &Tape) -> Self {
        let Some(last) = tape.slots.last() else { return self };
        let string = last.span();
        let follows_it = match self.cause {
            Cause::NoComma { value_end, .. } => value_end == string.end,
            Cause::NoColon => true,
            _ => false,
        };
        let has_lines = matches!(last.kind, Kind::Escaped { .. })
            && text[string.clone()].contains(['\n', '\r']);
        // After a string that is whole, a missing comma or bracket leaves one of these.
        let is_whole = match text.as_bytes().get(self.at) {
            Some(b'"' | b'[' | b'{' | b']' | b'}') => self.at > string.end,
            next => next.is_none(),
        };
        if follows_it && has_lines && !is_whole {
            return Self { at: string.start, cause: Cause::UnclosedString };
        }
        self
    }
}

impl Container {
    pub fn closer(self) -> u8 {
        match self {
            Self::Array => b']',
            Self::Object => b'}',
        }
    }
}
