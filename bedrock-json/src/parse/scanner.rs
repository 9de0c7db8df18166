//! The tokens of JSON: blanks, strings, numbers and words.

use super::fault::{Cause, Fault};
use crate::escape;
use crate::tape::Kind;

/// Fifteen digits are exact in an `f64`, as is each of these, so one division rounds correctly.
const POWERS_OF_TEN: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// A cursor in the text of a file.
pub(super) struct Scanner<'t> {
    pub text: &'t str,
    pub at: usize,
}

impl<'t> Scanner<'t> {
    #[inline]
    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The byte at the cursor, or 0 at the end, since no token has that either.
    #[inline]
    fn byte(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.byte() == byte;
        self.at += usize::from(found);
        found
    }

    pub fn fault(&self, cause: Cause) -> Fault {
        Fault { at: self.at, cause }
    }

    /// Moves past blanks and comments to the next token, and gives its first byte.
    #[inline(always)]
    pub fn peek(&mut self) -> u8 {
        loop {
            match self.byte() {
                byte if byte > b'/' || byte == b'"' || byte == b',' => return byte,
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'\n' => {
                    self.at += 1;
                    self.skip_indentation();
                }
                b'/' => match comment_length(&self.text[self.at..]) {
                    Some(length) => self.at += length,
                    None => return b'/',
                },
                byte => return byte,
            }
        }
    }

    /// Half of a typical file is indentation, so it is skipped sixteen bytes at a time.
    #[inline(always)]
    fn skip_indentation(&mut self) {
        while let Some(&chunk @ [blank @ (b' ' | b'\t'), ..]) = self.rest().first_chunk::<16>() {
            let differences = u128::from_le_bytes(chunk) ^ u128::from_le_bytes([blank; 16]);
            self.at += differences.trailing_zeros() as usize / 8;
        }
    }

    /// Reads `true`, `false` or `null`.
    pub fn word(&mut self) -> Result<Kind, Fault> {
        let (word, kind) =
            [("true", Kind::Bool(true)), ("false", Kind::Bool(false)), ("null", Kind::Null)]
                .into_iter()
                .find(|(word, _)| self.rest().starts_with(word.as_bytes()))
                .ok_or(self.fault(Cause::NoValue))?;
        self.at += word.len();
        Ok(kind)
    }

    /// Reads the string at the cursor. If it has escapes or tabs or line breaks, its text is
    /// appended to `unescaped`.
    #[inline(always)]
    pub fn string(&mut self, unescaped: &mut String) -> Result<Kind, Fault> {
        let quote = self.at;
        self.at += 1;
        self.skip_verbatim();
        if self.eat(b'"') {
            return Ok(Kind::Verbatim);
        }
        let (end, kind) = Self { text: self.text, at: quote }.escaped_string(unescaped)?;
        self.at = end;
        Ok(kind)
    }

    /// Takes a cursor of its own, so that the parser's can stay in a register.
    #[cold]
    fn escaped_string(mut self, unescaped: &mut String) -> Result<(usize, Kind), Fault> {
        let unclosed = self.fault(Cause::UnclosedString);
        let start = unescaped.len() as u32;
        self.at += 1;
        loop {
            let verbatim_start = self.at;
            self.skip_verbatim();
            unescaped.push_str(&self.text[verbatim_start..self.at]);
            match self.rest().first() {
                Some(b'"') => {
                    return Ok((self.at + 1, Kind::Escaped { start, end: unescaped.len() as u32 }));
                }
                Some(b'\\') => {
                    let (character, length) =
                        escape::decode(self.rest()).ok_or(self.fault(Cause::BadEscape))?;
                    unescaped.push(character);
                    self.at += length;
                }
                // The game takes these as they are, and authors lay out long Molang with them.
                Some(&blank @ (b'\n' | b'\r' | b'\t')) => {
                    unescaped.push(char::from(blank));
                    self.at += 1;
                }
                None => return Err(unclosed),
                Some(_) => return Err(self.fault(Cause::ControlInString)),
            }
        }
    }

    #[inline(always)]
    fn skip_verbatim(&mut self) {
        while !matches!(self.byte(), b'"' | b'\\' | ..b' ') {
            self.at += 1;
        }
    }

    /// Reads the number at the cursor.
    #[inline(always)]
    pub fn number(&mut self) -> Result<f64, Fault> {
        let start = self.at;
        let malformed = self.fault(Cause::BadNumber);
        let is_negative = self.eat(b'-');
        let starts_with_zero = self.byte() == b'0';
        let mut mantissa = 0;
        let whole_digits = self.digits(&mut mantissa);
        if whole_digits == 0 || starts_with_zero && whole_digits > 1 {
            return Err(malformed);
        }
        let mut decimals = 0;
        if self.eat(b'.') {
            decimals = self.digits(&mut mantissa);
            if decimals == 0 {
                return Err(malformed);
            }
        }
        if matches!(self.byte(), b'e' | b'E') {
            self.at += 1;
            self.at += usize::from(matches!(self.byte(), b'+' | b'-'));
            self.digits(&mut 0);
        } else if whole_digits + decimals < POWERS_OF_TEN.len() {
            let magnitude = mantissa as f64 / POWERS_OF_TEN[decimals];
            return Ok(if is_negative { -magnitude } else { magnitude });
        }
        self.text[start..self.at].parse().map_err(|_| malformed)
    }

    /// Appends a run of digits to `value`, and counts them.
    #[inline(always)]
    fn digits(&mut self, value: &mut i64) -> usize {
        let start = self.at;
        while let digit @ b'0'..=b'9' = self.byte() {
            *value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            self.at += 1;
        }
        self.at - start
    }
}

/// The length of the comment that `text` starts with, unless there is none or it is never closed.
#[cold]
fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find(['\n', '\r']).unwrap_or(text.len()));
    }
    Some(text.strip_prefix("/*")?.find("*/")? + "/**/".len())
}
