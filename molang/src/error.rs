//! Why a text does not compile, or a call is refused.

use std::fmt;
use std::ops::Range;

use crate::span::Span;

/// A text that is not Molang, or a name, value, slot or lane that the host may not use.
///
/// Its `Display` form quotes the text and points at the place:
///
/// ```
/// let error = molang::eval("2 * math.sinn(30)").unwrap_err();
/// assert_eq!(error.to_string(), "\
/// unknown function `math.sinn`
///     2 * math.sinn(30)
///         ^^^^^^^^^
/// did you mean `math.sin`?");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    hint: Option<String>,
    text: String,
    span: Span,
}

/// The sort of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text does not follow the grammar.
    Syntax,
    /// A word, namespace or `math.` function that does not exist.
    UnknownName,
    /// A call with the wrong number of arguments.
    Arguments,
    /// Something that cannot stand where it does, such as a string in a sum.
    Misuse,
    /// The text is too long, too deep or has too many names.
    Limit,
    /// A query that holds only numbers was given something else.
    WrongType,
    /// A handle, such as a [`Slot`](crate::Slot), belongs to another owner.
    ForeignHandle,
    /// A lane is not below the width of its batch, or a population has no such entity.
    NoSuchLane,
    /// A slice does not have one number for each entity.
    WrongLength,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>, text: &str, span: Span) -> Self {
        let (message, text) = (message.into(), text.to_owned());
        Self(Box::new(Details { kind, message, hint: None, text, span }))
    }

    /// An error about what the host asked for, with no text to point into.
    pub(crate) fn unplaced(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self::new(kind, message, "", Span::default())
    }

    /// The host may not use `name` as it tried to.
    pub(crate) fn misused(name: &str, why: &str) -> Self {
        Self::unplaced(ErrorKind::Misuse, format!("{} {why}", quoted(name)))
    }

    pub(crate) fn with_hint(mut self, hint: Option<impl Into<String>>) -> Self {
        self.0.hint = hint.map(Into::into);
        self
    }

    /// The sort of mistake.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// One line that says what is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to mend it, often the nearest valid name.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The whole text that was refused.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The bytes of [`text`](Self::text) that are at fault.
    pub fn span(&self) -> Range<usize> {
        self.0.span.range()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WINDOW: usize = 36;
        f.write_str(self.message())?;
        let (text, span) = (self.text(), self.span());
        if !text.is_empty() {
            let before = &text[..span.start];
            let before = match before.char_indices().nth_back(WINDOW) {
                Some((cut, _)) => format!("…{}", clipped(&before[cut..], usize::MAX)),
                None => clipped(before, usize::MAX),
            };
            let place = clipped(&text[span.clone()], WINDOW);
            let after = clipped(&text[span.end..], WINDOW);
            let indent = " ".repeat(before.chars().count());
            let carets = "^".repeat(place.chars().count().max(1));
            write!(f, "\n    {before}{place}{after}\n    {indent}{carets}")?;
        }
        self.hint().map_or(Ok(()), |hint| write!(f, "\n{hint}"))
    }
}

impl std::error::Error for Error {}

/// An error with no text, for the crates that build on this one.
#[cold]
pub fn refusal(kind: ErrorKind, message: &str) -> Error {
    Error::unplaced(kind, message)
}

/// At most `length` characters of `text`, with control characters replaced so that it is safe to print.
fn clipped(text: &str, length: usize) -> String {
    let shown = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    let mut characters = text.chars();
    let mut clip: String = characters.by_ref().take(length).map(shown).collect();
    clip.extend(characters.next().map(|_| '…'));
    clip
}

/// A piece of the user's text, fit for a message.
pub fn quoted(text: &str) -> String {
    format!("`{}`", clipped(text, 60))
}

/// The candidate that `name` is most likely a misspelling of.
pub(crate) fn nearest<'a>(name: &str, among: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let tolerance = (name.len() / 3).clamp(1, 3);
    among
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(name, candidate), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, candidate)| (distance, candidate.len(), candidate))
        .map(|(_, candidate)| candidate)
}
