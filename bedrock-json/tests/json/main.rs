//! The crate as its users see it.

mod corpus;
mod diagnostics;
mod encoding;
mod names;
mod nodes;
mod properties;
mod syntax;

use bedrock_json::{Diagnostics, Document, Node, Source, Value};

/// The document in some bytes, and the diagnostics as they display, up to a hint.
fn parse(bytes: impl Into<Vec<u8>>) -> (Option<Document>, String) {
    let mut diagnostics = Diagnostics::new();
    let document = Document::read(&Source::from_bytes("f", bytes), &mut diagnostics);
    assert_eq!(document.is_none(), diagnostics.has_errors());
    let said = diagnostics.to_string();
    (document, said.split("; hint: ").next().unwrap().trim_end().to_owned())
}

fn document(text: &str) -> Document {
    Document::parse(&Source::new("f", text)).unwrap()
}

/// Whether a node holds what `serde_json` read. Its numbers may be off in the last place.
fn agrees(node: Node<'_>, expected: &serde_json::Value) -> bool {
    match node.value() {
        Value::Null => expected.is_null(),
        Value::Bool(value) => expected == value,
        Value::Number(value) => {
            expected.as_f64().is_some_and(|other| (value - other).abs() <= other.abs() * 1e-15)
        }
        Value::String(text) => expected == text,
        Value::Array(items) => expected.as_array().is_some_and(|others| {
            items.len() == others.len() && items.zip(others).all(|(a, b)| agrees(a, b))
        }),
        Value::Object(mut members) => expected.as_object().is_some_and(|others| {
            members.len() == others.len()
                && members.all(|m| others.get(m.name).is_some_and(|other| agrees(m.value, other)))
        }),
    }
}
