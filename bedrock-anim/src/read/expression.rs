//! Parsing the Molang of a file, and placing what is wrong with it.

use std::borrow::Cow;
use std::ops::Range;

use bedrock_json::{Node, Place, Severity, Value, quoted};
use molang::syntax::LintKind;
use molang::{Dialect, Expression};

use super::reader::Reader;
use super::spanned::SpannedExpression;
use crate::{codes, diagnose};

/// Whether anything uses the value of a text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Value,
    Effect,
}

impl Reader<'_> {
    /// A number, a Boolean or a Molang string. A blank string or `null` is no value, and so is a
    /// mistake, which is reported.
    pub fn value(&mut self, node: Node<'_>) -> Option<SpannedExpression> {
        let expression = match node.value() {
            Value::Null => return None,
            Value::String(text) if text.trim().is_empty() => return None,
            Value::String(text) => {
                self.parse(text, Purpose::Value, |span| node.place().within_string(span))?
            }
            Value::Bool(flag) => f32::from(flag).into(),
            Value::Number(_) => self.ok(node.f32())?.into(),
            _ => return self.ok(Err(node.expected("a number or a Molang string"))),
        };
        Some(SpannedExpression::new(expression, node.place()))
    }

    /// A text with a project's placeholders replaced.
    pub(crate) fn expand<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.placeholders.map_or(text.into(), |all| all.expand(text))
    }

    pub(super) fn parse(
        &mut self,
        text: &str,
        purpose: Purpose,
        place: impl Fn(Range<usize>) -> Place,
    ) -> Option<Expression> {
        let expanded = self.expand(text);
        // Offsets into an expanded text mean nothing in the file.
        let place = |span| place(if expanded == text { span } else { 0..text.len() });
        let dialect = self.platform.dialect(self.environment);
        let parsed = if dialect == self.environment.dialect() {
            self.environment.parse(&expanded)
        } else {
            self.environment.clone().with_dialect(dialect).parse(&expanded)
        };
        let expression = parsed.map_err(|error| {
            let place = place(error.span());
            let near =
                place.source().text().get(place.span()).filter(|_| text.len() > 80).unwrap_or(text);
            let message = format!("{}, in {}", error.message(), quoted(near));
            let diagnostic = place.diagnostic(codes::BAD_MOLANG, message);
            match error.hint() {
                Some(hint) => diagnostic.with_hint(hint),
                None => diagnostic,
            }
        });
        let expression = self.ok(expression)?;
        let is_for_a_mod = matches!(dialect, Dialect::GeckoLib | Dialect::YesSteveModel);
        for lint in expression.lints() {
            if purpose == Purpose::Value || !matches!(lint.kind(), LintKind::DiscardedValue) {
                let found = diagnose::lint(lint).with_place(place(lint.span()));
                let is_harmless = is_for_a_mod && found.code() == codes::LENIENT_MOLANG;
                self.report(if is_harmless { found.with_severity(Severity::Note) } else { found });
            }
        }
        if let Some(inspector) = self.inspector {
            inspector.inspect(&expression, &place, self.diagnostics);
        }
        Some(expression)
    }
}
