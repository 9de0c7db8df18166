//! Scripts: a string, or a list of strings. In a resource pack they make one program.

use bedrock_json::{Node, Place, Severity, quoted};
use molang::{Expression, Part};

use super::expression::Purpose;
use super::reader::Reader;
use crate::codes;
use crate::command::CommandForm;

/// The most strings in one script.
const MAX_LINES: usize = 16_384;

/// A string of a script, which begins `offset` bytes into the string `node`.
struct Line<'d> {
    text: &'d str,
    offset: usize,
    node: Node<'d>,
}

/// Molang that runs for what it does, and the commands that stood among it.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// One for each string in a behaviour pack, and elsewhere at most one for them all.
    expressions: Box<[Expression]>,
    commands: Vec<Box<str>>,
}

impl Script {
    /// The Molang of a resource pack's script, joined into one program; `None` if there is none.
    pub fn expression(&self) -> Option<&Expression> {
        self.expressions.first()
    }

    /// All its Molang.
    pub fn expressions(&self) -> &[Expression] {
        &self.expressions
    }

    /// All its Molang, to be compiled; `None` if there is none.
    pub(crate) fn part(&self) -> Option<Part<'_>> {
        (!self.expressions.is_empty()).then_some(Part::Sequence(&self.expressions))
    }

    /// The full names of the variables that it assigns, with their members, each once.
    pub(crate) fn assigned_variables(&self) -> Box<[Box<str>]> {
        self.expression().into_iter().flat_map(Expression::writes).map(Box::from).collect()
    }

    /// The `/commands` and `@s events` of a behaviour pack, which are only handed to the host.
    pub fn commands(&self) -> impl ExactSizeIterator<Item = &str> {
        self.commands.iter().map(|command| &**command)
    }
}

/// The items of a list, or else the one value. `null` is none.
pub(crate) fn strings(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.items().chain((!node.is_array() && !node.is_null()).then_some(node))
}

impl Reader<'_> {
    /// A script. If it has a mistake, that is reported and the script is empty. In a behaviour pack
    /// only the string with the mistake is lost.
    pub fn script(&mut self, node: Node<'_>) -> Script {
        if self.is_behaviour() && node.items().len() <= MAX_LINES {
            return self
                .leniently("this string is skipped", |reader| reader.separate_strings(node));
        }
        let lines: Vec<_> = strings(node)
            .take(MAX_LINES + 1)
            .map(|node| Line { text: self.ok(node.str()).unwrap_or_default(), offset: 0, node })
            .collect();
        self.join(node, &lines)
    }

    /// A project's script: one string, with a line for each string of an animation file.
    pub fn script_of_lines(&mut self, node: Node<'_>) -> Script {
        let texts = self.ok(node.str()).unwrap_or_default().split('\n').take(MAX_LINES + 1);
        let lines = texts.scan(0, |next, text| {
            let offset = std::mem::replace(next, *next + text.len() + 1);
            Some(Line { text, offset, node })
        });
        self.join(node, &lines.collect::<Vec<_>>())
    }

    fn separate_strings(&mut self, list: Node<'_>) -> Script {
        let (mut expressions, mut commands) = (Vec::new(), Vec::new());
        for node in strings(list) {
            let Some(text) = self.ok(node.str()) else { continue };
            let own = self.join(node, &[Line { text, offset: 0, node }]);
            if let Some(text) = own.commands().find(|text| CommandForm::of(text).is_none()) {
                let message = format!("{} is neither a command nor an entity event", quoted(text));
                let warning =
                    node.diagnostic(codes::BAD_MOLANG, message).with_severity(Severity::Warning);
                self.report(warning.with_hint("write `/command` or `@s event`"));
            }
            expressions.extend(own.expressions);
            commands.extend(own.commands);
        }
        Script { expressions: expressions.into(), commands }
    }

    fn join(&mut self, script: Node<'_>, all: &[Line<'_>]) -> Script {
        if all.len() > MAX_LINES {
            let message = format!("a script has at most {MAX_LINES} strings");
            self.report(script.diagnostic(bedrock_json::codes::LIMIT, message));
            return Script::default();
        }
        let mut joined = String::new();
        let mut lines = Vec::new();
        let mut commands = Vec::new();
        for line @ &Line { text, .. } in all {
            if text.trim_start().starts_with(['/', '@']) {
                commands.push(text.trim().into());
            } else if !text.trim().is_empty() {
                lines.push((joined.len(), line));
                joined.push_str(text);
                joined.push_str(if text.trim_end().ends_with([';', '{']) { " " } else { "; " });
            }
        }
        let place = |span: std::ops::Range<usize>| -> Place {
            let (start, line) =
                lines[lines.partition_point(|&(start, ..)| start <= span.start) - 1];
            let within = |at: usize| line.offset + (at - start).min(line.text.len());
            line.node.place().within_string(within(span.start)..within(span.end))
        };
        let expression =
            if lines.is_empty() { None } else { self.parse(&joined, Purpose::Effect, place) };
        Script { expressions: expression.into_iter().collect(), commands }
    }
}
