//! Errors and lints, with their spans.

use blockrig_js_convert::{object_with, utf16_offset};
use js_sys::Array;
use molang::Expression;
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

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** Text that compiles, but is doubtful. */
export interface Lint {
    /** Its name in the manual, such as `MissingSemicolon`. */
    kind: string;
    message: string;
    /** Its span in the text, in UTF-16 units. */
    start: number;
    end: number;
    /** Whether the game refuses or misreads such text. */
    breaksInGame: boolean;
}
"#;

pub fn lints(expression: &Expression) -> Array {
    Array::from_iter(expression.lints().iter().map(|lint| {
        object_with([
            ("kind", format!("{:?}", lint.kind()).into()),
            ("message", lint.to_string().into()),
            ("start", utf16_offset(expression.text(), lint.span().start).into()),
            ("end", utf16_offset(expression.text(), lint.span().end).into()),
            ("breaksInGame", lint.kind().breaks_in_game().into()),
        ])
    }))
}

pub fn thrown(error: molang::Error) -> JsValue {
    let (text, kind) = (error.text(), format!("{:?}", error.kind()));
    let [start, end] = [error.span().start, error.span().end].map(|at| utf16_offset(text, at));
    MolangError::new(error.message(), kind, error.hint(), text, start, end).into()
}
