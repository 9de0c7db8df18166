//! The commands and entity events that stand among the Molang of a script.

/// What a script's string asks of a server. It is never executed here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Command<'a> {
    /// A command such as `/say hi`, without its slash.
    Slash(&'a str),
    /// The name of the event that `@s name` raises on the entity itself.
    EntityEvent(&'a str),
}

/// Which [`Command`] a text is, and where that starts in it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CommandForm {
    Slash,
    EntityEvent { start: u32 },
}

impl CommandForm {
    /// `None` if a trimmed text is neither, as `@e name` is.
    pub fn of(text: &str) -> Option<Self> {
        if text.starts_with('/') {
            return Some(Self::Slash);
        }
        let name = text.strip_prefix("@s")?.strip_prefix(char::is_whitespace)?.trim_start();
        Some(Self::EntityEvent { start: (text.len() - name.len()).try_into().ok()? })
    }

    /// The command in the text that this was made from.
    pub fn read(self, text: &str) -> Command<'_> {
        match self {
            Self::Slash => Command::Slash(&text[1..]),
            Self::EntityEvent { start } => Command::EntityEvent(&text[start as usize..]),
        }
    }
}
