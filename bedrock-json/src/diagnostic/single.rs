//! One diagnostic about a file.

use std::borrow::Cow;
use std::fmt;

use super::code::{Code, Severity};
use crate::Place;
use crate::excerpt::Excerpt;
use crate::printable::{clipped, printable};

/// An error, warning or note, with its place and cause.
///
/// It displays as one line that is safe to print:
/// `file:line:column: severity[code]: message (in definition, at json.path)`.
#[derive(Clone)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone)]
struct Details {
    code: Code,
    severity: Severity,
    message: String,
    hint: Option<String>,
    definition: Option<String>,
    place: Option<Place>,
}

impl Diagnostic {
    /// A diagnostic with no place. [`Node`](crate::Node) and [`Place`] make ones that have one.
    #[cold]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            code,
            severity: code.severity(),
            message: into_printable(message.into()),
            hint: None,
            definition: None,
            place: None,
        }))
    }

    /// Sets the place.
    #[must_use]
    pub fn with_place(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// Names the animation, geometry or other definition that it is in, unless one is named already.
    #[must_use]
    pub fn with_definition(mut self, name: impl AsRef<str>) -> Self {
        self.0.definition.get_or_insert_with(|| clipped(name.as_ref()).into());
        self
    }

    /// Adds advice on how to mend it.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(into_printable(hint.into()));
        self
    }

    /// Overrides the severity of its code.
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Whether its severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// Its kind.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// The cause, with control characters escaped.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Advice on how to mend it, with control characters escaped.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The name of the definition that it is in, cut short if very long. Pass it through
    /// [`printable`] for a terminal.
    pub fn definition(&self) -> Option<&str> {
        self.0.definition.as_deref()
    }

    /// Where it is.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The name of its source. Pass it through [`printable`] for a terminal.
    pub fn file(&self) -> Option<&str> {
        self.place().map(|place| place.source().name())
    }

    /// Its line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.place().map(Place::line)
    }

    /// Its column, from 1, in characters.
    pub fn column(&self) -> Option<usize> {
        self.place().map(Place::column)
    }

    /// Its [JSON path](Place::path).
    pub fn path(&self) -> Option<String> {
        self.place()?.path()
    }

    /// A short piece of its line, to quote.
    pub fn excerpt(&self) -> Option<Excerpt> {
        self.place().map(Place::excerpt)
    }
}

impl Place {
    /// A diagnostic at this place.
    pub fn diagnostic(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, message).with_place(self.clone())
    }
}

fn into_printable(text: String) -> String {
    match printable(&text) {
        Cow::Borrowed(_) => text,
        Cow::Owned(escaped) => escaped,
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}[{}]: {}", self.severity(), self.code(), self.message())?;
        match (self.definition().map(printable), self.path()) {
            (Some(definition), Some(path)) => write!(f, " (in {definition}, at {path})"),
            (Some(definition), None) => write!(f, " (in {definition})"),
            (None, Some(path)) => write!(f, " (at {path})"),
            (None, None) => Ok(()),
        }?;
        self.hint().map_or(Ok(()), |hint| write!(f, "; hint: {hint}"))
    }
}

/// As it is displayed, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}
