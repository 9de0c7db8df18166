//! Diagnostics as plain objects, and as thrown errors.

use blockrig::Severity;
use blockrig_js_convert::utf16_offset;
use js_sys::{RangeError, TypeError};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::plain;

pub type Result<T> = std::result::Result<T, Thrown>;

/// An error, warning or note, with its place and cause.
#[derive(Serialize, Tsify)]
pub struct Diagnostic {
    #[tsify(type = r#""error" | "warning" | "note""#)]
    severity: &'static str,
    /// Its kind, such as `wrong-type`.
    code: &'static str,
    message: String,
    hint: Option<String>,
    /// The name of the clip, geometry or other definition that it is in.
    definition: Option<String>,
    place: Option<Place>,
}

/// A span of a file. Offsets and columns count UTF-16 units.
#[derive(Serialize, Tsify)]
pub struct Place {
    file: String,
    /// From 1.
    line: usize,
    /// From 1.
    column: usize,
    /// In the file's text, which has no byte order mark.
    start: usize,
    end: usize,
    excerpt: Excerpt,
}

/// A short piece of a line, and the span in it that is at fault.
#[derive(Serialize, Tsify)]
pub struct Excerpt {
    text: String,
    start: usize,
    end: usize,
}

impl From<&blockrig::Diagnostic> for Diagnostic {
    fn from(diagnostic: &blockrig::Diagnostic) -> Self {
        Self {
            severity: match diagnostic.severity() {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note => "note",
            },
            code: diagnostic.code().name(),
            message: diagnostic.message().into(),
            hint: diagnostic.hint().map(Into::into),
            definition: diagnostic.definition().map(Into::into),
            place: diagnostic.place().map(Place::from),
        }
    }
}

impl From<&blockrig::json::Place> for Place {
    fn from(place: &blockrig::json::Place) -> Self {
        let (text, span, excerpt) = (place.source().text(), place.span(), place.excerpt());
        let start = utf16_offset(text, span.start);
        let line_so_far = text[..span.start].chars().rev().take(place.column() - 1);
        Self {
            file: place.source().name().into(),
            line: place.line(),
            column: 1 + line_so_far.map(char::len_utf16).sum::<usize>(),
            start,
            end: start + utf16_offset(place.text(), span.len()),
            excerpt: Excerpt {
                text: excerpt.text().into(),
                start: utf16_offset(excerpt.text(), excerpt.underline().start),
                end: utf16_offset(excerpt.text(), excerpt.underline().end),
            },
        }
    }
}

pub fn list<'a>(
    all: impl IntoIterator<Item = &'a blockrig::Diagnostic>,
) -> Result<Vec<Ts<Diagnostic>>> {
    plain::array(all.into_iter().map(Diagnostic::from))
}

#[wasm_bindgen(raw_module = "../dist/blockrig-error.js")]
extern "C" {
    type BlockrigError;

    #[wasm_bindgen(constructor)]
    fn new(message: &str, diagnostic: JsValue) -> BlockrigError;
}

/// What a call throws: a `BlockrigError`, or a `TypeError` for an argument of the wrong shape.
pub struct Thrown(JsValue);

impl Thrown {
    pub fn type_error(message: &str) -> Self {
        Self(TypeError::new(message).into())
    }

    pub fn bad_argument(message: impl Into<String>) -> Self {
        blockrig::Diagnostic::new(blockrig::codes::BAD_ARGUMENT, message).into()
    }
}

impl From<blockrig::Diagnostic> for Thrown {
    fn from(diagnostic: blockrig::Diagnostic) -> Self {
        match Diagnostic::from(&diagnostic).into_ts() {
            Ok(plain) => Self(BlockrigError::new(&diagnostic.to_string(), plain.into()).into()),
            Err(error) => error.into(),
        }
    }
}

impl From<tsify::Error> for Thrown {
    fn from(error: tsify::Error) -> Self {
        Self::type_error(&error.to_string())
    }
}

impl From<RangeError> for Thrown {
    fn from(error: RangeError) -> Self {
        Self(error.into())
    }
}

impl From<JsValue> for Thrown {
    fn from(exception: JsValue) -> Self {
        Self(exception)
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}
