//! Reading the parts that all pack files share: Molang values, scripts, effects and timestamps.

mod placeholders;
mod script;
mod snippet;

use std::fmt;
use std::ops::Range;

use bedrock_json::{Diagnostic, Diagnostics, Member, Node, Place, Value, nearest, quoted};
use molang::syntax::LintKind;
use molang::{Environment, Expression};

pub(crate) use self::placeholders::Placeholders;
pub use self::script::Script;
pub use self::snippet::Snippet;
use crate::{Easings, codes};

/// Turns JSON into definitions, parsing their Molang and gathering what is wrong.
#[derive(Debug)]
pub struct Reader<'a> {
    environment: &'a Environment,
    pub(crate) diagnostics: &'a mut Diagnostics,
    pub(crate) easings: Option<&'a Easings>,
    pub(crate) timelines: Timelines,
    pub(crate) placeholders: Option<&'a Placeholders>,
    inspector: Option<&'a dyn Inspector>,
}

/// Looks at each expression as it is read, for mistakes that only the host can know of.
pub trait Inspector: fmt::Debug + Send + Sync {
    /// `place` gives where some bytes of the expression's text lie in the file.
    fn inspect(
        &self,
        expression: &Expression,
        place: &dyn Fn(Range<usize>) -> Place,
        found: &mut Diagnostics,
    );
}

/// What the `timeline` and `pre_effect_script` strings of clips are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timelines {
    /// Molang, as in Bedrock, unless the file is marked as another dialect.
    #[default]
    Molang,
    /// Free text for the host, as in GeckoLib and AzureLib. It is never compiled.
    Text,
}

/// Whether anything uses the value of a text.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Value,
    Effect,
}

impl<'a> Reader<'a> {
    /// A reader that parses Molang in `environment`, and reports to `diagnostics`.
    pub fn new(environment: &'a Environment, diagnostics: &'a mut Diagnostics) -> Self {
        Self {
            environment,
            diagnostics,
            easings: None,
            timelines: Timelines::default(),
            placeholders: None,
            inspector: None,
        }
    }

    /// The same, knowing the host's easings beside the built-in ones.
    #[must_use]
    pub fn with_easings(self, easings: &'a Easings) -> Self {
        Self { easings: Some(easings), ..self }
    }

    /// The same, reading timelines in this way.
    #[must_use]
    pub fn with_timelines(self, timelines: Timelines) -> Self {
        Self { timelines, ..self }
    }

    /// The same, showing each expression to an inspector.
    #[must_use]
    pub fn with_inspector(self, inspector: Option<&'a dyn Inspector>) -> Self {
        Self { inspector, ..self }
    }

    /// A reader whose options can be changed without changing these.
    pub(crate) fn reborrow(&mut self) -> Reader<'_> {
        Reader { diagnostics: self.diagnostics, ..*self }
    }

    /// Reports a finding.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports an error and reads on, so that one pass finds them all.
    pub fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        self.diagnostics.ok(result)
    }

    /// Reads one definition, naming it in all that is reported meanwhile. Any error drops it.
    pub fn definition<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Reader<'_>) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        let Self { environment, easings, timelines, placeholders, inspector, .. } = *self;
        self.diagnostics.definition(name, |diagnostics| {
            read(&mut Reader {
                environment,
                diagnostics,
                easings,
                timelines,
                placeholders,
                inspector,
            })
        })
    }

    /// A number, a Boolean or a Molang string. A blank string or `null` is no value, and so is a
    /// mistake, which is reported.
    pub fn value(&mut self, node: Node<'_>) -> Option<Snippet> {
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
        Some(Snippet::new(expression, node.place()))
    }

    /// The seconds that a key such as `"0.5"` stands for. Any other key is reported and skipped.
    pub fn time(&mut self, member: Member<'_>) -> Option<f32> {
        let time = seconds(member.name);
        if time.is_none() {
            let warning = member
                .key
                .diagnostic(codes::BAD_TIME, format!("{} is not a time", quoted(member.name)));
            self.report(warning.with_hint(time_hint(member.name)));
        } else if time < Some(0.0) {
            let message = format!("the time {} is before the clip starts", quoted(member.name));
            self.report(member.key.diagnostic(codes::DOUBTFUL_TIME, message));
        }
        time
    }

    /// Warns of a key that is nearly one of `fields`. Tools add keys of their own, so others pass.
    pub fn unknown_field(&mut self, member: Member<'_>, fields: &[&str]) {
        if !fields.contains(&member.name)
            && let Some(field) = nearest(member.name, fields.iter().copied()).first()
        {
            let message = format!("{} is not a field here, and is ignored", quoted(member.name));
            let warning = member.key.diagnostic(codes::UNKNOWN_FIELD, message);
            self.report(warning.with_hint(format!("did you mean `{field}`?")));
        }
    }

    fn parse(
        &mut self,
        text: &str,
        purpose: Purpose,
        place: impl Fn(Range<usize>) -> Place,
    ) -> Option<Expression> {
        let expanded = self.placeholders.map_or(text.into(), |all| all.expand(text));
        // Offsets into an expanded text mean nothing in the file.
        let place = |span| place(if expanded == text { span } else { 0..text.len() });
        let expression = self.environment.parse(&expanded).map_err(|error| {
            let place = place(error.span());
            let near =
                place.source().text().get(place.span()).filter(|_| text.len() > 80).unwrap_or(text);
            let found = place
                .diagnostic(codes::BAD_MOLANG, format!("{}, in {}", error.message(), quoted(near)));
            error.hint().into_iter().fold(found, Diagnostic::with_hint)
        });
        let expression = self.ok(expression)?;
        for lint in expression.lints() {
            let (code, rest) = match lint.kind() {
                LintKind::DiscardedValue if purpose == Purpose::Effect => continue,
                kind if kind.breaks_in_game() => {
                    (codes::LENIENT_MOLANG, ", which the game does not accept")
                }
                _ => (codes::DOUBTFUL_MOLANG, ""),
            };
            self.report(place(lint.span()).diagnostic(code, format!("{lint}{rest}")));
        }
        self.inspector
            .inspect(|inspector| inspector.inspect(&expression, &place, self.diagnostics));
        Some(expression)
    }
}

/// The finite number that a key spells.
pub fn seconds(key: &str) -> Option<f32> {
    key.trim().parse().ok().filter(|time: &f32| time.is_finite())
}

/// How to write a key that [`seconds`] refuses.
pub fn time_hint(key: &str) -> String {
    match seconds(&key.replace(',', ".")) {
        Some(time) => format!("it has a decimal comma; write \"{time}\""),
        None => "write a decimal number, such as \"0.5\"".into(),
    }
}
