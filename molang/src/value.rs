//! Values as the host sees them.

use std::borrow::Cow;
use std::fmt;

/// How deep structs and arrays may nest in a state, which lets every walk of one recurse.
pub(crate) const MAX_VALUE_DEPTH: usize = 64;

/// What an expression gives, and what a name holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A number. Booleans are 0 and 1.
    Number(f32),
    /// A string. It keeps its case, which counts in a comparison only under [the game's rules](crate::Rules).
    String(Cow<'a, str>),
    /// A reference such as `texture.red`, by its full lower-case name.
    Resource(Cow<'a, str>),
    /// Members by lower-case name.
    Struct(Vec<(Cow<'a, str>, Value<'a>)>),
    /// An array of the host's.
    Array(Vec<Value<'a>>),
    /// A reference to an entity, whose variables and queries `->` asks the [`Host`](crate::Host) for.
    Entity(EntityId),
}

/// The host's own number for an entity, such as the bits of its handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(u64);

impl EntityId {
    /// Any numbering will do.
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// The number that it was made from.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// A state keeps a reference as the text of its number, and so compares, collects and moves it
    /// as it does a string.
    pub(crate) fn with_text<T>(self, work: impl FnOnce(&str) -> T) -> T {
        let digit = |at: usize| b"0123456789abcdef"[(self.0 >> (60 - 4 * at)) as usize % 16];
        work(str::from_utf8(&std::array::from_fn::<_, 16, _>(digit)).unwrap_or_default())
    }

    pub(crate) fn from_text(text: &str) -> Self {
        Self(u64::from_str_radix(text, 16).unwrap_or_default())
    }
}

impl<'a> Value<'a> {
    /// The reference with this full name, such as `Texture.red`.
    pub fn resource(name: &str) -> Self {
        Self::Resource(name.to_ascii_lowercase().into())
    }

    /// The number, or 0 for any other value, as in Molang's arithmetic.
    #[inline]
    pub fn to_number(&self) -> f32 {
        match *self {
            Self::Number(number) => number,
            _ => 0.0,
        }
    }

    /// The text of a string, or the name of a resource.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::Resource(text) => Some(text),
            _ => None,
        }
    }

    /// The entity that it refers to.
    pub fn as_entity(&self) -> Option<EntityId> {
        if let Self::Entity(entity) = *self { Some(entity) } else { None }
    }

    /// Whether Molang takes it as true: anything but 0 and `''`.
    pub fn is_true(&self) -> bool {
        match self {
            Self::Number(number) => *number != 0.0,
            Self::String(text) => !text.is_empty(),
            _ => true,
        }
    }

    /// The same value, borrowing its text from this one.
    pub fn borrowed(&self) -> Value<'_> {
        match self {
            Self::String(text) => Value::String(Cow::Borrowed(text)),
            Self::Resource(name) => Value::Resource(Cow::Borrowed(name)),
            other => other.clone(),
        }
    }

    /// The same value, borrowing nothing.
    pub fn into_owned(self) -> Value<'static> {
        let own = |text: Cow<'a, str>| Cow::Owned(text.into_owned());
        match self {
            Self::Number(number) => Value::Number(number),
            Self::String(text) => Value::String(own(text)),
            Self::Resource(name) => Value::Resource(own(name)),
            Self::Struct(members) => Value::Struct(
                members.into_iter().map(|(name, value)| (own(name), value.into_owned())).collect(),
            ),
            Self::Array(items) => Value::Array(items.into_iter().map(Self::into_owned).collect()),
            Self::Entity(entity) => Value::Entity(entity),
        }
    }

    /// Whether its structs and arrays nest at most `depth` deep.
    pub(crate) fn fits_depth(&self, depth: usize) -> bool {
        match self {
            Self::Struct(members) => {
                depth > 0 && members.iter().all(|(_, member)| member.fits_depth(depth - 1))
            }
            Self::Array(items) => depth > 0 && items.iter().all(|item| item.fits_depth(depth - 1)),
            _ => true,
        }
    }

    /// The member at a dotted path, or the value itself if that is empty.
    pub(crate) fn member(&self, path: &str) -> Option<&Self> {
        path.split_terminator('.').try_fold(self, |value, wanted| {
            let Self::Struct(members) = value else { return None };
            members.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, own)| own)
        })
    }

    /// The member at a dotted path. It and the structs on the way are made if need be.
    pub(crate) fn member_mut(&mut self, path: &str) -> &mut Self {
        path.split_terminator('.').fold(self, |value, name| {
            if !matches!(value, Self::Struct(_)) {
                *value = Self::Struct(Vec::new());
            }
            let Self::Struct(members) = value else { unreachable!("it was just made a struct") };
            let position = members.iter().position(|(known, _)| known.eq_ignore_ascii_case(name));
            let position = position.unwrap_or_else(|| {
                members.push((name.to_owned().into(), Self::default()));
                members.len() - 1
            });
            &mut members[position].1
        })
    }

    /// `stored`, with this default wherever it, or a member of it, is unset.
    pub(crate) fn beneath<'b>(&'b self, stored: Option<Value<'b>>) -> Value<'b> {
        match (self, stored) {
            (Self::Struct(defaults), Some(Value::Struct(mut members))) => {
                for (name, default) in defaults {
                    match members.iter_mut().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
                        Some((_, own)) => *own = default.beneath(Some(std::mem::take(own))),
                        None => members.push((Cow::Borrowed(name), default.borrowed())),
                    }
                }
                Value::Struct(members)
            }
            (_, stored) => stored.unwrap_or_else(|| self.borrowed()),
        }
    }

    /// As `==`, but a number is the same as only its own bits.
    pub(crate) fn is_same(&self, other: &Value<'_>) -> bool {
        match (self, other) {
            (Self::Number(a), Value::Number(b)) => a.to_bits() == b.to_bits(),
            _ => self == other,
        }
    }

    /// Whether a compiler can hold it as a constant: it has no struct, and is not too deep.
    pub(crate) fn is_constant(&self, depth: usize) -> bool {
        match self {
            Self::Struct(_) => false,
            Self::Array(items) => depth > 0 && items.iter().all(|item| item.is_constant(depth - 1)),
            _ => true,
        }
    }

    /// Whether two values are the same key of a query. Keys ignore case under any rules.
    pub(crate) fn matches(&self, other: &Value<'_>) -> bool {
        match (self, other) {
            (Self::String(a), Value::String(b)) => a.eq_ignore_ascii_case(b),
            (Self::Resource(a), Value::Resource(b)) => a == b,
            (Self::Number(a), Value::Number(b)) => a == b,
            _ => !self.is_true() && !other.is_true(),
        }
    }
}

impl Default for Value<'_> {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

impl From<f32> for Value<'_> {
    #[inline]
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<f64> for Value<'_> {
    #[inline]
    fn from(number: f64) -> Self {
        Self::Number(number as f32)
    }
}

impl From<i32> for Value<'_> {
    #[inline]
    fn from(number: i32) -> Self {
        Self::Number(number as f32)
    }
}

impl From<bool> for Value<'_> {
    #[inline]
    fn from(flag: bool) -> Self {
        Self::Number(flag.into())
    }
}

impl From<EntityId> for Value<'_> {
    fn from(entity: EntityId) -> Self {
        Self::Entity(entity)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self::String(text.into())
    }
}

impl<'a> From<&'a String> for Value<'a> {
    #[inline]
    fn from(text: &'a String) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match self {
            Self::Number(number) => number.fmt(f),
            Self::String(text) => write!(f, "'{text}'"),
            Self::Resource(name) => f.write_str(name),
            Self::Entity(entity) => write!(f, "entity {}", entity.get()),
            Self::Struct(members) => {
                f.write_str("{")?;
                for (index, (name, value)) in members.iter().enumerate() {
                    write!(f, "{}{name}: {value}", comma(index))?;
                }
                f.write_str("}")
            }
            Self::Array(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_str("]")
            }
        }
    }
}
