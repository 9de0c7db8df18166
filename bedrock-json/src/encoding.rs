//! From a file's bytes to its text.

const BYTE_ORDER_MARK: char = '\u{feff}';

/// How a file's text was stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    MarkedUtf8,
    Utf16,
}

/// Text without its byte order mark, and what decoding it found.
#[derive(Debug, Default)]
pub(crate) struct Decoded {
    pub text: String,
    pub encoding: Encoding,
    /// The offsets, ascending, of the U+FFFD that stand in for undecodable bytes.
    pub strays: Vec<u32>,
}

impl Decoded {
    pub fn from_text(mut text: String) -> Self {
        if !text.starts_with(BYTE_ORDER_MARK) {
            return Self { text, ..Self::default() };
        }
        text.remove(0);
        Self { text, encoding: Encoding::MarkedUtf8, strays: Vec::new() }
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        // JSON starts with an ASCII character, so a zero beside it gives unmarked UTF-16 away.
        match bytes.as_slice() {
            [0xff, 0xfe, rest @ ..] => Self::from_utf16(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => Self::from_utf16(rest, u16::from_be_bytes),
            [1..=0x7f, 0, ..] => Self::from_utf16(&bytes, u16::from_le_bytes),
            [0, 1..=0x7f, ..] => Self::from_utf16(&bytes, u16::from_be_bytes),
            _ => String::from_utf8(bytes)
                .map_or_else(|error| Self::from_broken_utf8(error.as_bytes()), Self::from_text),
        }
    }

    fn from_broken_utf8(bytes: &[u8]) -> Self {
        let (encoding, bytes) = match bytes {
            [0xef, 0xbb, 0xbf, rest @ ..] => (Encoding::MarkedUtf8, rest),
            _ => (Encoding::Utf8, bytes),
        };
        let mut decoded = Self { encoding, ..Self::default() };
        for chunk in bytes.utf8_chunks() {
            decoded.text.push_str(chunk.valid());
            if !chunk.invalid().is_empty() {
                decoded.push_stray();
            }
        }
        decoded
    }

    fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Self {
        let mut decoded = Self { encoding: Encoding::Utf16, ..Self::default() };
        let (pairs, odd_byte) = bytes.as_chunks();
        for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
            match character {
                Ok(character) => decoded.text.push(character),
                Err(_) => decoded.push_stray(),
            }
        }
        if !odd_byte.is_empty() {
            decoded.push_stray();
        }
        decoded
    }

    fn push_stray(&mut self) {
        self.strays.push(self.text.len() as u32);
        self.text.push(char::REPLACEMENT_CHARACTER);
    }
}
