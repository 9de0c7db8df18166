//! Users' text, made fit for messages and terminals.

use std::borrow::Cow;

/// The most characters of a name or value that a message repeats.
const LONGEST_QUOTE: usize = 120;

/// Escapes the characters that a terminal would obey and not show.
///
/// ```
/// assert_eq!(bedrock_json::printable("a\n\u{1b}[2J"), r"a\n\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_control(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

/// Text for use inside a message: [`printable`], cut short if long, and between backticks.
///
/// ```
/// assert_eq!(bedrock_json::quoted("left\tarm"), r"`left\tarm`");
/// ```
pub fn quoted(text: &str) -> String {
    format!("`{}`", printable(&clipped(text)))
}

pub(crate) fn clipped(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// Control codes, and the characters that break a line or reorder it.
pub(crate) fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
