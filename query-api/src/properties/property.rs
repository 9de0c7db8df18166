//! One declared property: its type, and its default.

use std::ops::RangeInclusive;
use std::sync::Arc;

use molang::internal::{quoted, refusal};
use molang::{Error, ErrorKind, Expression, Value, finite_or_zero};

/// The values that a [`Property`] can hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PropertyType {
    /// 0 or 1.
    Bool,
    /// A whole number in a range. Molang's numbers are `f32`, and so are exact up to 2^24.
    Int(RangeInclusive<i32>),
    /// A number in a range.
    Float(RangeInclusive<f32>),
    /// One of these strings, whose case counts.
    Enum(Arc<[Box<str>]>),
}

/// A property as an entity declares it. [`Properties`](super::Properties) gives it a value.
///
/// ```
/// use bedrock_query_api::{Property, PropertyType};
///
/// let level = Property::new("demo:level", PropertyType::Int(0..=5))?;
/// assert_eq!(level.cast(3.75)?, 3.into());
/// assert_eq!(level.cast(40)?, 5.into());
/// assert!(level.cast("high").is_err());
/// # Ok::<(), molang::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Property {
    name: Box<str>,
    value_type: PropertyType,
    /// It serves if there is no `default_expression`.
    default: Value<'static>,
    default_expression: Option<Arc<Expression>>,
    is_synced: bool,
}

impl PropertyType {
    /// An enum of these values.
    pub fn enumeration(values: impl IntoIterator<Item = impl Into<Box<str>>>) -> Self {
        Self::Enum(values.into_iter().map(Into::into).collect())
    }

    /// Makes any value one of this type, which must have some. That is an enum's first, if it is
    /// none of the others.
    pub(super) fn coerce(&self, value: &Value<'_>) -> Value<'_> {
        // Adding 0 turns -0 into 0.
        let within = |number: f32, low, high| Value::from(number.clamp(low, high) + 0.0);
        let number = finite_or_zero(value.to_number());
        match self {
            Self::Bool if matches!(value, Value::Number(_)) => (number != 0.0).into(),
            Self::Bool => value.is_true().into(),
            Self::Int(range) => within(number.trunc(), *range.start() as f32, *range.end() as f32),
            Self::Float(range) => within(number, *range.start(), *range.end()),
            Self::Enum(values) => find(values, value).unwrap_or(&values[0]).into(),
        }
    }

    /// The strings of an enum, and none for another type.
    pub(super) fn strings(&self) -> &[Box<str>] {
        if let Self::Enum(values) = self { values } else { &[] }
    }
}

impl Property {
    /// A property that is not synced, and whose default is 0 clamped to its range, or its first value.
    ///
    /// It fails if the name is blank, if a range is empty or not finite, or if an enum has no values.
    pub fn new(name: &str, value_type: PropertyType) -> Result<Self, Error> {
        let fault = match &value_type {
            _ if name.trim().is_empty() => "has no name",
            PropertyType::Int(range) if range.is_empty() => "has an empty range",
            PropertyType::Float(range) if range.is_empty() => "has an empty range",
            PropertyType::Float(range)
                if !range.start().is_finite() || !range.end().is_finite() =>
            {
                "has a range that is not finite"
            }
            PropertyType::Enum(values) if values.is_empty() => "has no values",
            _ => {
                let default = value_type.coerce(&Value::default()).into_owned();
                let name = name.into();
                return Ok(Self {
                    name,
                    value_type,
                    default,
                    default_expression: None,
                    is_synced: false,
                });
            }
        };
        Err(refusal(ErrorKind::Misuse, &format!("the property {} {fault}", quoted(name))))
    }

    /// The same, with this default. A number is cast and clamped, and anything that is not among
    /// an enum's values is its first.
    #[must_use]
    pub fn with_default<'v>(self, value: impl Into<Value<'v>>) -> Self {
        let default = self.value_type.coerce(&value.into()).into_owned();
        Self { default, default_expression: None, ..self }
    }

    /// The same, with a default that is evaluated once for each entity, and is then taken as
    /// [`with_default`](Self::with_default) takes a value.
    #[must_use]
    pub fn with_default_expression(self, expression: Expression) -> Self {
        Self { default_expression: Some(Arc::new(expression)), ..self }
    }

    /// The same, saying whether the game sends it to clients. That is its `client_sync`.
    #[must_use]
    pub fn with_sync(self, is_synced: bool) -> Self {
        Self { is_synced, ..self }
    }

    /// Its name, such as `minecraft:climate_variant`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values that it can hold.
    pub fn value_type(&self) -> &PropertyType {
        &self.value_type
    }

    /// Whether the game sends it to clients.
    pub fn is_synced(&self) -> bool {
        self.is_synced
    }

    /// What it holds when it is set to `value`. A number is cast and clamped, and one that is not
    /// finite is 0.
    ///
    /// It fails if an enum is given anything but one of its values, or another type anything but a number.
    pub fn cast<'v>(&self, value: impl Into<Value<'v>>) -> Result<Value<'_>, Error> {
        let value = value.into();
        match (&self.value_type, &value) {
            (PropertyType::Enum(values), _) => {
                find(values, &value).map(Value::from).ok_or_else(|| self.refuse(&value))
            }
            (other, Value::Number(_)) => Ok(other.coerce(&value)),
            _ => Err(self.refuse(&value)),
        }
    }

    pub(super) fn default(&self) -> Value<'_> {
        self.default.borrowed()
    }

    pub(super) fn default_expression(&self) -> Option<&Expression> {
        self.default_expression.as_deref()
    }

    #[cold]
    fn refuse(&self, value: &Value<'_>) -> Error {
        /// As many values as the game allows are listed.
        const LISTED: usize = 16;
        let values = self.value_type.strings();
        let listed =
            Vec::from_iter(values.iter().take(LISTED).map(|value| quoted(value))).join(", ");
        let wanted = match values.len() {
            0 => "a number".to_owned(),
            1..=LISTED => format!("one of {listed}"),
            _ => format!("one of {listed} and more"),
        };
        let given = value.as_str().map_or_else(|| quoted(&value.to_string()), quoted);
        let message =
            format!("the property {} holds {wanted}, and not {given}", quoted(&self.name));
        refusal(ErrorKind::WrongType, &message)
    }
}

fn find<'a>(values: &'a [Box<str>], value: &Value<'_>) -> Option<&'a str> {
    let Value::String(text) = value else { return None };
    values.iter().map(|known| &**known).find(|known| known == text)
}
