//! What both modules share: Molang values, rules and offsets as JavaScript has them.

mod value;

use serde::Deserialize;
use tsify::Tsify;

pub use self::value::{from_js, to_js};

/// Whose behaviour to follow: that of the mods, of a Bedrock pack, or of the game's servers, in which an
/// unset variable also ends its expression.
#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Rules {
    Mod,
    BedrockPack,
    Game,
}

impl From<Rules> for molang::Rules {
    fn from(rules: Rules) -> Self {
        match rules {
            Rules::Mod => Self::Mod,
            Rules::BedrockPack => Self::BedrockPack,
            Rules::Game => Self::Game,
        }
    }
}

/// A byte offset of `text` in UTF-16 units, by which JavaScript indexes strings.
pub fn utf16_offset(text: &str, byte: usize) -> usize {
    let before = &text[..text.floor_char_boundary(byte)];
    if before.is_ascii() { before.len() } else { before.encode_utf16().count() }
}
