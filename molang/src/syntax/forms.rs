//! An expression in the user's own `serde` types, in the forms that packs write.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::language::Language;
use super::tree::Origin;
use super::{Expression, MAX_LENGTH, Span, parse};
use crate::Error;

/// Binary formats cannot tell one form from another, so there each has its variant's number. Their
/// order is a stored format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Form<'a> {
    Text(Cow<'a, str>),
    Boolean(bool),
    Integer(i64),
    Float(f64),
    List(Vec<Cow<'a, str>>),
}

/// Writes the number, Boolean, string or list that it was read from. The version and dialect are not
/// written.
impl Serialize for Expression {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let text = self.text();
        let form = match self.origin.as_deref() {
            Some(&Origin::Boolean(flag)) => Form::Boolean(flag),
            Some(&Origin::Integer(number)) => Form::Integer(number),
            Some(&Origin::Float(number)) => Form::Float(number),
            Some(Origin::List(items)) => {
                Form::List(items.iter().map(|item| text[item.range()].into()).collect())
            }
            None => match self.as_number().filter(|_| self.is_from_number) {
                // The short spelling is kept unless rounding twice would change the number.
                Some(number) => {
                    let short = text.parse().ok().filter(|&short: &f64| short as f32 == number);
                    Form::Float(short.unwrap_or(number.into()))
                }
                None => Form::Text(text.into()),
            },
        };
        match form {
            _ if !to.is_human_readable() => form.serialize(to),
            Form::Text(text) => text.serialize(to),
            Form::Boolean(flag) => flag.serialize(to),
            Form::Integer(number) => number.serialize(to),
            Form::Float(number) => number.serialize(to),
            Form::List(items) => items.serialize(to),
        }
    }
}

/// Reads a number, a Boolean, a string or a list of statements, in the plain language at the newest
/// version. For any other, an [`Environment`](crate::Environment) is a [`DeserializeSeed`].
impl<'de> Deserialize<'de> for Expression {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Language::default().deserialize(from)
    }
}

impl<'de> DeserializeSeed<'de> for &Language {
    type Value = Expression;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Expression, D::Error> {
        if from.is_human_readable() {
            return from.deserialize_any(AnyForm(self));
        }
        Form::deserialize(from)?.read(self)
    }
}

impl Form<'_> {
    fn read<E: de::Error>(self, language: &Language) -> Result<Expression, E> {
        let (expression, origin) = match self {
            Self::Text(text) => return parse(language, &text).map_err(E::custom),
            Self::List(items) => return parse_list(language, &items).map_err(E::custom),
            Self::Boolean(flag) => {
                (parse(language, &flag.to_string()).map_err(E::custom)?, Origin::Boolean(flag))
            }
            Self::Integer(number) => ((number as f32).into(), Origin::Integer(number)),
            Self::Float(number) => ((number as f32).into(), Origin::Float(number)),
        };
        Ok(Expression { origin: Some(origin.into()), language: language.clone(), ..expression })
    }
}

/// Mojang splits one statement over several items, so they are first read as one text. Other packs
/// leave out the `;` after each.
fn parse_list(language: &Language, items: &[Cow<'_, str>]) -> Result<Expression, Error> {
    let joined = |separator: fn(&str) -> &'static str| {
        let (mut text, mut spans) = (String::new(), Vec::new());
        for (index, item) in items.iter().enumerate() {
            text.extend(items[..index].last().map(|previous| separator(previous)));
            spans.push(Span::new(text.len()..text.len() + item.len()));
            text.push_str(item);
        }
        let origin = Some(Origin::List(spans.into()).into());
        parse(language, &text).map(|expression| Expression { origin, ..expression })
    };
    let close = |item: &str| match item.trim_end().bytes().last() {
        Some(last) if last.is_ascii_alphanumeric() || b"_')]}".contains(&last) => ";\n",
        _ => "\n",
    };
    joined(|_| "\n").or_else(|_| joined(close))
}

/// It parses while it visits, so that the format can add its own place to an error.
struct AnyForm<'a>(&'a Language);

impl<'de> Visitor<'de> for AnyForm<'_> {
    type Value = Expression;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Molang: a number, a Boolean, a string or a list of statements")
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Self::Value, E> {
        Form::Boolean(flag).read(self.0)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        Form::Integer(number).read(self.0)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        number.try_into().map_or(Form::Float(number as f64), Form::Integer).read(self.0)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
        Form::Float(number).read(self.0)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Form::Text(text.into()).read(self.0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let (mut items, mut length) = (Vec::new(), 0);
        while let Some(item) = list.next_element::<String>()? {
            if length + item.len() > MAX_LENGTH {
                let most = MAX_LENGTH / 1024;
                return Err(de::Error::custom(format_args!("the list is longer than {most} KB")));
            }
            length += item.len() + 1;
            items.push(item.into());
        }
        Form::List(items).read(self.0)
    }
}
