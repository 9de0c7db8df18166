//! A controller as a Mermaid state diagram.

use std::fmt::{self, Display, Formatter, Write};

use blockrig::Controller;
use blockrig::json::printable;

use crate::text::shortened;

/// The characters of a name or a condition that are shown.
const LONGEST_LABEL: usize = 160;
/// Mermaid, Markdown and HTML all leave these alone between spaces.
const SAFE_OPERATORS: [&str; 6] = ["&&", "<", "<=", ">", ">=", "*"];

/// Displays a controller as a Mermaid `stateDiagram-v2`.
///
/// A state lists what it plays and how long it fades out. Where it has several ways out, they are
/// numbered in the order in which they are tried.
///
/// ```
/// let pack = blockrig::Pack::from_files(blockrig::demo::files());
/// let controller = pack.controller("controller.animation.triceratops.main")?;
/// let diagram = blockrig_preview::graph::StateDiagram::new(controller).to_string();
/// assert!(diagram.contains("s5 --> s0 : q.is_alive"));
/// # Ok::<(), blockrig::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct StateDiagram<'a>(&'a Controller);

impl<'a> StateDiagram<'a> {
    /// The diagram of a controller.
    pub fn new(controller: &'a Controller) -> Self {
        Self(controller)
    }
}

impl Display for StateDiagram<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let states = self.0.states();
        writeln!(out, "stateDiagram-v2\n    %% {}", Label(self.0.name()))?;
        for (id, state) in states.iter().enumerate() {
            writeln!(out, "    s{id} : {}", Label(state.name()))?;
            for entry in state.entries() {
                write!(out, "    s{id} : plays {}", Label(entry.name()))?;
                if let Some(weight) = entry.weight_text() {
                    write!(out, " × {}", Label(weight))?;
                }
                writeln!(out)?;
            }
            if state.fade_duration() > 0.0 {
                writeln!(out, "    s{id} : fades out in {} s", state.fade_duration())?;
            }
        }
        writeln!(out, "    [*] --> s{}", self.0.initial_state())?;
        for (id, state) in states.iter().enumerate() {
            for (rank, transition) in (1..).zip(state.transitions()) {
                write!(out, "    s{id} --> s{} : ", transition.target())?;
                if state.transitions().len() > 1 {
                    write!(out, "({rank}) ")?;
                }
                writeln!(out, "{}", Label(transition.condition_text()))?;
            }
        }
        Ok(())
    }
}

/// Displays text on one line, and escapes whatever Mermaid could take for syntax.
struct Label<'a>(&'a str);

impl Display for Label<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let line = self.0.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        let line = shortened(&line, LONGEST_LABEL);
        if line.is_empty() {
            return out.write_str("#34;#34;");
        }
        let mut previous: Option<&str> = None;
        for word in printable(&line).split(' ') {
            match previous {
                // Mermaid obeys `direction LR` anywhere in a line.
                Some(word) if word.to_ascii_lowercase().ends_with("direction") => {
                    out.write_str("#32;")?;
                }
                Some(_) => out.write_char(' ')?,
                None => {}
            }
            if previous.is_some() && SAFE_OPERATORS.contains(&word) {
                out.write_str(word)?;
            } else {
                write_word(out, word, previous.is_none())?;
            }
            previous = Some(word);
        }
        Ok(())
    }
}

fn write_word(out: &mut Formatter<'_>, word: &str, starts_line: bool) -> fmt::Result {
    for (at, character) in word.char_indices() {
        let (before, after) = (&word[..at], &word[at + character.len_utf8()..]);
        let is_plain = match character {
            // Markdown's emphasis, lists and bare links.
            '_' => {
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            }
            '+' | '-' => !(starts_line && before.is_empty()),
            '.' | ')' => {
                let ends_list_number =
                    starts_line && after.is_empty() && before.parse::<u64>().is_ok();
                !ends_list_number && !before.to_ascii_lowercase().ends_with("www")
            }
            _ => character.is_alphanumeric() || ",(!=?/'|…".contains(character),
        };
        if is_plain {
            out.write_char(character)?;
        } else {
            write!(out, "#{};", u32::from(character))?;
        }
    }
    Ok(())
}
