//! Errors and lints, with their spans.

use blockrig_js_convert::utf16_offset;
use molang::Expression;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../dist/molang-error.js")]
extern "C" {
    type MolangError;

    #[wasm_bindgen(constructor)]
    fn new(
        message: &str,
        kind: String,
        hint: Option<&str>,
        text: &str,
        start: usize,
        end: usize,
    ) -> MolangError;
}

/// Text that compiles, but is doubtful.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Lint {
    /// Its name in the manual, such as `MissingSemicolon`.
    kind: String,
    message: String,
    /// Its span in the text, in UTF-16 units.
    start: usize,
    end: usize,
    /// Whether the game refuses or misreads such text.
    breaks_in_game: bool,
}

pub fn lints(expression: &Expression) -> impl Iterator<Item = Lint> {
    expression.lints().iter().map(|lint| Lint {
        kind: format!("{:?}", lint.kind()),
        message: lint.to_string(),
        start: utf16_offset(expression.text(), lint.span().start),
        end: utf16_offset(expression.text(), lint.span().end),
        breaks_in_game: lint.kind().breaks_in_game(),
    })
}

pub fn thrown(error: molang::Error) -> JsValue {
    let (text, kind) = (error.text(), format!("{:?}", error.kind()));
    let [start, end] = [error.span().start, error.span().end].map(|at| utf16_offset(text, at));
    MolangError::new(error.message(), kind, error.hint(), text, start, end).into()
}
