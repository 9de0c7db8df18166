//! What both modules share: Molang values, objects, rules, indices and offsets as JavaScript has them.

mod object;
mod value;

use js_sys::RangeError;
use serde::Deserialize;
use tsify::Tsify;

pub use self::object::{fields_of, object_with};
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

/// An index or a count. A parameter of an integer type would take NaN or a fraction in silence.
pub fn whole_number(number: f64, what: &str) -> Result<usize, RangeError> {
    if number >= 0.0 && number.fract() == 0.0 {
        return Ok(number as usize);
    }
    Err(RangeError::new(&format!("{what} must be a whole number, and not negative")))
}
