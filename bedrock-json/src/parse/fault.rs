//! Why a text is not JSON.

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

impl Container {
    pub fn closer(self) -> u8 {
        match self {
            Self::Array => b']',
            Self::Object => b'}',
        }
    }
}
