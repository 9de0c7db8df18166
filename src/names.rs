//! Names as hosts write them, and messages about those that do not exist.

use std::borrow::Cow;

use bedrock_json::{Diagnostic, nearest, quoted};

/// The error for a `sort` of thing, such as "entity", that is not among the `known` names. It
/// suggests the nearest of them.
pub fn not_found<'a>(
    sort: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Diagnostic {
    let error = Diagnostic::new(
        bedrock_anim::codes::UNKNOWN_NAME,
        format!("there is no {sort} {}", quoted(name)),
    );
    let error = suggesting(error, name, known.clone());
    match known.clone().count() {
        1..=8 if error.hint().is_none() => {
            error.with_hint(format!("there is {}", listed(known, "and")))
        }
        _ => error,
    }
}

/// Adds the nearest of the `known` names as a hint, if any is near.
pub(crate) fn suggesting<'a>(
    finding: Diagnostic,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    match nearest(name, known) {
        similar if similar.is_empty() => finding,
        similar => {
            finding.with_hint(format!("did you mean {}?", listed(similar.into_iter(), "or")))
        }
    }
}

fn listed<'a>(names: impl Iterator<Item = &'a str>, conjunction: &str) -> String {
    let mut names: Vec<String> = names.map(quoted).collect();
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} {conjunction} {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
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
