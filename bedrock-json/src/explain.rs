//! Syntax errors in an author's words.

use crate::parse::{Cause, Container, Fault};
use crate::{Diagnostic, MAX_NESTING, Place, Source, codes, quoted};

impl Fault {
    /// Looks at the text round the fault to tell what its author meant.
    pub(crate) fn explain(self, source: &Source) -> Diagnostic {
        let (before, rest) = source.text().split_at(self.at);
        let token = first_token(rest);
        let starts_enclosed = matches!(token, "\"" | "[" | "{");
        let place = source.place(self.at..self.at + token.len());
        let error = |message: &str| place.diagnostic(codes::BAD_JSON, message);
        let expected = |what: &str| error(&format!("expected {what}, found {}", quoted(token)));

        match self.cause {
            Cause::TooDeep => place.diagnostic(
                codes::LIMIT,
                format!("arrays and objects nest more than {MAX_NESTING} deep"),
            ),
            Cause::UnclosedString => {
                error("this string is not closed").with_hint(r#"add the closing ""#)
            }
            Cause::ControlInString => error("a string cannot hold this control character")
                .with_hint(r"delete it, or write it as an escape, such as \u001b"),
            Cause::BadEscape => error("this backslash does not start a valid escape")
                .with_hint(r"write a backslash as \\, and use / in paths"),

            Cause::NoComma { container, opened_at, .. } if rest.is_empty() => {
                let message = format!("this {} is never closed", container.name());
                source.place(opened_at..opened_at + 1).diagnostic(codes::BAD_JSON, message)
            }
            _ if source.text().trim().is_empty() => error("the file is empty"),
            _ if rest.is_empty() => error("the file ends too early"),
            _ if before.is_empty() && rest.starts_with("<lz>") => {
                error("the file is compressed, as Blockbench's automatic backups are")
                    .with_hint("open it in Blockbench, and save it as a project")
            }
            _ if rest.starts_with("/*") => error("this comment is never closed"),
            _ if rest.starts_with('#') => error("a comment starts with //, not with #"),
            _ if rest.starts_with('\'') => error("strings need double quotes, not single quotes"),
            _ if rest.starts_with(['“', '”', '„', '‘', '’']) => {
                error("strings need straight double quotes, not typographic ones")
            }
            _ if rest.starts_with(|c: char| c.is_whitespace() || c == '\u{feff}') => {
                error(&format!("JSON does not allow the blank {}", token.escape_unicode()))
                    .with_hint("replace it with an ordinary space")
            }

            Cause::NoValue | Cause::NoKey if token == "," => error("there is one comma too many"),
            Cause::NoValue | Cause::BadNumber => bad_value(&place),
            Cause::NoKey if is_decimal_comma(before, rest) => source
                .place(self.at - 1..self.at)
                .diagnostic(codes::BAD_JSON, "a number has a decimal comma")
                .with_hint("write 1.5, not 1,5"),
            Cause::NoKey if token.starts_with(is_word_part) => {
                error(&format!("the key {} needs double quotes", quoted(token)))
            }
            Cause::NoKey => expected("a key"),
            Cause::NoColon => expected("a colon after the key"),
            Cause::NoComma { container, opened_at, .. } if matches!(token, "]" | "}") => {
                let line = source.place(opened_at..opened_at).line();
                let closer = char::from(container.closer());
                expected(&format!("\"{closer}\" to close the {} of line {line}", container.name()))
            }
            Cause::NoComma { value_end, .. } if value_end == self.at && !starts_enclosed => {
                expected("a comma").with_hint("text and Molang belong inside double quotes")
            }
            Cause::NoComma { value_end, .. }
                if starts_enclosed || token.starts_with(is_word_part) =>
            {
                let gap = source.place(value_end..value_end);
                gap.diagnostic(codes::BAD_JSON, "a comma is missing after this value")
            }
            Cause::NoComma { .. } => expected("a comma"),
            Cause::NoEnd => expected("the end of the file")
                .with_hint("there may be one closing bracket too many before this"),
        }
    }
}

impl Container {
    fn name(self) -> &'static str {
        match self {
            Self::Array => "array",
            Self::Object => "object",
        }
    }
}

fn bad_value(place: &Place) -> Diagnostic {
    let token = place.text();
    let error = |message: String| place.diagnostic(codes::BAD_JSON, message);
    match token.trim_start_matches(['-', '+']).to_ascii_lowercase().as_str() {
        "nan" | "inf" | "infinity" => error(format!("JSON has no number {}", quoted(token)))
            .with_hint("replace it with a finite number"),
        word @ ("true" | "false" | "null") => {
            error(format!("{} must be written {word}", quoted(token)))
        }
        _ if token.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => {
            error(format!("{} is not a valid number", quoted(token)))
                .with_hint("write digits on both sides of a point, and no plus or leading zero")
        }
        _ if token.starts_with(is_word_part) => {
            error(format!("the text {} needs double quotes", quoted(token)))
        }
        _ => error(format!("expected a value, found {}", quoted(token))),
    }
}

fn is_decimal_comma(before: &str, rest: &str) -> bool {
    matches!(before.as_bytes(), [.., b'0'..=b'9', b','])
        && rest.starts_with(|c: char| c.is_ascii_digit())
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || "_+-.".contains(character)
}

/// The word or number that `text` starts with, or else its first character.
fn first_token(text: &str) -> &str {
    let word_end = text.find(|c| !is_word_part(c)).unwrap_or(text.len());
    &text[..word_end.max(text.ceil_char_boundary(1))]
}
