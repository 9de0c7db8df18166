//! The piece of source that is shown under a diagnostic.

use std::ops::Range;

use crate::printable::is_control;

/// The most characters shown on either side of the span, and of the span itself.
const WINDOW: usize = 40;

/// One line of source, clipped to a short window round a span and free of control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    text: String,
    underline: Range<usize>,
}

impl Excerpt {
    pub(crate) fn new(source: &str, span: Range<usize>) -> Self {
        let on_line = |character: &char| !matches!(character, '\n' | '\r');
        let mut before = source[..span.start].chars().rev().take_while(on_line).fuse();
        let mut lead: Vec<char> = before.by_ref().take(WINDOW).collect();
        lead.extend(before.next().map(|_| '…'));
        let mut text: String =
            lead.into_iter().rev().skip_while(char::is_ascii_whitespace).map(shown).collect();

        let start = text.len();
        let spanned = source[span.clone()].chars().take_while(on_line).take(WINDOW).count();
        let mut after = source[span.start..].chars().take_while(on_line).map(shown).fuse();
        text.extend(after.by_ref().take(spanned));
        let underline = start..text.len();
        text.extend(after.by_ref().take(WINDOW));
        text.extend(after.next().map(|_| '…'));
        Self { text, underline }
    }

    /// The text, without its indentation and with `…` where it was clipped.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The byte range of [`text`](Self::text) to underline. It is empty where something is missing.
    pub fn underline(&self) -> Range<usize> {
        self.underline.clone()
    }
}

fn shown(character: char) -> char {
    match character {
        '\t' => ' ',
        _ if is_control(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}
