//! A span that knows its file.

use std::fmt;
use std::ops::Range;

use crate::{Excerpt, Source, escape, printable};

/// A byte span of a [`Source`]. It borrows nothing, so a definition can keep it for faults that
/// are found after loading. It displays as `file:line:column`.
#[derive(Clone)]
#[doc(alias = "Span", alias = "Location")]
pub struct Place {
    source: Source,
    start: u32,
    end: u32,
}

impl Source {
    /// The place of a byte range, which is cut to fit the text and its characters.
    pub fn place(&self, span: Range<usize>) -> Place {
        let start = self.text().floor_char_boundary(span.start);
        let end = self.text().ceil_char_boundary(span.end).max(start);
        Place::new(self.clone(), start as u32, end as u32)
    }
}

impl Place {
    #[inline]
    pub(crate) fn new(source: Source, start: u32, end: u32) -> Self {
        Self { source, start, end }
    }

    /// The file.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The byte range in [`Source::text`].
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The text of the span, as written.
    pub fn text(&self) -> &str {
        &self.source.text()[self.span()]
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.source.lines().line(self.span().start)
    }

    /// The column at which it starts, from 1, in characters.
    pub fn column(&self) -> usize {
        self.source.lines().column(self.source.text(), self.span().start)
    }

    /// The JSON path, such as `bones.arm.rotation["0.5"][2]`. There is none for the root value,
    /// nor in a file whose syntax is broken.
    pub fn path(&self) -> Option<String> {
        self.source.outline()?.path(self.source.text(), self.span())
    }

    /// A short piece of its line, to quote.
    pub fn excerpt(&self) -> Excerpt {
        Excerpt::new(self.source.text(), self.span())
    }

    /// Narrows the place of a JSON string to a byte range of its decoded text, allowing for
    /// escapes. Any other place stays as it is.
    #[must_use]
    pub fn within_string(&self, range: Range<usize>) -> Place {
        let [b'"', raw @ .., b'"'] = self.text().as_bytes() else {
            return self.clone();
        };
        let in_file = |offset| self.span().start + 1 + escape::raw_offset(raw, offset);
        self.source.place(in_file(range.start)..in_file(range.end))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(self.source.name()), self.line(), self.column())
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Place").field(&self.source.name()).field(&self.span()).finish()
    }
}
