//! A project's variable placeholders: bare words that stand for Molang, such as `degrees=180`.

use std::borrow::Cow;

use bedrock_json::NameMap;

/// The longest that a placeholder may be once expanded, so that a short file stays small.
const MAX_BYTES: usize = 256;

/// How the controls of the editor's preview are written. Each is 0 when a project is opened.
const CONTROLS: [&str; 3] = ["slider(", "toggle(", "impulse("];

#[derive(Debug)]
pub(crate) struct Placeholders(NameMap<String>);

impl Placeholders {
    /// From lines of `name = value`, each of which may use the earlier ones. Names with a dot only
    /// give queries and variables a value in the editor's preview, so they are left to the host.
    ///
    /// Blockbench's own word `time` is the clip's time, unless a line defines it.
    pub fn new(lines: &str) -> Self {
        let mut all = Self(NameMap::from_iter([("time", "query.anim_time".to_owned())]));
        for (name, value) in lines.lines().filter_map(|line| line.split_once('=')) {
            let (name, value) = (name.trim(), value.trim().trim_end_matches(';'));
            let is_control = CONTROLS.iter().any(|control| value.starts_with(control));
            let value = all.expand(if is_control { "0" } else { value });
            let is_word = name.starts_with(|first: char| !first.is_ascii_digit())
                && name.chars().all(|own| is_in_name(own) && own != '.');
            if is_word && value.len() <= MAX_BYTES {
                all.0.insert(name, format!("({value})"));
            }
        }
        all
    }

    /// The text with each placeholder outside its strings replaced. It is borrowed if it has none.
    pub fn expand<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mut expanded = String::new();
        let mut copied = 0;
        let mut start = 0;
        let mut is_quoted = false;
        for piece in text.split_inclusive(|own| !is_in_name(own)) {
            let word = piece.trim_end_matches(|own| !is_in_name(own));
            if let Some(value) = self.0.get(word).filter(|_| !is_quoted) {
                expanded.extend([&text[copied..start], value]);
                copied = start + word.len();
            }
            // No expression may be this long, so parsing refuses it whatever follows.
            if expanded.len() > 1 << 20 {
                break;
            }
            is_quoted ^= piece.ends_with('\'');
            start += piece.len();
        }
        if copied == 0 { text.into() } else { (expanded + &text[copied..]).into() }
    }
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.')
}
