//! A project's Molang, as a Bedrock file has it.

use molang::Expression;
use molang::syntax::Kind;
use serde::Serialize;

use crate::read::{Reader, SpannedExpression};

#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Value {
    Number(f32),
    Molang(String),
}

impl Value {
    pub fn of(value: &SpannedExpression) -> Self {
        let expression = value.expression();
        expression.as_number().map_or_else(|| Self::molang(expression.text()), Self::Number)
    }

    pub fn molang(text: &str) -> Self {
        Self::Molang(text.trim().replace(['\r', '\n'], " "))
    }

    /// The same text with the opposite value. Only what it returns changes sign, so what it assigns
    /// and compares is as before.
    pub fn negated(expression: &Expression) -> Self {
        let last = match expression[expression.root()].kind() {
            Kind::Block(_, last) => last,
            _ => Some(expression.root()),
        };
        let last = last
            .filter(|&last| !matches!(expression[last].kind(), Kind::Return(_) | Kind::Assign(..)));
        let returned = expression.nodes().filter_map(|node| match node.kind() {
            Kind::Return(value) => Some(value),
            _ => None,
        });
        let spans = returned.chain(last).map(|value| expression[value].span().range());
        let mut marks: Vec<_> =
            spans.flat_map(|span| [(span.start, "-("), (span.end, ")")]).collect();
        marks.sort_unstable();
        let (text, mut negated, mut copied) = (expression.text(), String::new(), 0);
        for (at, mark) in marks {
            negated.extend([&text[copied..at], mark]);
            copied = at;
        }
        Self::molang(&(negated + &text[copied..]))
    }
}

/// Whether a text is one value, and so may stand in brackets within another.
pub(super) fn is_simple(expression: &Expression) -> bool {
    expression
        .nodes()
        .all(|node| !matches!(node.kind(), Kind::Block(..) | Kind::Return(_) | Kind::Assign(..)))
}

/// Each line of a script as a statement, or else as the command or event that it is.
pub(super) fn script_lines(script: &str, reader: &Reader<'_>) -> Vec<String> {
    let lines = script.lines().map(str::trim).filter(|line| !line.is_empty());
    let statement = |line: &str| {
        if line.starts_with(['/', '@']) {
            return line.to_owned();
        }
        let end = if line.ends_with([';', '{']) { "" } else { ";" };
        format!("{}{end}", reader.expand(line))
    };
    lines.map(statement).collect()
}
