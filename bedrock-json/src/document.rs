//! A parsed file.

use std::fmt;

use crate::node::Contents;
use crate::parse::{Parsed, parse};
use crate::source::Decoded;
use crate::{Diagnostic, Diagnostics, MAX_FILE_SIZE, Node, Source, codes, quoted};

/// After this many, the repeated keys of a file are only counted.
const MOST_DUPLICATES_REPORTED: usize = 100;

/// The values of one JSON file, with their spans.
#[derive(Clone)]
pub struct Document(Contents);

impl Document {
    /// Reads a file, and pushes all that it finds. The result is `None` exactly when an error was
    /// pushed; notes and warnings may be pushed beside a document.
    pub fn read(source: &Source, diagnostics: &mut Diagnostics) -> Option<Document> {
        let document = Self::try_read(source, diagnostics);
        diagnostics.ok(document)
    }

    /// As [`read`](Self::read), but only notes and warnings are pushed.
    ///
    /// # Errors
    /// As for [`parse`](Self::parse).
    pub fn try_read(
        source: &Source,
        diagnostics: &mut Diagnostics,
    ) -> Result<Document, Diagnostic> {
        let Parsed { tape, trailing_commas, repeated_keys } = parse_source(source)?;
        let document = Document(Contents { source: source.clone(), tape });
        diagnostics.extend(document.encoding_note());
        diagnostics.extend(document.trailing_comma_note(&trailing_commas));
        document.warn_of_repeats(repeated_keys, diagnostics);
        Ok(document)
    }

    /// Parses a file for a caller that has no use for notes and warnings.
    ///
    /// # Errors
    /// If the file is too large, is not text, or has broken syntax.
    pub fn parse(source: &Source) -> Result<Document, Diagnostic> {
        Ok(Document(Contents { source: source.clone(), tape: parse_source(source)?.tape }))
    }

    /// The value that the file holds.
    pub fn root(&self) -> Node<'_> {
        Node::new(&self.0, 0)
    }

    /// The file.
    #[inline]
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    fn encoding_note(&self) -> Option<Diagnostic> {
        let message = if self.0.source.decoded()?.marked_as? == encoding_rs::UTF_8 {
            "the file starts with a byte order mark"
        } else {
            "the file is UTF-16"
        };
        let note = self.0.source.place(0..0).diagnostic(codes::UNUSUAL_ENCODING, message);
        Some(note.with_hint("other tools may need plain UTF-8"))
    }

    fn trailing_comma_note(&self, commas: &[usize]) -> Option<Diagnostic> {
        let (&first, others) = commas.split_first()?;
        let message = format!("a comma follows the last entry{}", and_more(others.len()));
        Some(self.0.source.place(first..first + 1).diagnostic(codes::TRAILING_COMMA, message))
    }

    fn warn_of_repeats(&self, mut keys: Vec<u32>, diagnostics: &mut Diagnostics) {
        keys.sort_unstable();
        for (count, &key) in (1..=MOST_DUPLICATES_REPORTED).zip(&keys) {
            let unreported = if count == MOST_DUPLICATES_REPORTED { keys.len() - count } else { 0 };
            let name = quoted(self.0.tape.string(key, self.0.source.text()));
            let message =
                format!("the key {name} is repeated, and the last wins{}", and_more(unreported));
            diagnostics.push(Node::new(&self.0, key).diagnostic(codes::DUPLICATE_KEY, message));
        }
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Document").field(&self.0.source.name()).finish()
    }
}

fn and_more(count: usize) -> String {
    if count == 0 { String::new() } else { format!("; the file has {count} more like it") }
}

fn parse_source(source: &Source) -> Result<Parsed, Diagnostic> {
    let Some(Decoded { text, had_errors, .. }) = source.decoded() else {
        let message = format!("the file is larger than {} MiB", MAX_FILE_SIZE >> 20);
        return Err(source.place(0..0).diagnostic(codes::LIMIT, message));
    };
    let bad_encoding = |at: usize, message: &str| {
        let error = source.place(at..at + 1).diagnostic(codes::BAD_ENCODING, message);
        error.with_hint("save the file as UTF-8")
    };
    // Outside comments, an undecodable byte either stops the parser or ends up in a string.
    let result = parse(text);
    let is_outside_comments = |&at: &usize| match &result {
        Ok(parsed) => parsed.tape.is_in_string(at),
        Err(fault) => fault.at == at,
    };
    let mut replaced = text.match_indices(char::REPLACEMENT_CHARACTER).map(|(at, _)| at);
    if *had_errors && let Some(at) = replaced.find(is_outside_comments) {
        return Err(bad_encoding(at, "the bytes here are not valid UTF-8 or UTF-16"));
    }
    result.map_err(|fault| match text.bytes().take(2).position(|byte| byte == 0) {
        Some(at) => {
            bad_encoding(at, "the file has zero bytes, as UTF-16 with no byte order mark does")
        }
        None => fault.explain(source),
    })
}
