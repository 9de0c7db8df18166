//! Reading a node as the type that its place calls for.

use super::{Items, Members, Node, Value};
use crate::nearest::nearest;
use crate::printable::clipped;
use crate::{Diagnostic, codes, quoted};

/// Each of these fails with [`codes::WRONG_TYPE`] on a value of another type.
impl<'d> Node<'d> {
    /// The value of `true` or `false`.
    #[inline]
    pub fn bool(self) -> Result<bool, Diagnostic> {
        self.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// The value of a number that is finite as an `f32`.
    #[inline]
    pub fn f32(self) -> Result<f32, Diagnostic> {
        self.as_f32().ok_or_else(|| match self.value() {
            Value::Number(_) => self.expected("a number between -3.4e38 and 3.4e38"),
            _ => self.expected("a number"),
        })
    }

    /// The values of an array of exactly `N` numbers.
    #[inline]
    pub fn f32s<const N: usize>(self) -> Result<[f32; N], Diagnostic> {
        if !self.is_array() || self.items().len() != N {
            return Err(self.expected(&format!("an array of {N} numbers")));
        }
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(self.items()) {
            *number = item.f32()?;
        }
        Ok(numbers)
    }

    /// The text of a string.
    #[inline]
    pub fn str(self) -> Result<&'d str, Diagnostic> {
        self.as_str().ok_or_else(|| self.expected("a string"))
    }

    /// The items of an array.
    #[inline]
    pub fn array(self) -> Result<Items<'d>, Diagnostic> {
        if self.is_array() { Ok(self.items()) } else { Err(self.expected("an array")) }
    }

    /// The members of an object.
    #[inline]
    pub fn object(self) -> Result<Members<'d>, Diagnostic> {
        if self.is_object() { Ok(self.members()) } else { Err(self.expected("an object")) }
    }

    /// The member of an object with exactly this key, or else a [`codes::MISSING_FIELD`] error.
    pub fn require(self, key: &str) -> Result<Node<'d>, Diagnostic> {
        let names = self.object()?.map(|member| member.name);
        self.get(key).ok_or_else(|| {
            let message = format!("the key {} is missing", quoted(key));
            let alike = nearest(key, names).first().copied();
            match self.members().find(|member| Some(member.name) == alike) {
                Some(alike) => {
                    let hint = format!("is {} meant to be it?", quoted(alike.name));
                    alike.key.diagnostic(codes::MISSING_FIELD, message).with_hint(hint)
                }
                None => self.diagnostic(codes::MISSING_FIELD, message),
            }
        })
    }

    /// The error "expected `what`, found" this value.
    #[cold]
    pub fn expected(self, what: &str) -> Diagnostic {
        let found = match self.value() {
            Value::Null => "null".to_owned(),
            Value::Bool(value) => value.to_string(),
            Value::Number(_) => format!("the number {}", clipped(self.place().text())),
            Value::String(text) => format!("the string {}", quoted(text)),
            Value::Array(items) => match items.len() {
                0 => "an empty array".to_owned(),
                1 => "an array of 1 item".to_owned(),
                len => format!("an array of {len} items"),
            },
            Value::Object(_) => "an object".to_owned(),
        };
        self.diagnostic(codes::WRONG_TYPE, format!("expected {what}, found {found}"))
    }
}
