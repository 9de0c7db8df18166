//! How numbers, strings, objects and Molang values are spelt in JSON.

use std::io::{self, Write};

use blockrig::Value;
use blockrig::json::printable;
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

pub fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, TerminalSafe))?;
    out.write_all(b"\n")
}

/// Also escapes the characters that JSON allows but a terminal would obey.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if printable(text) == text {
            return out.write_all(text.as_bytes());
        }
        text.encode_utf16().try_for_each(|unit| match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') => out.write_all(&[byte]),
            _ => write!(out, "\\u{unit:04x}"),
        })
    }
}

/// The shortest spelling that reads back as the same `f32`. It is never `-0` or `null`.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub f32);

impl Number {
    /// JSON has no NaN or infinity, so those are shown as 0.
    pub fn shown(&self) -> f32 {
        if self.0.is_finite() { self.0 } else { 0.0 }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = self.shown();
        if number.fract() == 0.0 && number.abs() < 1e9 {
            serializer.serialize_i32(number as i32)
        } else {
            serializer.serialize_f32(number)
        }
    }
}

pub fn numbers<const N: usize>(vector: impl Into<[f32; N]>) -> [Number; N] {
    vector.into().map(Number)
}

/// An object whose members keep their order.
#[derive(Debug)]
pub struct Object<'a, T>(Vec<(&'a str, T)>);

impl<T> Default for Object<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'a, T> FromIterator<(&'a str, T)> for Object<'a, T> {
    fn from_iter<I: IntoIterator<Item = (&'a str, T)>>(members: I) -> Self {
        Self(Vec::from_iter(members))
    }
}

impl<T: Serialize> Serialize for Object<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// A resource is its name, an entity is a string too, and a struct is an object.
#[derive(Debug)]
pub struct MolangValue<'a>(pub Value<'a>);

impl Serialize for MolangValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Value::String(text) | Value::Resource(text) => serializer.serialize_str(text),
            Value::Entity(_) => serializer.collect_str(&self.0),
            Value::Array(items) => serializer.collect_seq(items.iter().cloned().map(Self)),
            Value::Struct(members) => serializer
                .collect_map(members.iter().map(|(name, value)| (name, Self(value.clone())))),
            other => Number(other.to_number()).serialize(serializer),
        }
    }
}
