//! The kinds of diagnostic.

use std::fmt;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Unusual, but it works.
    Note,
    /// Probably a mistake. The definition still loads.
    Warning,
    /// The definition, or the file, is dropped.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A kind of diagnostic, with a kebab-case name that scripts can rely on. Each crate declares its own
/// as constants, as [`codes`](mod@crate::codes) does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    name: &'static str,
    summary: &'static str,
    severity: Severity,
}

impl Code {
    /// A kind of error.
    pub const fn error(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, severity: Severity::Error }
    }

    /// A kind of warning.
    pub const fn warning(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, severity: Severity::Warning }
    }

    /// A kind of note.
    pub const fn note(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, severity: Severity::Note }
    }

    /// The name, such as `wrong-type`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// What it means, in one sentence.
    pub const fn summary(self) -> &'static str {
        self.summary
    }

    /// The severity that its diagnostics start with.
    pub const fn severity(self) -> Severity {
        self.severity
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

/// Defines a module's [`Code`]s, each documented by its summary, and `ALL`, the list of them.
///
/// ```
/// bedrock_json::codes! {
///     NO_TAIL = warning("no-tail", "The creature has no tail.");
/// }
/// assert_eq!(ALL[0].name(), "no-tail");
/// ```
#[doc(hidden)]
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
