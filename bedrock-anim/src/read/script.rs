//! Scripts: a string, or a list of strings that make one program.

use bedrock_json::{Node, Place};
use molang::Expression;

use super::{Purpose, Reader};

/// Molang that runs for what it does, and the commands that stood among it.
#[derive(Clone, Debug, Default)]
pub struct Script {
    expression: Option<Box<Expression>>,
    commands: Vec<Box<str>>,
}

impl Script {
    /// The Molang, joined into one program; `None` if there is none.
    pub fn expression(&self) -> Option<&Expression> {
        self.expression.as_deref()
    }

    /// The `/commands` and `@s events` of a behaviour pack, which are only handed to the host.
    pub fn commands(&self) -> impl ExactSizeIterator<Item = &str> {
        self.commands.iter().map(|command| &**command)
    }
}

impl Reader<'_> {
    /// A script. If it has a mistake, that is reported and the script is empty.
    pub fn script(&mut self, node: Node<'_>) -> Script {
        /// The most strings in one script.
        const MAX_LINES: usize = 16_384;
        if node.items().len() > MAX_LINES {
            let message = format!("a script has at most {MAX_LINES} strings");
            self.report(node.diagnostic(bedrock_json::codes::LIMIT, message));
            return Script::default();
        }
        let (mut joined, mut lines, mut commands) = (String::new(), Vec::new(), Vec::new());
        for line in node.items().chain((!node.is_array() && !node.is_null()).then_some(node)) {
            let Some(text) = self.ok(line.str()) else { continue };
            if text.trim_start().starts_with(['/', '@']) {
                commands.push(text.trim().into());
            } else if !text.trim().is_empty() {
                lines.push((joined.len(), text.len(), line));
                joined.push_str(text);
                joined.push_str(if text.trim_end().ends_with([';', '{']) { " " } else { "; " });
            }
        }
        let place = |span: std::ops::Range<usize>| -> Place {
            let (start, length, line) =
                lines[lines.partition_point(|&(start, ..)| start <= span.start) - 1];
            line.place()
                .within_string((span.start - start).min(length)..(span.end - start).min(length))
        };
        let expression =
            if lines.is_empty() { None } else { self.parse(&joined, Purpose::Effect, place) };
        Script { expression: expression.map(Box::new), commands }
    }
}
