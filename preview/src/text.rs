//! Shortening the names that plots and diagrams show.

use std::borrow::Cow;

/// At most `longest` characters of it, and then an ellipsis.
pub(crate) fn shortened(text: &str, longest: usize) -> Cow<'_, str> {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}
