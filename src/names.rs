//! Names as hosts write them, and messages about those that do not exist.

use std::borrow::Cow;

use bedrock_json::Diagnostic;

/// The error for a `sort` of thing, such as "entity", that is not among the `known` names. It
/// suggests the nearest of them.
pub(crate) fn not_found<'a>(
    sort: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Diagnostic {
    Diagnostic::not_found(bedrock_anim::codes::UNKNOWN_NAME, sort, name, known)
}

/// A Molang name with its namespace spelt out. A bare one is a query.
pub(crate) fn full_name(name: &str) -> Cow<'_, str> {
    let name = name.trim();
    match name.split('(').next().and_then(|path| path.split_once('.')) {
        None if name.eq_ignore_ascii_case("this") => name.into(),
        None => format!("query.{name}").into(),
        Some(("query" | "variable", _)) => name.into(),
        Some((namespace, _)) => match &*namespace.to_ascii_lowercase() {
            "q" | "query" => format!("query{}", &name[namespace.len()..]).into(),
            "v" | "variable" => format!("variable{}", &name[namespace.len()..]).into(),
            _ => name.into(),
        },
    }
}
